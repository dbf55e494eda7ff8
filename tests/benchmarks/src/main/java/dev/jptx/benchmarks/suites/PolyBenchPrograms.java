package dev.jptx.benchmarks.suites;

import static dev.jptx.benchmarks.measure.CountedWork.eachThread;
import static dev.jptx.benchmarks.measure.CountedWork.eachTrip;

import dev.jptx.FloatArray;
import dev.jptx.Grid;
import dev.jptx.benchmarks.measure.CountedWork;
import dev.jptx.benchmarks.measure.CountedWork.Unit;
import dev.jptx.benchmarks.measure.Inputs;
import dev.jptx.benchmarks.suites.Program.Sizes;
import dev.jptx.benchmarks.suites.Suite.Limits;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The launches of PolyBench/GPU, with its blocks and, as the large sizes, its standard ones. Only
 * atax and mvt differ: the suite's blocks of 32 by 8 make eight threads race for each element.
 */
final class PolyBenchPrograms {
  private static final float ALPHA = 1.5f;
  private static final float BETA = 0.75f;

  /** The suite makes 500, all alike. */
  private static final int TIME_STEPS = 4;

  private static final CountedWork STORE = eachThread(Unit.stored(4));

  /** Java's sums are {@code FADD}, and nvcc fuses them into {@code FFMA}. */
  private static final CountedWork SUM = eachTrip(Unit.one("FADD", "FFMA"));

  private static final Sizes VECTORS = new Sizes(72, 512, 4096, 1);
  private static final Sizes COLUMNS = new Sizes(36, 128, 2048, 1);

  static final Suite SUITE =
      new Suite(
          "polybench",
          PolyBench.class,
          PolyBenchLauncher::new,
          List.of(
              program(
                  "2dconv",
                  square(512, 4096),
                  PolyBenchPrograms::convolution2d,
                  STORE,
                  "convolution2d"),
              program(
                  "3dconv",
                  new Sizes(12, 64, 256, 2),
                  PolyBenchPrograms::convolution3d,
                  STORE,
                  "convolution3d"),
              program("2mm", square(128, 1024), PolyBenchPrograms::twoProducts, SUM, "addProduct"),
              program("3mm", square(128, 512), PolyBenchPrograms::threeProducts, SUM, "addProduct"),
              program("gemm", square(128, 512), PolyBenchPrograms::gemm, SUM, "gemm"),
              program("syrk", square(128, 1024), PolyBenchPrograms::syrk, SUM, "syrk"),
              program("syr2k", square(128, 1024), PolyBenchPrograms::syr2k, SUM, "syr2k"),
              program("atax", VECTORS, PolyBenchPrograms::atax, SUM, "addRows", "addColumns"),
              program("bicg", VECTORS, PolyBenchPrograms::bicg, SUM, "bicgColumns", "bicgRows"),
              program("gesummv", VECTORS, PolyBenchPrograms::gesummv, SUM, "gesummv"),
              program("mvt", VECTORS, PolyBenchPrograms::mvt, SUM, "addRows", "addColumns"),
              program("correlation", COLUMNS, PolyBenchPrograms::correlation, SUM, "correlation"),
              program("covariance", COLUMNS, PolyBenchPrograms::covariance, SUM, "covariance"),
              program(
                  "fdtd-2d",
                  square(256, 2048),
                  PolyBenchPrograms::fdtd,
                  STORE,
                  "fdtdEy",
                  "fdtdEx",
                  "fdtdHz"),
              program(
                  "gramschmidt", COLUMNS, PolyBenchPrograms::gramSchmidt, SUM, "orthogonalize")),
          new Limits(0.5, 0.6, 1.05, 0.4, 0.65, 0.85, Limits.NONE));

  private PolyBenchPrograms() {}

  private static Program program(
      String name, Sizes sizes, ObjIntConsumer<Plan> host, CountedWork work, String... counted) {
    Map<String, CountedWork> all =
        Stream.of(counted).collect(Collectors.toMap(kernel -> kernel, kernel -> work));
    return new Program(name, sizes, 1e-3, true, all, host);
  }

  private static Sizes square(int model, int large) {
    return new Sizes(36, model, large, 2);
  }

  private static Grid plane(int n) {
    return Grid.covering(n, n).blockSize(32, 8);
  }

  private static Grid line(int n) {
    return Grid.covering(n).blockSize(256);
  }

  private static FloatArray matrix(Plan plan, int n) {
    return plan.in.floats(n * n);
  }

  private static FloatArray result(Plan plan, int length) {
    return plan.output(plan.in.floats(length));
  }

  private static void convolution2d(Plan plan, int n) {
    plan.launch("convolution2d", plane(n), n, matrix(plan, n), result(plan, n * n));
  }

