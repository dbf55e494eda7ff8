package dev.jptx.benchmarks;

import dev.jptx.benchmarks.measure.Yardstick;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Warmup;

/** Whole processes, from start to exit. */
@BenchmarkMode(Mode.SingleShotTime)
@Warmup(iterations = 2)
@Measurement(iterations = 15)
public class StartTime {
  @Benchmark
  public String helloWorld() throws IOException {
    return run(HelloWorld.class, Jars.named("jptx-benchmarks"));
  }

  @Benchmark
  public String oneKernel() throws IOException {
    return run(
        OneKernel.class, Jars.named("jptx-benchmarks", "jptx-runtime", "jptx-simulator", "jna"));
  }

  private static String run(Class<?> main, String classPath) throws IOException {
    return Yardstick.run(Jars.tool("java"), "-cp", classPath, main.getName());
  }
}
