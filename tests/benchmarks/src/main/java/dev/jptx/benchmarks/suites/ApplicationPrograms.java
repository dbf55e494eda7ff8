package dev.jptx.benchmarks.suites;

import static dev.jptx.benchmarks.measure.CountedWork.Unit.loaded;
import static dev.jptx.benchmarks.measure.CountedWork.Unit.one;
import static dev.jptx.benchmarks.measure.CountedWork.Unit.stored;
import static dev.jptx.benchmarks.measure.CountedWork.eachThread;
import static dev.jptx.benchmarks.measure.CountedWork.eachTrip;

import dev.jptx.FloatArray;
import dev.jptx.Grid;
import dev.jptx.IntArray;
import dev.jptx.benchmarks.measure.CountedWork;
import dev.jptx.benchmarks.measure.CountedWork.Unit;
import dev.jptx.benchmarks.suites.Program.Sizes;
import dev.jptx.benchmarks.suites.Suite.Limits;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/** The inputs and the launches of {@link Applications}. Each program is one kernel. */
final class ApplicationPrograms {
  private static final int MILLION = 1 << 20;
  private static final Sizes IMAGE = new Sizes(36, 256, 8192, 2);

  private static final Unit INTEGER_MAXIMA = one("VIMNMX", "VIADDMNMX");

  static final Suite SUITE =
      new Suite(
          "applications",
          Applications.class,
          ApplicationsLauncher::new,
          List.of(
              rounded(
                  "gaussianBlur",
                  IMAGE,
                  ApplicationPrograms::blur,
                  eachThread(stored(4), one("FADD", "FFMA").times(25))),
              exact(
                  "medianFilter",
                  IMAGE,
                  ApplicationPrograms::median,
                  eachThread(stored(1), loaded(9), INTEGER_MAXIMA.times(56))),
              rounded("resizeBilinear", IMAGE, ApplicationPrograms::resize, eachThread(stored(4))),
              rounded(
                  "fftPass",
                  new Sizes(4, 64, 32768, 1),
                  ApplicationPrograms::fft,
                  eachThread(stored(16))),
              rounded(
                  "biquad",
                  line(2048, MILLION / 2),
                  ApplicationPrograms::biquad,
                  eachTrip(stored(4))),
              rounded(
                  "latticeBoltzmann",
                  new Sizes(20, 128, 4096, 2),
                  ApplicationPrograms::lattice,
                  eachThread(stored(36), loaded(36), stored(36))),
              rounded(
                  "lennardJones",
                  line(4096, 2 * MILLION),
                  ApplicationPrograms::lennardJones,
                  eachTrip(one("MUFU.RCP"))),
              new Program(
                  "asianOption",
                  line(1024, 4 * MILLION),
                  1e-9,
                  /* isExact= */ false,
                  Map.of("asianOption", eachTrip(one("MUFU.RSQ64H"))),
                  ApplicationPrograms::asianOption),
              exact(
                  "breadthFirst",
                  line(8192, 4 * MILLION),
                  ApplicationPrograms::breadthFirst,
                  eachTrip(loaded(8))),
              exact(
                  "countTriangles",
                  line(1024, MILLION),
                  ApplicationPrograms::triangles,
                  eachTrip(loaded(8))),
              exact(
                  "countKmers",
                  line(32768, 128 * MILLION),
                  ApplicationPrograms::kmers,
                  eachThread(one("RED", "REDG", "ATOMG.E.ADD"), loaded(Applications.KMER_LENGTH))),
              exact(
                  "smithWaterman",
                  line(1024, 2 * MILLION),
                  ApplicationPrograms::align,
                  eachTrip(INTEGER_MAXIMA.times(2))),
              exact(
                  "sumRevenue",
                  line(65536, 64 * MILLION),
                  ApplicationPrograms::revenue,
                  eachTrip(loaded(16))),
              exact(
                  "hashJoin",
                  line(16384, 16 * MILLION),
                  ApplicationPrograms::join,
                  eachThread(stored(4), loaded(16))),
              rounded(
                  "decisionForest",
                  line(1024, 2 * MILLION),
                  ApplicationPrograms::forest,
                  eachTrip(one("FSETP"))),
              rounded(
                  "maxPool",
                  new Sizes(12, 64, 1024, 2),
                  ApplicationPrograms::maxPool,
                  eachThread(stored(4))),
              exact(
                  "pointInPolygon",
                  line(2048, 16 * MILLION),
                  ApplicationPrograms::polygon,
                  eachTrip(one("MUFU.RCP"))),
              rounded(
                  "faceNormals",
                  new Sizes(12, 128, 2048, 2),
                  ApplicationPrograms::normals,
                  eachThread(stored(12))),
              exact(
                  "sha256",
                  line(2048, 4 * MILLION),
                  ApplicationPrograms::sha256,
                  eachThread(stored(32), one("SHF").times(672))),
              exact("crc32", line(1024, MILLION), ApplicationPrograms::crc32, eachTrip(loaded(5)))),
          new Limits(0.75, Limits.NONE, Limits.NONE, 0.7, Limits.NONE, Limits.NONE, 1.15));