  private static void convolution3d(Plan plan, int n) {
    FloatArray in = plan.in.floats(n * n * n);
    FloatArray out = result(plan, n * n * n);
    for (int i = 1; i < n - 1; i++) {
      plan.launch("convolution3d", plane(n), n, i, in, out);
    }
  }

  private static FloatArray product(Plan plan, int n, FloatArray a, FloatArray b) {
    FloatArray c = result(plan, n * n);
    plan.launch("addProduct", plane(n), n, a, b, c);
    return c;
  }

  private static FloatArray product(Plan plan, int n) {
    return product(plan, n, matrix(plan, n), matrix(plan, n));
  }

  private static void twoProducts(Plan plan, int n) {
    product(plan, n, product(plan, n), matrix(plan, n));
  }

  private static void threeProducts(Plan plan, int n) {
    product(plan, n, product(plan, n), product(plan, n));
  }

  private static void gemm(Plan plan, int n) {
    plan.launch(
        "gemm", plane(n), n, ALPHA, BETA, matrix(plan, n), matrix(plan, n), result(plan, n * n));
  }

  private static void syrk(Plan plan, int n) {
    plan.launch("syrk", plane(n), n, ALPHA, BETA, matrix(plan, n), result(plan, n * n));
  }

  private static void syr2k(Plan plan, int n) {
    plan.launch(
        "syr2k", plane(n), n, ALPHA, BETA, matrix(plan, n), matrix(plan, n), result(plan, n * n));
  }

  private static void atax(Plan plan, int n) {
    FloatArray a = matrix(plan, n);
    FloatArray ax = plan.in.floats(n);
    plan.launch("addRows", line(n), n, a, plan.in.floats(n), ax);
    plan.launch("addColumns", line(n), n, a, ax, result(plan, n));
  }

  private static void bicg(Plan plan, int n) {
    FloatArray a = matrix(plan, n);
    plan.launch("bicgColumns", line(n), n, a, plan.in.floats(n), result(plan, n));
    plan.launch("bicgRows", line(n), n, a, plan.in.floats(n), result(plan, n));
  }

  private static void gesummv(Plan plan, int n) {
    plan.launch(
        "gesummv",
        line(n),
        n,
        ALPHA,
        BETA,
        matrix(plan, n),
        matrix(plan, n),
        plan.in.floats(n),
        plan.in.floats(n),
        result(plan, n));
  }

  private static void mvt(Plan plan, int n) {
    FloatArray a = matrix(plan, n);
    plan.launch("addRows", line(n), n, a, plan.in.floats(n), result(plan, n));
    plan.launch("addColumns", line(n), n, a, plan.in.floats(n), result(plan, n));
  }

  private static void correlation(Plan plan, int n) {
    FloatArray data = matrix(plan, n);
    FloatArray mean = plan.in.floats(n);
    FloatArray deviation = plan.in.floats(n);
    plan.launch("columnMean", line(n), n, data, mean);
    plan.launch("columnDeviation", line(n), n, data, mean, deviation);
    plan.launch("standardize", plane(n), n, mean, deviation, data);
    plan.launch("correlation", line(n), n, data, result(plan, n * n));
  }

  private static void covariance(Plan plan, int n) {
    FloatArray data = matrix(plan, n);
    FloatArray mean = plan.in.floats(n);
    plan.launch("columnMean", line(n), n, data, mean);
    plan.launch("centre", plane(n), n, mean, data);
    plan.launch("covariance", line(n), n, data, result(plan, n * n));
  }

  private static void fdtd(Plan plan, int n) {
    FloatArray source = plan.in.floats(TIME_STEPS);
    FloatArray ex = plan.in.floats(n * (n + 1));
    FloatArray ey = plan.in.floats((n + 1) * n);
    FloatArray hz = result(plan, n * n);
    for (int t = 0; t < TIME_STEPS; t++) {
      plan.launch("fdtdEy", plane(n), n, t, source, hz, ey);
      plan.launch("fdtdEx", plane(n), n, hz, ex);
      plan.launch("fdtdHz", plane(n), n, ex, ey, hz);
    }
  }

  private static void gramSchmidt(Plan plan, int n) {
    // A heavy diagonal keeps the problem well conditioned, so that the builds can be compared.
    float[] values = Inputs.fractions(n * n, 1);
    for (int i = 0; i < n; i++) {
      values[i * n + i] += n;
    }
    FloatArray a = plan.in.floats(values);
    FloatArray r = matrix(plan, n);
    FloatArray q = result(plan, n * n);
    for (int k = 0; k < n; k++) {
      plan.launch("columnNorm", line(1), n, k, a, r);
      plan.launch("normalize", line(n), n, k, a, r, q);
      plan.launch("orthogonalize", line(n), n, k, q, a, r);
    }
  }
}
