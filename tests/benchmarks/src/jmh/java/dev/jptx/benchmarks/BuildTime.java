package dev.jptx.benchmarks;

import dev.jptx.benchmarks.measure.Yardstick;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Compiles the yardstick's 16 kernels. Without the processor, javac makes only the classes. */
@State(Scope.Thread)
@BenchmarkMode(Mode.SingleShotTime)
@Warmup(iterations = 1)
@Measurement(iterations = 5)
public class BuildTime {
  private static final String SOURCES = "src/main/java/dev/jptx/benchmarks/";
  private static final String OUTPUT = "target/host/built";

  @Setup
  public void makeFolder() throws IOException {
    Files.createDirectories(Path.of(OUTPUT));
  }

  @Benchmark
  public String nvcc() throws IOException {
    return Yardstick.run("nvcc", "-ptx", "yardstick/kernels.cu", "-o", OUTPUT + "/kernels.ptx");
  }

  @Benchmark
  public String coldPlain() throws IOException {
    return inNewProcess(arguments(false));
  }

  @Benchmark
  public String cold() throws IOException {
    return inNewProcess(arguments(true));
  }

  @Benchmark
  @Warmup(iterations = 30)
  @Measurement(iterations = 15)
  public void warmPlain() {
    inThisProcess(arguments(false));
  }

  /** The processor is on this JVM's class path too, so its classes stay loaded, as in a daemon. */
  @Benchmark
  @Warmup(iterations = 30)
  @Measurement(iterations = 15)
  public void warm() {
    inThisProcess(arguments(true));
  }

  private static List<String> arguments(boolean processed) {
    List<String> arguments = new ArrayList<>(List.of("-d", OUTPUT));
    arguments.addAll(List.of("-cp", Jars.named("jptx-runtime", "jspecify")));
    arguments.addAll(
        processed
            ? List.of("-processorpath", Jars.named("jptx-processor"))
            : List.of("-proc:none", "-Xplugin:jptx off"));
    arguments.addAll(List.of(SOURCES + "Twins.java", SOURCES + "FusedVec3.java"));
    return arguments;
  }

  private static String inNewProcess(List<String> arguments) throws IOException {
    List<Object> command = new ArrayList<>(arguments);
    command.add(0, Jars.tool("javac"));
    return Yardstick.run(command.toArray());
  }

  private static void inThisProcess(List<String> arguments) {
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    if (javac.run(System.out, System.err, arguments.toArray(String[]::new)) != 0) {
      throw new IllegalStateException("javac failed");
    }
  }
}