  private ApplicationPrograms() {}

  private static Program rounded(
      String kernel, Sizes sizes, ObjIntConsumer<Plan> host, CountedWork work) {
    return new Program(kernel, sizes, 1e-3, /* isExact= */ true, Map.of(kernel, work), host);
  }

  private static Program exact(
      String kernel, Sizes sizes, ObjIntConsumer<Plan> host, CountedWork work) {
    return new Program(kernel, sizes, 0, /* isExact= */ true, Map.of(kernel, work), host);
  }

  private static Sizes line(int model, int large) {
    return new Sizes(48, model, large, 1);
  }

  private static Grid row(int threads) {
    return Grid.covering(threads).blockSize(256);
  }

  private static Grid plane(int width, int height) {
    return Grid.covering(width, height).blockSize(32, 8);
  }

  private static IntArray ints(Plan plan, int length, IntUnaryOperator element) {
    return plan.in.ints(IntStream.range(0, length).map(element).toArray());
  }

  private static FloatArray floats(Plan plan, int length, IntToDoubleFunction element) {
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = (float) element.applyAsDouble(i);
    }
    return plan.in.floats(values);
  }

  private static FloatArray floatResult(Plan plan, int length) {
    return plan.output(plan.in.floats(new float[length]));
  }

  private static IntArray intResult(Plan plan, int length) {
    return plan.output(plan.in.ints(new int[length]));
  }

  /** Where each of so many lists starts, and the last one ends. */
  private static int[] offsets(int lists, int shortest, int longest) {
    int[] offsets = new SplittableRandom(1).ints(lists + 1, shortest, longest + 1).toArray();
    offsets[0] = 0;
    Arrays.parallelPrefix(offsets, Integer::sum);
    return offsets;
  }

  /** One base in 1,000 is unknown. */
  private static byte[] bases(int length) {
    SplittableRandom random = new SplittableRandom(length);
    byte[] bases = new byte[length];
    for (int i = 0; i < length; i++) {
      int draw = random.nextInt(1000);
      bases[i] = (byte) (draw == 0 ? 'N' : "ACGT".charAt(draw % 4));
    }
    return bases;
  }

  private static void blur(Plan plan, int n) {
    plan.launch("gaussianBlur", plane(n, n), n, n, plan.in.floats(n * n), floatResult(plan, n * n));
  }

  private static void median(Plan plan, int n) {
    plan.launch(
        "medianFilter", plane(n, n), n, n, plan.in.bytes(n * n), plan.output(plan.in.bytes(n * n)));
  }

  private static void resize(Plan plan, int n) {
    int source = n * 2 / 3;
    plan.launch(
        "resizeBilinear",
        plane(n, n),
        source,
        source,
        plan.in.floats(source * source),
        n,
        n,
        floatResult(plan, n * n));
  }

  private static void fft(Plan plan, int signals) {
    int points = 512;
    FloatArray twiddles =
        floats(
            plan,
            points,
            i -> {
              double angle = -2 * Math.PI * (i >> 1) / points;
              return i % 2 == 0 ? Math.cos(angle) : Math.sin(angle);
            });
    List<FloatArray> buffers =
        List.of(plan.in.floats(2 * signals * points), floatResult(plan, 2 * signals * points));
    Grid grid = Grid.covering(points / 2, signals).blockSize(256, 1);
    for (int pass = 0; 1 << pass < points; pass++) {
      plan.launch(
          "fftPass",
          grid,
          signals,
          points,
          1 << pass,
          twiddles,
          buffers.get(pass % 2),
          buffers.get(1 - pass % 2));
    }
  }

  private static void biquad(Plan plan, int channels) {
    int frames = 128;
    float[] lowPass = {0.0675f, 0.135f, 0.0675f, -1.143f, 0.413f};
    plan.launch(
        "biquad",
        row(channels),
        channels,
        frames,
        plan.in.floats(lowPass),
        plan.in.floats(channels * frames),
        floatResult(plan, channels * frames));
  }

  private static void lattice(Plan plan, int n) {
    plan.launch(
        "latticeBoltzmann",
        plane(n, n),
        n,
        n,
        1.2f,
        plan.in.floats(9 * n * n),
        floatResult(plan, 9 * n * n));
  }

  /** Atoms lie near the points of a long bar, 4 by 4 across, and are numbered along it. */
  private static void lennardJones(Plan plan, int atoms) {
    int most = 40;
    SplittableRandom random = new SplittableRandom(1);
    IntUnaryOperator neighbour =
        at -> {
          int k = at / atoms;
          int distance = k / 2 + 1;
          return Math.floorMod(at % atoms + (k % 2 == 0 ? distance : -distance), atoms);
        };
    plan.launch(
        "lennardJones",
        row(atoms),
        atoms,
        3f,
        ints(plan, atoms, i -> random.nextInt(most * 3 / 4, most + 1)),
        ints(plan, most * atoms, neighbour),
        floats(plan, atoms, i -> i % 4 + random.nextDouble(0.1)),
        floats(plan, atoms, i -> (i >> 2) % 4 + random.nextDouble(0.1)),
        floats(plan, atoms, i -> (i >> 4) + random.nextDouble(0.1)),
        floatResult(plan, 3 * atoms));
  }

  private static void asianOption(Plan plan, int paths) {
    plan.launch(
        "asianOption",
        row(paths),
        paths,
        52,
        100.0,
        95.0,
        0.03,
        0.2,
        plan.in.longs(paths),
        plan.output(plan.in.doubles(paths)));
  }

  /** A random graph, in which a tenth of the vertices are the frontier and a tenth behind it. */
  private static void breadthFirst(Plan plan, int vertices) {
    int[] offsets = offsets(vertices, 4, 28);
    SplittableRandom random = new SplittableRandom(1);
    plan.launch(
        "breadthFirst",
        row(vertices),
        vertices,
        1,
        plan.in.ints(offsets),
        plan.in.ints(offsets[vertices], vertices),
        ints(plan, vertices, i -> Math.max(Applications.UNREACHED, random.nextInt(-8, 2))),
        intResult(plan, vertices));
  }

  /** A vertex's neighbours have numbers near its own, so that some are common. */
  private static void triangles(Plan plan, int vertices) {
    int[] offsets = offsets(vertices, 4, 15);
    int count = offsets[vertices];
    int[] sources = new int[count];
    int[] edges = new int[count];
    SplittableRandom random = new SplittableRandom(1);
    for (int vertex = 0; vertex < vertices; vertex++) {
      int neighbour = vertex;
      for (int edge = offsets[vertex]; edge < offsets[vertex + 1]; edge++) {
        neighbour += random.nextInt(1, 4);
        sources[edge] = vertex;
        edges[edge] = neighbour % vertices;
      }
      Arrays.sort(edges, offsets[vertex], offsets[vertex + 1]);
    }
    plan.launch(
        "countTriangles",
        row(count),
        count,
        plan.in.ints(sources),
        plan.in.ints(offsets),
        plan.in.ints(edges),
        intResult(plan, count));
  }

  private static void kmers(Plan plan, int length) {
    plan.launch(
        "countKmers",
        row(length),
        length,
        plan.in.bytes(bases(length)),
        intResult(plan, 1 << (2 * Applications.KMER_LENGTH)));
  }

  private static void align(Plan plan, int reads) {
    int length = 50;
    plan.launch(
        "smithWaterman",
        row(reads),
        reads,
        length,
        plan.in.bytes(bases(Applications.QUERY_LENGTH)),
        plan.in.bytes(bases(reads * length)),
        intResult(plan, reads));
  }

  private static void revenue(Plan plan, int rows) {
    int rowsOfAThread = 32;
    plan.launch(
        "sumRevenue",
        row(rows / rowsOfAThread),
        rows,
        365,
        729,
        plan.in.ints(rows, 4 * 365),
        plan.in.ints(rows, 11),
        plan.in.ints(rows, 50),
        plan.in.ints(rows, 10_000_000),
        plan.output(plan.in.longs(1)));
  }

  /** The table is at most half full, and has half of the keys. */
  private static void join(Plan plan, int rows) {
    int capacity = Integer.highestOneBit(rows + 1);
    int[] table = new int[capacity];
    Arrays.fill(table, Applications.EMPTY);
    for (int key = 0; key < capacity; key += 2) {
      int slot = Applications.hash(key) & (capacity - 1);
      while (table[slot] != Applications.EMPTY) {
        slot = (slot + 1) % capacity;
      }
      table[slot] = key;
    }
    plan.launch(
        "hashJoin",
        row(rows),
        rows,
        capacity,
        plan.in.ints(rows, capacity),
        plan.in.ints(table),
        plan.in.ints(capacity, rows),
        intResult(plan, rows));
  }

  /** Trees are laid out like heaps, and one branch in 16 ends early. */
  private static void forest(Plan plan, int samples) {
    int trees = 32;
    int nodes = 511;
    int features = 16;
    SplittableRandom random = new SplittableRandom(1);
    IntUnaryOperator split =
        node ->
            node % nodes >= nodes / 2 || random.nextInt(16) == 0
                ? Applications.LEAF
                : random.nextInt(features);
    plan.launch(
        "decisionForest",
        row(samples),
        samples,
        features,
        trees,
        ints(plan, trees, tree -> tree * nodes),
        ints(plan, trees * nodes, split),
        ints(plan, trees * nodes, node -> node + node % nodes + 1),
        plan.in.floats(trees * nodes),
        plan.in.floats(samples * features),
        floatResult(plan, samples));
  }

  /** The result is n by n. */
  private static void maxPool(Plan plan, int n) {
    int channels = 16;
    plan.launch(
        "maxPool",
        Grid.covering(n, n, channels).blockSize(32, 8, 1),
        channels,
        2 * n,
        2 * n,
        plan.in.floats(channels * 4 * n * n),
        floatResult(plan, channels * n * n));
  }

  /** A star in the unit square. */
  private static void polygon(Plan plan, int points) {
    int corners = 64;
    double turn = 2 * Math.PI / corners;
    IntToDoubleFunction radius = corner -> corner % 2 == 0 ? 0.5 : 0.4;
    plan.launch(
        "pointInPolygon",
        row(points),
        points,
        corners,
        floats(plan, corners, i -> 0.5 + radius.applyAsDouble(i) * Math.cos(i * turn)),
        floats(plan, corners, i -> 0.5 + radius.applyAsDouble(i) * Math.sin(i * turn)),
        plan.in.floats(points),
        plan.in.floats(points),
        plan.output(plan.in.bytes(points)));
  }

  /** A terrain of n by n squares, each of two triangles. */
  private static void normals(Plan plan, int n) {
    int side = n + 1;
    int[] cornersOfSquare = {0, 1, side, 1, side + 1, side};
    SplittableRandom random = new SplittableRandom(1);
    IntToDoubleFunction coordinate =
        i ->
            i % 3 == 2
                ? random.nextDouble()
                : i % 3 == 1 ? Math.floorDiv(i, 3 * side) : Math.floorDiv(i, 3) % side;
    int faces = 2 * n * n;
    plan.launch(
        "faceNormals",
        row(faces),
        faces,
        ints(plan, 3 * faces, i -> i / 6 + i / 6 / n + cornersOfSquare[i % 6]),
        floats(plan, 3 * side * side, coordinate),
        floatResult(plan, 3 * faces));
  }

  private static void sha256(Plan plan, int count) {
    plan.launch(
        "sha256",
        row(count),
        count,
        plan.in.ints(16 * count, Integer.MAX_VALUE),
        intResult(plan, 8 * count));
  }

  private static void crc32(Plan plan, int packets) {
    int[] offsets = offsets(packets, 64, 192);
    plan.launch(
        "crc32",
        row(packets),
        packets,
        plan.in.ints(offsets),
        plan.in.bytes(offsets[packets]),
        intResult(plan, packets));
  }
}
