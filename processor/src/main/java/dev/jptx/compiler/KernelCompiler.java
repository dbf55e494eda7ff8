package dev.jptx.compiler;

import dev.jptx.frontend.BlockRules;
import dev.jptx.frontend.ClassSource;
import dev.jptx.frontend.Finding;
import dev.jptx.frontend.Frontend;
import dev.jptx.frontend.Input;
import dev.jptx.frontend.KernelSpec;
import dev.jptx.frontend.Problem;
import dev.jptx.frontend.Translation;
import dev.jptx.ir.Kernel;
import dev.jptx.ir.Parameter;
import dev.jptx.ir.Trace;
import dev.jptx.ir.analysis.Usage;
import dev.jptx.ir.passes.Pipeline;
import dev.jptx.ptx.Layout;
import dev.jptx.ptx.PtxBackend;
import dev.jptx.ptx.PtxModule;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.zip.CRC32;

/**
 * The compiler proper: from a method and class bytes to PTX or findings. Knows nothing of javac.
 */
public final class KernelCompiler {
  /** The version of the PTX, metadata and launchers that this compiler writes. */
  public static final int FORMAT = 1;

  /**
   * Far more than the deepest inlining that the frontend allows. Only touched pages cost memory.
   */
  private static final long STACK_BYTES = 512L << 20;

  private final Frontend frontend;

  /** Classes are read once, so use one compiler for all kernels of a build. */
  public KernelCompiler(ClassSource classes) {
    frontend = new Frontend(classes);
  }

  public Compilation compile(KernelSpec spec, Trace trace) {
    return CompletableFuture.supplyAsync(
            () -> run(spec, trace), task -> new Thread(null, task, "jptx", STACK_BYTES).start())
        .join();
  }

  private Compilation run(KernelSpec spec, Trace trace) {
    Translation translation = frontend.translate(spec);
    if (!translation.findings().isEmpty()) {
      return new Compilation.Refused(translation.findings());
    }
    Kernel kernel = translation.kernel();
    Pipeline.prepare(kernel, trace);
    List<Finding> findings = BlockRules.check(translation);
    if (!findings.isEmpty()) {
      return new Compilation.Refused(findings);
    }
    Usage asWritten = Usage.of(kernel);
    Pipeline.optimize(kernel, trace);

    Usage usage = Usage.of(kernel);
    Set<Parameter> used = usage.used();
    List<Input> unread =
        translation.inputs().stream()
            .filter(input -> input.origin() instanceof Input.Static && !used.contains(input.leaf()))
            .toList();
    kernel.parameters().removeAll(unread.stream().map(Input::leaf).toList());

    PtxModule module =
        PtxBackend.emit(kernel, spec.owner() + "." + spec.name() + spec.descriptor());
    if (module.layout().size() > Layout.MOST_BYTES) {
      String limit = Layout.MOST_BYTES + " bytes of parameters, static values included";
      return new Compilation.Refused(List.of(Frontend.aboutWhole(spec, Problem.TOO_LARGE, limit)));
    }
    Metadata metadata = new Metadata(module.layout(), usage, asWritten);
    metadata.describeKernel(spec, translation.specialsRead(), module);
    translation.inputs().stream()
        .filter(input -> !unread.contains(input))
        .forEach(input -> metadata.describe(spec, input));
    metadata.describeReports(module);
    return stamp(
        module.text(),
        metadata.text(),
        translation.classesRead(),
        List.of(new Compilation.Entry(module.entry(), List.of(), List.of())));
  }

  /** Marks both resources with the format, and with an id that shows them to be a pair. */
  private static Compilation stamp(
      String ptx, String metadata, List<String> classesRead, List<Compilation.Entry> entries) {
    CRC32 checksum = new CRC32();
    checksum.update((ptx + metadata).getBytes(StandardCharsets.US_ASCII));
    String build = Long.toHexString(checksum.getValue() | 1L << 32).substring(1);
    return new Compilation.Compiled(
        Map.of(".ptx", "// jptx format " + FORMAT + ", build " + build + "\n" + ptx),
        "format=" + FORMAT + "\nbuild=" + build + "\n" + metadata,
        classesRead,
        entries);
  }
}
