package dev.jptx.conformance.cooperative;

import static dev.jptx.Gpu.barrier;
import static dev.jptx.Gpu.blockIdxX;
import static dev.jptx.Gpu.threadIdxX;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jptx.BFloat16Array;
import dev.jptx.Device;
import dev.jptx.GpuGraph;
import dev.jptx.GpuStream;
import dev.jptx.Grid;
import dev.jptx.HalfArray;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import dev.jptx.KernelException;
import dev.jptx.PtxKernel;
import dev.jptx.conformance.DeviceKind;
import dev.jptx.conformance.OnEveryDevice;
import dev.jptx.conformance.Ptx;
import dev.jptx.conformance.Tags;
import dev.jptx.hopper.Cluster;
import dev.jptx.hopper.RegisterTile;
import dev.jptx.hopper.RoundRobin;
import dev.jptx.hopper.SharedTile;
import dev.jptx.hopper.TensorMap;
import dev.jptx.hopper.TilePipeline;
import dev.jptx.hopper.WarpGroup;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(Tags.HOPPER)
class HopperTest extends OnEveryDevice<HopperTestLauncher> {
  HopperTest() {
    super(HopperTestLauncher::new);
  }

  @BeforeEach
  void needsHopper() {
    assumeTrue(device.gpu().map(gpu -> gpu.capability() == 90).orElse(true), "no Hopper GPU");
  }

