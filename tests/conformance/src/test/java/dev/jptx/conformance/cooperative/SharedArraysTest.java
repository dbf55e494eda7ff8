package dev.jptx.conformance.cooperative;

import static dev.jptx.Gpu.barrier;
import static dev.jptx.Gpu.blockDimX;
import static dev.jptx.Gpu.blockIdxX;
import static dev.jptx.Gpu.dynamicSharedBFloat16s;
import static dev.jptx.Gpu.dynamicSharedBooleans;
import static dev.jptx.Gpu.dynamicSharedBytes;
import static dev.jptx.Gpu.dynamicSharedChars;
import static dev.jptx.Gpu.dynamicSharedDoubles;
import static dev.jptx.Gpu.dynamicSharedFloats;
import static dev.jptx.Gpu.dynamicSharedHalves;
import static dev.jptx.Gpu.dynamicSharedInts;
import static dev.jptx.Gpu.dynamicSharedLongs;
import static dev.jptx.Gpu.dynamicSharedRecords;
import static dev.jptx.Gpu.dynamicSharedShorts;
import static dev.jptx.Gpu.globalIdX;
import static dev.jptx.Gpu.sharedBFloat16s;
import static dev.jptx.Gpu.sharedBooleans;
import static dev.jptx.Gpu.sharedBytes;
import static dev.jptx.Gpu.sharedChars;
import static dev.jptx.Gpu.sharedDoubles;
import static dev.jptx.Gpu.sharedFloats;
import static dev.jptx.Gpu.sharedHalves;
import static dev.jptx.Gpu.sharedInts;
import static dev.jptx.Gpu.sharedLongs;
import static dev.jptx.Gpu.sharedRecords;
import static dev.jptx.Gpu.sharedShorts;
import static dev.jptx.Gpu.threadIdxX;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jptx.BFloat16Array;
import dev.jptx.Device;
import dev.jptx.Grid;
import dev.jptx.HalfArray;
import dev.jptx.Kernel;
import dev.jptx.Specialize;
import dev.jptx.conformance.OnEveryDevice;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharedArraysTest extends OnEveryDevice<SharedArraysTestLauncher> {
  SharedArraysTest() {
    super(SharedArraysTestLauncher::new);
  }

  enum Colour {
    RED,
    GREEN
  }

  record Cell(byte tag, long weight, Colour colour) {}

  private static void rotate(
      byte[] bytes,
      double[] doubles,
      boolean[] booleans,
      short[] shorts,
      long[] longs,
      char[] chars,
      float[] floats,
      int[] ints,
      HalfArray halves,
      Cell[] cells,
      BFloat16Array bfloats,
      double[] out) {
    int t = threadIdxX();
    int value = -globalIdX();
    bytes[t] = (byte) value;
    doubles[t] = value;
    booleans[t] = value % 2 != 0;
    shorts[t] = (short) value;
    longs[t] = value;
    chars[t] = (char) value;
    floats[t] = (float) value;
    ints[t] = value;
    halves.set(t, (float) value);
    cells[t] = new Cell((byte) value, value, Colour.GREEN);
    bfloats.set(t, (float) value);
    barrier();
    int n = (t + 1) % ints.length;
    double[] read = {
      bytes[n],
      doubles[n],
      booleans[n] ? 1 : 0,
      shorts[n],
      (double) longs[n],
      chars[n],
      floats[n],
      ints[n],
      halves.get(n),
      (double) cells[n].weight() + cells[n].tag() + (cells[n].colour() == Colour.GREEN ? 1 : 0),
      bfloats.get(n)
    };
    System.arraycopy(read, 0, out, globalIdX() * read.length, read.length);
  }

  @Kernel(block = 3)
  static void everyStaticType(double[] out) {
    byte[] bytes = sharedBytes(3);
    double[] doubles = sharedDoubles(3);
    boolean[] booleans = sharedBooleans(3);
    short[] shorts = sharedShorts(3);
    long[] longs = sharedLongs(3);
    char[] chars = sharedChars(3);
    float[] floats = sharedFloats(3);
    int[] ints = sharedInts(3);
    HalfArray halves = sharedHalves(3);
    Cell[] cells = sharedRecords(Cell.class, 3);
    BFloat16Array bfloats = sharedBFloat16s(3);
    rotate(
        bytes, doubles, booleans, shorts, longs, chars, floats, ints, halves, cells, bfloats, out);
  }

  @Kernel(block = 3)
  static void everyDynamicType(double[] out) {
    byte[] bytes = dynamicSharedBytes(3);
    double[] doubles = dynamicSharedDoubles(3);
    boolean[] booleans = dynamicSharedBooleans(3);
    short[] shorts = dynamicSharedShorts(3);
    long[] longs = dynamicSharedLongs(3);
    char[] chars = dynamicSharedChars(3);
    float[] floats = dynamicSharedFloats(3);
    int[] ints = dynamicSharedInts(3);
    HalfArray halves = dynamicSharedHalves(3);
    Cell[] cells = dynamicSharedRecords(Cell.class, 3);
    BFloat16Array bfloats = dynamicSharedBFloat16s(3);
    rotate(
        bytes, doubles, booleans, shorts, longs, chars, floats, ints, halves, cells, bfloats, out);
  }

  @Test
  void eachBlockHasItsOwnArraysOfEveryTypeAndTheyDoNotOverlap() {
    double[] out = assertAgrees(new double[6 * 11], (k, a) -> k.everyStaticType(Grid.blocks(2), a));
    assertThat(out).endsWith(-3, -3, 1, -3, -3, 65_533, -3, -3, -3, -5, -3);
    double[] dynamic = new double[out.length];
    kernels.everyDynamicType(Grid.blocks(2).sharedBytes(190), dynamic);
    assertThat(dynamic).isEqualTo(out);
  }

  private static int fromMirror(int value) {
    int[] slots = sharedInts(8);
    slots[threadIdxX()] = value;
    barrier();
    return slots[7 - threadIdxX()];
  }

  /** Were the two arrays one, the second call would race with the first. */
  @Kernel(block = 8)
  static void madeInAHelper(int[] data, boolean twice) {
    int value = fromMirror(data[threadIdxX()]);
    data[threadIdxX()] = twice ? fromMirror(value + threadIdxX()) : value;
  }

  @Test
  void eachCallOfAHelperMakesItsOwnArray() {
    int[] data = {0, 10, 20, 30, 40, 50, 60, 70};
    kernels.madeInAHelper(Grid.blocks(1), data, true);
    assertThat(data).containsExactly(7, 16, 25, 34, 43, 52, 61, 70);
    kernels.madeInAHelper(Grid.blocks(1), data, false);
    assertThat(data).containsExactly(70, 61, 52, 43, 34, 25, 16, 7);
  }

  @Kernel
  static void privateSlots(int[] out) {
    int[] first = dynamicSharedInts(blockDimX() + blockIdxX());
    int[] second = sharedInts(16);
    first[threadIdxX()] = globalIdX();
    second[threadIdxX()] = first.length;
    out[globalIdX()] = 1000 * first[threadIdxX()] + second[threadIdxX()];
  }

  @Test
  void sharedMemoryWorksWithoutBarriers() {
    int[] out = new int[16 * 50];
    kernels.privateSlots(Grid.blocks(50).blockSize(16).sharedBytes(4 * 65), out);
    assertThat(out)
        .isEqualTo(IntStream.range(0, out.length).map(i -> 1000 * i + 16 + i / 16).toArray());
  }

  @Kernel(block = 4)
  static void bothKinds(int length, int[] out) {
    int[] small = sharedInts(4);
    int[] large = dynamicSharedInts(length);
    int t = threadIdxX();
    small[t] = t;
    large[t] = 10 * t;
    large[length - 1 - t] = 100 * t;
    barrier();
    out[t] = small[3 - t] + large[3 - t] + large[length - 4 + t];
  }

  @Test
  void aLittleStaticMemoryBeside48KibOrMoreOfDynamic() {
    for (int bytes : new int[] {48 * 1024, 60 * 1024}) {
      int[] out = new int[4];
      kernels.bothKinds(Grid.blocks(1).sharedBytes(bytes), bytes / 4, out);
      assertThat(out).containsExactly(333, 222, 111, 0);
    }
  }

  @Test
  void tooMuchIsRefusedByItsLimit() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Grid.blocks(1).sharedBytes(1 << 20))
        .withMessageContaining("232448");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> kernels.bothKinds(Grid.blocks(1).sharedBytes(227 * 1024), 8, new int[4]))
        .withMessageContainingAll("16 bytes of static", "232448 of dynamic");
  }

  /** It has no barrier after its reads, which a fresh array does not need. */
  private static int mirrored(int value) {
    int[] values = sharedInts(12000);
    values[threadIdxX()] = value;
    barrier();
    return values[63 - threadIdxX()];
  }

  @Kernel(block = 64)
  static void mirrorRows(int[] rows) {
    for (int row = 0; row < rows.length / 64; row++) {
      rows[64 * row + threadIdxX()] = mirrored(rows[64 * row + threadIdxX()]);
    }
  }

  @Test
  void eachTripOfALoopHasAFreshArray() {
    int[] rows = IntStream.range(0, 5 * 64).toArray();
    kernels.mirrorRows(Grid.blocks(1), rows);
    assertThat(rows).isEqualTo(IntStream.range(0, 5 * 64).map(i -> i ^ 63).toArray());
  }

  @Kernel
  static void poke(int bytes, int longs, int index) {
    dynamicSharedBytes(bytes)[0] = 1;
    dynamicSharedLongs(longs)[index] = 1;
  }

  @Test
  void lengthsAndIndicesAreChecked() {
    Grid grid = ONE.sharedBytes(31);
    assertThat(assertFailsAlike(k -> k.poke(grid, 1, 3, 0)))
        .hasRootCauseMessage("dynamic shared arrays need 32 bytes, but Grid.sharedBytes gives 31");
    assertThat(assertFailsAlike(k -> k.poke(grid, 1, Integer.MAX_VALUE, 0)))
        .hasCauseInstanceOf(IllegalStateException.class);
    assertThat(assertFailsAlike(k -> k.poke(ONE, 1, 0, 0)))
        .hasCauseInstanceOf(IllegalStateException.class);
    assertThat(assertFailsAlike(k -> k.poke(grid, 1, -1, 0)))
        .hasCauseInstanceOf(NegativeArraySizeException.class);
    assertThat(assertFailsAlike(k -> k.poke(grid, 1, 2, 2)))
        .hasCauseInstanceOf(ArrayIndexOutOfBoundsException.class);
  }

  @Kernel(block = 32)
  static void sizedByAParameter(
      int[] data, @Specialize({2, 5}) int each, @Specialize(1) int factor) {
    int[] own = new int[each];
    int[] all = sharedInts(32 * each);
    int[] large = sharedInts(2000 * each); // Those of both values would not fit side by side.
    large[large.length - 1 - threadIdxX()] = threadIdxX();
    for (int i = 0; i < own.length; i++) {
      own[i] = factor * data[threadIdxX()] + i;
      all[each * threadIdxX() + i] = own[i];
    }
    barrier();
    data[threadIdxX()] =
        own[each - 1] * all[all.length - 1 - threadIdxX()]
            + large[large.length - 32 + threadIdxX()];
  }

  @Test
  void aSpecializedValueSizesArraysAndOnlyThatParameterIsLimited() {
    for (int each : new int[] {2, 5}) {
      for (int factor : new int[] {1, 7}) {
        assertAgrees(
            IntStream.range(0, 32).toArray(),
            (k, a) -> k.sizedByAParameter(Grid.blocks(1), a, each, factor));
      }
    }
    try (Device simulator = Device.simulator()) {
      assertThatThrownBy(
              () ->
                  new SharedArraysTestLauncher(simulator)
                      .sizedByAParameter(Grid.blocks(1), new int[32], 3, 1))
          .hasRootCauseMessage(
              "each is 3, but the kernel needs it as a constant, and @Specialize lists only [2, 5]");
    }
  }
}
