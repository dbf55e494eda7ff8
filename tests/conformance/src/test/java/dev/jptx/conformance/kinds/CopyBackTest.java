package dev.jptx.conformance.kinds;

import static dev.jptx.Gpu.globalIdX;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jptx.Atomics;
import dev.jptx.Grid;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import dev.jptx.KernelException;
import dev.jptx.RecordArray;
import dev.jptx.conformance.Bitwise;
import dev.jptx.conformance.DeviceKind;
import dev.jptx.conformance.OnEveryDevice;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * What comes back to a Java array. The host prints for a kernel after it has copied the arrays in
 * and before it copies them back, so a store made then stands for another thread's.
 */
class CopyBackTest extends OnEveryDevice<CopyBackTestLauncher> {
  private static final int SMALL = 333;

  /** Too many bytes for the staging buffer. */
  private static final int LARGE_BYTES = 300_008;

  private static boolean refusing;

  record Small(byte value) {}

  record Odd(byte a, byte b, byte c) {}

  record Wide(long value) {}

  enum Side {
    LEFT,
    RIGHT
  }

  record Sided(Side side) {}

  record Nested(Small inner) {}

  CopyBackTest() {
    super(CopyBackTestLauncher::new);
  }

  private static int target(int[] where) {
    if (globalIdX() == 0) {
      System.out.println("running");
    }
    return where[globalIdX()];
  }

  @Kernel
  static void bytes(int[] where, byte[] out) {
    out[target(where)] = -128;
  }

  @Kernel
  static void booleans(int[] where, boolean[] out) {
    out[target(where)] = true;
  }

  @Kernel
  static void chars(int[] where, char[] out) {
    out[target(where)] = 0x100;
  }

  @Kernel
  static void shorts(int[] where, short[] out) {
    out[target(where)] = 1;
  }

  @Kernel
  static void ints(int[] where, int[] out) {
    out[target(where)] = 1 << 16;
  }

  @Kernel
  static void longs(int[] where, long[] out) {
    out[target(where)] = 1L << 32;
  }

  @Kernel
  static void floats(int[] where, float[] out) {
    out[target(where)] = -0f;
  }

  @Kernel
  static void doubles(int[] where, double[] out) {
    out[target(where)] = Double.longBitsToDouble(0x7ff8000000000001L);
  }

  @Kernel
  static void smalls(int[] where, Small[] out) {
    out[target(where)] = new Small((byte) 1);
  }

  @Kernel
  static void wides(int[] where, Wide[] out) {
    out[target(where)] = new Wide(1);
  }