  /** Small, so that every product is exact. */
  private static float[] wholeNumbers(int length) {
    Random random = new Random(length);
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = random.nextInt(5) - 2;
    }
    return values;
  }

  /** Tiles that plain stores fill, so that a wrong swizzle cannot cancel out in a copy. */
  @Kernel(block = 128)
  static void views(float[] data, float[] out) {
    SharedTile<BFloat16Array> m = SharedTile.bfloat16s(128, 128);
    for (int row = 0; row < 128; row++) {
      m.set(row, threadIdxX(), data[128 * row + threadIdxX()]);
    }
    WarpGroup.publish();
    SharedTile<BFloat16Array> t = m.transposed();
    WarpGroup.Sum sum = WarpGroup.product(m.rows(56, 64), t.columns(8, 24));
    sum.addProduct(t.rows(64, 64).columns(16, 64), m.rows(96, 24).columns(64, 64).transposed());
    RegisterTile ones = RegisterTile.of(16, (row, column) -> row % 16 == column ? 1 : 0);
    WarpGroup.Sum picked = WarpGroup.zero(64);
    picked.addProduct(ones.toBFloat16s(), m.rows(32, 16).columns(64, 64));
    sum.await(1).forEach((row, column, x) -> out[24 * row + column] = x + t.get(row, column));
    picked.await().forEach((row, column, x) -> out[64 * 24 + 64 * row + column] = x);
  }

  @Test
  void productsOfViewsInEveryOrientation() {
    float[] m = wholeNumbers(128 * 128);
    float[] expected = new float[64 * (24 + 64)];
    for (int row = 0; row < 64; row++) {
      for (int column = 0; column < 24; column++) {
        float sum = m[128 * column + row];
        for (int k = 0; k < 128; k++) {
          sum += m[128 * (56 + row) + k] * m[128 * (8 + column) + k];
          sum += k < 64 ? m[128 * (16 + k) + 64 + row] * m[128 * (96 + column) + 64 + k] : 0;
        }
        expected[24 * row + column] = sum;
      }
      System.arraycopy(m, 128 * (32 + row % 16) + 64, expected, 64 * 24 + 64 * row, 64);
    }
    float[] out = new float[expected.length];
    Grid grid = Grid.blocks(1).sharedBytes(SharedTile.bytes(128, 128));
    kernels.views(grid, m, out);
    assertThat(out).containsExactly(expected);
  }

  private static final int STEPS = 5;
  private static final Grid TWO_BLOCKS = Grid.blocks(2).sharedBytes(5 * SharedTile.bytes(64, 64));

  /** Where a thread does what the test asks of it: fail, or return. */
  enum Place {
    NOWHERE,
    BEFORE_THE_PIPELINE,
    BEFORE_THE_ROLES,
    PRODUCER,
    BEFORE_A_PRODUCT,
    DURING_A_PRODUCT,
    BEFORE_THE_STORE,
    RETURNS
  }

  /** The threads of the second block from {@code first} to {@code last}. */
  record Trouble(Place place, int first, int last) {
    boolean strikes(Place here) {
      return place == here && blockIdxX() == 1 && first <= threadIdxX() && threadIdxX() <= last;
    }

    void failAt(Place here) {
      if (strikes(here)) {
        throw new ArithmeticException("as asked");
      }
    }
  }

  record Operands(TensorMap.Halves a, TensorMap.Halves b) {}

  /** Each block multiplies its 64 rows of a, from row {@code top} on, by b. */
  @Kernel(block = 256, cluster = 2, registers = 96)
  static void pipelined(Operands in, TensorMap.Halves c, int top, int left, Trouble trouble) {
    trouble.failAt(Place.BEFORE_THE_PIPELINE);
    TilePipeline pipe = TilePipeline.acrossCluster(2, 1);
    var as = pipe.buffer(in.a, 64, 64);
    var bs = pipe.buffer(in.b, 64, 64);
    SharedTile<HalfArray> staging = SharedTile.halves(64, 64);
    trouble.failAt(Place.BEFORE_THE_ROLES);
    barrier();
    int row = 64 * Cluster.rank();
    WarpGroup.specialize(
        () -> {
          for (int step = 0; step < STEPS; step++) {
            int k = 64 * step;
            pipe.produce(
                loads -> {
                  loads.load(as, top + row, k);
                  if (k > 64) {
                    trouble.failAt(Place.PRODUCER);
                  }
                  loads.multicast(bs, k, 0);
                });
          }
        },
        consumer -> {
          if (trouble.strikes(Place.RETURNS)) {
            return;
          }
          WarpGroup.Sum sum = WarpGroup.zero(64);
          for (int step = 0; step < in.a.columns(); step += 64) {
            pipe.consume(
                stage -> {
                  trouble.failAt(Place.BEFORE_A_PRODUCT);
                  sum.addProduct(stage.tile(as), stage.tile(bs));
                  trouble.failAt(Place.DURING_A_PRODUCT);
                });
          }
          RegisterTile result = sum.await();
          trouble.failAt(Place.BEFORE_THE_STORE);
          result.store(c, row, left, staging);
        });
  }

  private static final int M = 70;
  private static final int N = 21;
  private static final int K = 64 * STEPS - 3;
  private static final Trouble NONE = new Trouble(Place.NOWHERE, 0, 0);

  private static Operands operands(Device device) {
    return new Operands(
        TensorMap.of(device.halves(wholeNumbers(M * 64 * STEPS)), M, K),
        TensorMap.of(device.halves(wholeNumbers(K * 24)), K, N));
  }

  /** Columns 8 to 28 of a matrix with rows of 40, and a row to spare. All else keeps its 7. */
  private static TensorMap.Halves target(Device device) {
    return target(device, 32);
  }

  private static TensorMap.Halves target(Device device, int columns) {
    float[] sevens = new float[40 * (M + 1)];
    Arrays.fill(sevens, 7);
    return new TensorMap.Halves(device.halves(sevens), 1, M, columns, 40, 8);
  }

  private static float[] expected(int top) {
    return expected(top, 32);
  }

  private static float[] expected(int top, int columns) {
    float[] a = wholeNumbers(M * 64 * STEPS);
    float[] b = wholeNumbers(K * 24);
    float[] c = new float[40 * (M + 1)];
    Arrays.fill(c, 7);
    for (int row = 0; row < M; row++) {
      Arrays.fill(c, 40 * row + 8, 40 * row + columns, 0);
      for (int column = 0; column < N && 0 <= top + (long) row && top + (long) row < M; column++) {
        for (int k = 0; k < K; k++) {
          c[40 * row + 8 + column] += a[64 * STEPS * (top + row) + k] * b[24 * k + column];
        }
      }
    }
    return c;
  }

  @Test
  void copiesGiveZerosAndStoreNothingOutsideATensor() {
    Operands in = operands(device);
    for (int top : new int[] {0, -9, 30, Integer.MAX_VALUE - 200}) {
      TensorMap.Halves c = target(device);
      kernels.pipelined(TWO_BLOCKS, in, c, top, 8, NONE);
      assertThat(c.array().toArray()).containsExactly(expected(top));
    }
  }

  @Test
  void aStoreSparesTheNeighboursOfARowThatEndsWithin16Bytes() {
    TensorMap.Halves c = target(device, 8 + N);
    kernels.pipelined(TWO_BLOCKS, operands(device), c, 0, 8, NONE);
    assertThat(c.array().toArray()).containsExactly(expected(0, 8 + N));
  }

  @Test
  void aGraphKeepsItsTensorMaps() {
    Operands in = operands(device);
    TensorMap.Halves c = target(device);
    try (GpuStream stream = device.newStream()) {
      HopperTestLauncher queued = new HopperTestLauncher(stream);
      try (GpuGraph graph = stream.capture(() -> queued.pipelined(TWO_BLOCKS, in, c, 0, 8, NONE))) {
        queued.pipelined(TWO_BLOCKS, operands(device), target(device), 1, 8, NONE);
        graph.launch();
        assertThat(c.array().toArray()).containsExactly(expected(0));
      }
    }
  }

  private void assertFails(Operands in, int left, Trouble trouble, String message) {
    assertThatThrownBy(
            () -> {
              kernels.pipelined(TWO_BLOCKS, in, target(device), 0, left, trouble);
              device.synchronize();
            },
            "%s",
            trouble)
        .isInstanceOf(KernelException.class)
        .hasMessageContaining(message)
        .hasCauseInstanceOf(RuntimeException.class);
  }

  @Test
  void aFaultReleasesEveryWaiterAndLeavesTheDeviceUsable() {
    Operands in = operands(device);
    for (Place place : Place.values()) {
      if (place != Place.NOWHERE) {
        int first = place.compareTo(Place.PRODUCER) <= 0 ? 0 : 128;
        for (int last : new int[] {first, first + 31, 255}) {
          if (place != Place.RETURNS || last < 255) {
            String message = place == Place.RETURNS ? "all 128 threads" : "as asked";
            assertFails(in, 8, new Trouble(place, first, last), message);
          }
        }
      }
    }
    TensorMap.Halves c = target(device);
    kernels.pipelined(TWO_BLOCKS, in, c, 0, 8, NONE);
    assertThat(c.array().toArray()).containsExactly(expected(0));
  }

  @Kernel(block = 384, cluster = 2, registers = 168)
  static void takingTurns(int place, int first, int last) {
    Trouble trouble = new Trouble(Place.values()[place], first, last);
    trouble.failAt(Place.BEFORE_THE_PIPELINE);
    RoundRobin turns = RoundRobin.of(2);
    SharedTile<HalfArray> tile = SharedTile.halves(64, 64);
    for (int row = 0; row < 64 && threadIdxX() < 64; row++) {
      tile.set(row, threadIdxX(), 1);
    }
    WarpGroup.publish();
    Cluster.barrier();
    trouble.failAt(Place.BEFORE_THE_ROLES);
    WarpGroup.specialize(
        () -> trouble.failAt(Place.PRODUCER),
        consumer -> {
          WarpGroup.Sum sum = WarpGroup.zero(8);
          for (int i = 0; i < last && i < 2; i++) {
            RoundRobin.Turn turn = turns.begin(consumer);
            trouble.failAt(Place.BEFORE_A_PRODUCT);
            sum.addProduct(tile, tile.rows(0, 8).transposed());
            turn.end();
            sum.await();
            trouble.failAt(Place.BEFORE_THE_STORE);
            WarpGroup.barrier();
          }
        });
  }

  /**
   * A launcher reports the fault even if the simulator then finds a deadlock or half a warpgroup.
   * Plain PTX shows that it finds neither.
   */
  @Test
  void afterAFaultAllThreadsEndInOrder() {
    assumeTrue(kind != DeviceKind.JVM, "it loads no PTX");
    PtxKernel kernel =
        device.loadPtx(Ptx.of(HopperTest.class, "takingTurns").text()).kernel("jptx_takingTurns");
    for (Place place : EnumSet.range(Place.NOWHERE, Place.BEFORE_THE_STORE)) {
      int first = place.compareTo(Place.PRODUCER) <= 0 ? 0 : 128;
      for (int last : new int[] {first + 2, first + 31, first + 127, 383}) {
        IntArray status = device.ints(256);
        kernel.launch(
            TWO_BLOCKS, Arrays.asList(Place.values()).indexOf(place), first, last, status, 77);
        boolean fails = place != Place.NOWHERE && place != Place.DURING_A_PRODUCT;
        assertThat(status.get(0)).as("the tag after %s", place).isEqualTo(fails ? 77 : 0);
      }
    }
  }

  @Test
  void whatTheHardwareWouldTrapOnIsAnException() {
    Operands in = operands(device);
    assertFails(in, -8, NONE, "cannot store at layer 0");
    assertFails(in, 4, NONE, "a multiple of 8 columns, not at 4");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> kernels.pipelined(Grid.blocks(3), in, target(device), 0, 0, NONE))
        .withMessageContaining("has clusters of 2 blocks");
  }

  @Test
  void aTensorMustBeAlignedAndLieInItsArray() {
    HalfArray array = device.halves(64);
    assertThat(TensorMap.of(array, 2, 2, 9).layerStride()).isEqualTo(32);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TensorMap.of(array, 5, 9))
        .withMessageContaining("need 80 elements");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TensorMap.of(array.slice(1, 32), 1, 8))
        .withMessageContaining("multiple of 16 bytes");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new TensorMap.Halves(array, 1, 2, 4, 4, 8))
        .withMessageContaining("rowStride is 4");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TensorMap.of(array, 0, 8))
        .withMessageContaining("empty");
  }

  @Kernel(block = 128)
  static void neverCopies(TensorMap.Halves map, int[] out) {
    SharedTile<HalfArray> tile = SharedTile.like(map, 64, 64);
    out[threadIdxX()] = 1;
    if (threadIdxX() >= 128) {
      WarpGroup.zero(64).await().store(map, 0, 0, tile);
    }
  }

  /** Its PTX is for any GPU, so it must not wait for copies. */
  @Test
  void aKernelWhoseOnlyCopyIsDeadStillLoads() {
    int[] out = new int[128];
    kernels.neverCopies(
        Grid.blocks(1).sharedBytes(SharedTile.bytes(64, 64)),
        TensorMap.of(device.halves(64 * 64), 64, 64),
        out);
    assertThat(out).containsOnly(1);
  }
}
