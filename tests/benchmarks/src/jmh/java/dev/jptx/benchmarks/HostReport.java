package dev.jptx.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.jptx.benchmarks.measure.Target;
import dev.jptx.benchmarks.measure.Yardstick;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * The program behind {@code scripts/benchmark}. It runs in this module's folder, and its arguments
 * are JMH's. If they choose among the benchmarks, it prints JMH's own report, and the rows of
 * {@link CpuTime}.
 */
public final class HostReport {
  private static final String CPU = "CpuTime.all";

  private final Map<String, RunResult> results = new HashMap<>();

  private HostReport() {}

  public static void main(String[] args)
      throws CommandLineOptionException, IOException, RunnerException {
    Options given = new CommandLineOptions(args);
    Options options =
        new OptionsBuilder()
            .parent(given)
            .forks(given.getForkCount().orElse(1))
            .timeUnit(TimeUnit.NANOSECONDS)
            .addProfiler(GCProfiler.class)
            .shouldFailOnError(true)
            .build();
    HostReport report = new HostReport();
    Runner runner =
        new Runner(
            options, OutputFormatFactory.createFormatInstance(System.err, VerboseMode.NORMAL));
    for (RunResult result : runner.run()) {
      String name = result.getParams().getBenchmark();
      report.results.put(name.substring(HostReport.class.getPackageName().length() + 1), result);
    }
    if (given.getIncludes().isEmpty()) {
      System.out.printf(
          "JDK %s on %s cores, ptxas %s.%n%n",
          System.getProperty("java.version"),
          Runtime.getRuntime().availableProcessors(),
          Yardstick.ptxasRelease());
      List<Target> targets = new ArrayList<>(report.targets());
      targets.addAll(report.cpuTargets());
      SassReport.print(SassReport.measureAll(new Yardstick(Path.of("."))), targets);
    } else if (report.results.containsKey(CPU)) {
      Target.print(report.cpuTargets());
    }
  }

  private List<Target> cpuTargets() {
    List<Target> targets = new ArrayList<>();
    for (CpuTime.Times times : CpuTime.rows(resultOf(CPU))) {
      String start = targets.isEmpty() ? "`cpu()` over the JDK's parallel code, " : "… ";
      targets.add(row(start + times.label(), 1.2, times.nanos(), times.rivalNanos()));
    }
    return targets;
  }

  private List<Target> targets() {
    double nvcc = nanos("BuildTime.nvcc");
    double cold = nanos("BuildTime.cold") - nanos("BuildTime.coldPlain");
    double warm = nanos("BuildTime.warm") - nanos("BuildTime.warmPlain");
    double launch = nanos("LaunchTime.jptx");
    Result<?> allocation =
        resultOf("LaunchTime.jptx").getSecondaryResults().get("gc.alloc.rate.norm");
    long bytes = Math.round(requireNonNull(allocation).getScore());
    double unchecked = nanos("SimulatorTime.unchecked");
    return List.of(
        row("Time added to javac, cold, over `nvcc -ptx`", 1, cold, nvcc),
        row("… warm", 0.1, warm, nvcc),
        row("A launch, over JCuda's", 1 / 3.0, launch, nanos("LaunchTime.jcuda")),
        row(
            "… if JCuda's caller keeps its arguments",
            1 / 3.0,
            launch,
            nanos("LaunchTime.jcudaWithKeptArguments")),
        Target.judged("… its allocation", "none", bytes + " bytes", bytes == 0),
        row(
            "A replay of 500 launches, over launching them",
            0.2,
            nanos("ReplayTime.replay"),
            nanos("ReplayTime.launches")),
        row(
            "A process with one kernel, over hello-world",
            6,
            nanos("StartTime.oneKernel"),
            nanos("StartTime.helloWorld")),
        row(
            "Simulator without checks, over a triple loop",
            4,
            unchecked,
            nanos("SimulatorTime.tripleLoop")),
        row("… with checks, over that", 10, nanos("SimulatorTime.checked"), unchecked),
        row(
            "`jvm()` over a parallel stream, saxpy",
            1.3,
            nanos("JvmTime.saxpy"),
            nanos("JvmTime.saxpyStream")),
        row(
            "… matmulNaive",
            1.3,
            nanos("JvmTime.matmulNaive"),
            nanos("JvmTime.matmulNaiveStream")));
  }

  private static Target row(String measure, double limit, double nanos, double rivalNanos) {
    return Target.atMost(
        measure, limit, nanos / rivalNanos, time(nanos) + " / " + time(rivalNanos));
  }

  private static String time(double nanos) {
    return Math.abs(nanos) < 1e5
        ? Math.round(nanos) + " ns"
        : String.format(Locale.ROOT, "%.1f ms", nanos / 1e6);
  }

  /** The median of the iterations. */
  private double nanos(String benchmark) {
    return resultOf(benchmark).getPrimaryResult().getStatistics().getPercentile(50);
  }

  private RunResult resultOf(String benchmark) {
    return requireNonNull(results.get(benchmark), benchmark);
  }
}