  /** Gives what was printed. */
  private static String whilePrinting(Runnable meanwhile, Runnable launch) {
    PrintStream out = System.out;
    ByteArrayOutputStream text =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void write(byte[] bytes, int from, int count) {
            if (size() == 0) {
              CompletableFuture.runAsync(meanwhile, task -> new Thread(task).start()).join();
            }
            super.write(bytes, from, count);
          }
        };
    System.setOut(new PrintStream(text, true, StandardCharsets.UTF_8));
    try {
      launch.run();
    } finally {
      System.setOut(out);
    }
    return text.toString(StandardCharsets.UTF_8);
  }

  /** Both ends, a long run, every other element, and some at random. */
  private static int[] pattern(int length) {
    return IntStream.concat(
            IntStream.range(0, 300).filter(i -> i < 150 || i % 2 == 0),
            IntStream.concat(new Random(length).ints(20, 0, length), IntStream.of(length - 1)))
        .distinct()
        .toArray();
  }

  private <A> void assertMerges(
      int size, IntFunction<A> make, Object stored, Object other, BiConsumer<int[], A> launch) {
    for (int length : List.of(SMALL, LARGE_BYTES / size)) {
      int[] where = pattern(length);
      A array = make.apply(length);
      A expected = make.apply(length);
      IntStream.range(0, length).forEach(i -> Array.set(expected, i, other));
      Arrays.stream(where).forEach(i -> Array.set(expected, i, stored));
      Runnable storeToTheRest =
          () -> {
            A before = make.apply(length);
            System.arraycopy(expected, 0, array, 0, length);
            Arrays.stream(where).forEach(i -> System.arraycopy(before, i, array, i, 1));
          };
      whilePrinting(storeToTheRest, () -> launch.accept(where, array));
      Bitwise.assertEqual(array, expected);
    }
  }

  private static Grid over(int[] where) {
    return threads(where.length);
  }

  @Test
  void otherThreadsStoresStay() {
    assertMerges(1, byte[]::new, (byte) -128, (byte) 7, (at, a) -> kernels.bytes(over(at), at, a));
    assertMerges(1, boolean[]::new, true, true, (at, a) -> kernels.booleans(over(at), at, a));
    assertMerges(2, char[]::new, (char) 0x100, 'x', (at, a) -> kernels.chars(over(at), at, a));
    assertMerges(2, short[]::new, (short) 1, (short) 7, (at, a) -> kernels.shorts(over(at), at, a));
    assertMerges(4, int[]::new, 1 << 16, 7, (at, a) -> kernels.ints(over(at), at, a));
    assertMerges(8, long[]::new, 1L << 32, 7L, (at, a) -> kernels.longs(over(at), at, a));
    assertMerges(4, float[]::new, -0f, 7f, (at, a) -> kernels.floats(over(at), at, a));
  }

  @Test
  void oneNanDiffersFromAnother() {
    for (int length : List.of(SMALL, LARGE_BYTES / 8)) {
      double[] array = new double[length];
      Arrays.fill(array, Double.NaN);
      whilePrinting(() -> array[0] = 7, () -> kernels.doubles(ONE, new int[] {1}, array));
      assertThat(array[0]).isEqualTo(7);
      assertThat(Double.doubleToRawLongBits(array[1])).isEqualTo(0x7ff8000000000001L);
    }
  }

  @Test
  void untouchedRecordsKeepTheirIdentity() {
    Small kept = new Small((byte) 2);
    Small added = new Small((byte) 2);
    Small[] smalls = {null, kept, null, kept, null, kept};
    whilePrinting(
        () -> {
          assertThat(smalls).containsExactly(null, kept, null, kept, null, kept);
          smalls[2] = added;
          smalls[3] = added;
          smalls[5] = null;
        },
        () -> kernels.smalls(ONE, new int[] {0}, smalls));
    assertThat(smalls).containsExactly(new Small((byte) 1), kept, added, added, null, null);
    assertThat(smalls[1]).isSameAs(kept);
    assertThat(smalls[3]).isSameAs(added);

    Wide[] wides = new Wide[3];
    whilePrinting(() -> wides[1] = new Wide(7), () -> kernels.wides(ONE, new int[] {0}, wides));
    assertThat(wides).containsExactly(new Wide(1), new Wide(7), null);
  }

  @Test
  void aFailedLaunchUndoesNothing() {
    int[] array = new int[3];
    Runnable launch = () -> kernels.ints(threads(2), new int[] {0, 3}, array);
    assertThatExceptionOfType(KernelException.class)
        .isThrownBy(() -> whilePrinting(() -> array[1] = 7, launch));
    assertThat(array).containsExactly(0, 7, 0);
  }

  @Kernel
  static void neighbours(Small[] out) {
    int i = 4 * globalIdX();
    out[i + 1] = new Small((byte) 0);
    out[i + 3] = new Small((byte) -1);
  }

  @Test
  void storesAtConstantDistancesAreFoundAmongNulls() {
    Small[] out = new Small[8];
    kernels.neighbours(threads(2), out);
    Small low = new Small((byte) 0);
    Small high = new Small((byte) -1);
    assertThat(out).containsExactly(null, low, null, high, null, low, null, high);
  }

  @Kernel
  static void thrice(int[] a, int[] b, int[] c) {
    int i = globalIdX();
    a[i] = i;
    b[i] = i;
    c[i] = i;
  }

  @Test
  void eachArrayIsComparedWithItsOwnPast() {
    int[][] arrays = new int[3][SMALL];
    kernels.thrice(threads(SMALL), arrays[0], arrays[1], arrays[2]);
    assertThat(List.of(arrays)).containsOnly(IntStream.range(0, SMALL).toArray());
  }

  /** It refuses a negative value only once the kernel has run, as the host rebuilds it. */
  record Natural(long value) {
    Natural {
      if (value < 0 && refusing) {
        throw new IllegalArgumentException();
      }
    }
  }

  @Kernel
  static void mixed(int[] flat, int[][] rows, Natural[] records, Natural[][] recordRows, int bad) {
    System.out.println("running");
    flat[0] = 1;
    rows[0][0] = 1;
    records[0] = new Natural(bad == 0 ? -1 : 1);
    recordRows[0][0] = new Natural(bad == 1 ? -1 : 1);
  }

  @Test
  void aRecordThatCannotBeRebuiltLeavesEveryArrayAsItWas() {
    assumeTrue(kind == DeviceKind.SIMULATOR || kind == DeviceKind.CUDA);
    for (int bad : new int[] {0, 1}) {
      int[] flat = {0};
      int[][] rows = {{0}};
      Natural[] records = {new Natural(0)};
      Natural[][] recordRows = {{records[0]}};
      Runnable launch = () -> kernels.mixed(ONE, flat, rows, records, recordRows, bad);
      refusing = false;
      assertThatIllegalStateException()
          .isThrownBy(() -> whilePrinting(() -> refusing = true, launch))
          .withMessageContaining("canonical constructor");
      assertThat(List.of(flat[0], rows[0][0])).containsOnly(0);
      assertThat(List.of(records[0], recordRows[0][0])).containsOnly(new Natural(0));
    }
  }

  @Test
  void closingTheDeviceLetsARunningLaunchCopyBack() throws InterruptedException {
    int[] flat = new int[LARGE_BYTES];
    int[][] rows = {{0}};
    Natural[] records = {new Natural(0)};
    Natural[][] recordRows = {{records[0]}};
    Thread closer = new Thread(device::close);
    whilePrinting(
        () -> {
          closer.start();
          while (closer.getState() != Thread.State.WAITING) {
            Thread.onSpinWait();
          }
        },
        () -> kernels.mixed(ONE, flat, rows, records, recordRows, -1));
    closer.join();
    assertThat(List.of(flat[0], rows[0][0])).containsOnly(1);
    assertThat(List.of(records[0], recordRows[0][0])).containsOnly(new Natural(1));
  }

  @Test
  void aSliceGetsOnlyItsChanges() {
    IntArray ints = device.ints(new int[] {1, 2, 3, 4, 5});
    RecordArray<Wide> wides = device.records(Wide.class, 4);
    IntArray where = device.ints(new int[] {1});
    whilePrinting(
        () -> {},
        () -> {
          kernels.ints(ONE, where, ints.slice(1, 3));
          kernels.wides(ONE, where, wides.slice(1, 3));
          device.synchronize();
        });
    assertThat(ints.toArray()).containsExactly(1, 2, 1 << 16, 4, 5);
    assertThat(wides.toArray()).extracting(Wide::value).containsExactly(0L, 0L, 1L, 0L);
  }

  @Kernel
  static void compact(int[] counter, Small[] kept, Odd[] odd, Sided[] sided, Nested[] nested) {
    int ticket = Atomics.add(counter, 0, 1);
    if (ticket == 0) {
      System.out.println("once");
    }
    if (ticket % 3 == 0) {
      byte value = (byte) (ticket / 3);
      kept[globalIdX()] = new Small(value);
      odd[globalIdX()] = new Odd(value, value, value);
      sided[globalIdX()] = new Sided(value < 0 ? Side.LEFT : Side.RIGHT);
      nested[globalIdX()] = new Nested(new Small(value));
    }
  }

  @Test
  void everyPatternIsStoredAmongNullsInOneRun() {
    int n = 3 * 256;
    int[] counter = {0};
    Small[] kept = new Small[n];
    Odd[] odd = new Odd[n];
    Sided[] sided = new Sided[n];
    Nested[] nested = new Nested[n];
    Nested incomplete = new Nested(null);
    Arrays.fill(nested, incomplete);
    String text =
        whilePrinting(
            () -> {}, () -> kernels.compact(threads(n), counter, kept, odd, sided, nested));
    assertThat(text.lines()).containsExactly("once");
    assertThat(counter).containsExactly(n);
    assertThat(Arrays.stream(kept).filter(Objects::nonNull)).hasSize(256).doesNotHaveDuplicates();
    for (int i = 0; i < n; i++) {
      Small small = kept[i];
      assertThat(odd[i] == null).isEqualTo(small == null);
      assertThat(sided[i] == null).isEqualTo(small == null);
      assertThat(nested[i]).isEqualTo(new Nested(small));
    }
  }

  @Kernel
  static void either(Small[] even, Small[] odd) {
    int i = globalIdX();
    if (i < 512) {
      (i % 2 == 0 ? even : odd)[i] = new Small((byte) (i / 2));
    }
  }

  @Kernel
  static void all(Small[] out) {
    int i = globalIdX();
    if (i < out.length) {
      out[i] = new Small((byte) i);
    }
  }

  @Test
  void theArrayMayBeChosenAsTheKernelRuns() {
    Small[] even = new Small[512];
    Small[] odd = new Small[512];
    Small[] both = new Small[512];
    kernels.either(threads(512), even, odd);
    kernels.either(threads(512), both, both);
    for (int i = 0; i < 512; i++) {
      assertThat((i % 2 == 0 ? even : odd)[i])
          .isEqualTo(new Small((byte) (i / 2)))
          .isEqualTo(both[i]);
      assertThat((i % 2 == 0 ? odd : even)[i]).isNull();
    }
  }

  @Test
  void wideStoresMarkEachElement() {
    Small[] out = new Small[1 << 15];
    kernels.all(threads(out.length - 1024), out);
    for (int i = 0; i < out.length; i++) {
      assertThat(out[i]).isEqualTo(i < out.length - 1024 ? new Small((byte) i) : null);
    }
  }

  @Test
  void aBorrowedSliceIsFilledAmongNulls() {
    Small[] out = new Small[1000];
    kernels.all(threads(256), device.borrow(out).slice(3, 300));
    for (int i = 0; i < out.length; i++) {
      assertThat(out[i]).isEqualTo(i >= 3 && i < 3 + 256 ? new Small((byte) (i - 3)) : null);
    }
  }
}
