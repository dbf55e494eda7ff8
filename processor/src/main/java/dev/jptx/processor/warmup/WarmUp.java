package dev.jptx.processor.warmup;

import dev.jptx.compiler.Compilation;
import dev.jptx.compiler.KernelCompiler;
import dev.jptx.frontend.ClassSource;
import dev.jptx.frontend.KernelSpec;
import dev.jptx.frontend.KernelSpec.ParameterSpec;
import dev.jptx.ir.PassListener;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * Compiles a sample kernel while the caller is still busy, and throws the result away. Much of a
 * cold compilation is spent loading the compiler's classes and linking their lambdas.
 */
public final class WarmUp {
  private static final String SAMPLE = "dev/jptx/processor/warmup/SampleKernel";
  private static final String GPU = "dev/jptx/Gpu";

  private static boolean started;

  private WarmUp() {}

  /** Only the first call does anything: a build tool may keep the processor loaded. */
  public static synchronized void start(ClassSource classes) {
    if (!started && Runtime.getRuntime().availableProcessors() > 1) {
      started = true;
      // Read here, since javac's files belong to its own thread.
      Optional<byte[]> gpu = classes.read(GPU);
      Thread thread = new Thread(() -> run(gpu), "jptx-warm-up");
      thread.setDaemon(true);
      // javac may end first, and close the processor's class loader.
      thread.setUncaughtExceptionHandler((unused, failure) -> {});
      thread.start();
    }
  }

  static Compilation run(Optional<byte[]> gpu) {
    List<ParameterSpec> parameters =
        Stream.of("n", "x", "y")
            .map(name -> new ParameterSpec(name, OptionalInt.empty(), List.of()))
            .toList();
    KernelSpec spec = new KernelSpec(SAMPLE, "run", "(I[F[F)V", parameters, List.of(), false, true);
    return new KernelCompiler(name -> name.equals(GPU) ? gpu : ClassSource.own(name))
        .compile(spec, PassListener.NONE);
  }
}
