package dev.jptx.conformance.cooperative;

import static dev.jptx.Gpu.barrier;
import static dev.jptx.Gpu.sharedInts;
import static dev.jptx.Gpu.threadIdxX;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jptx.Atomics;
import dev.jptx.Kernel;
import dev.jptx.KernelException;
import dev.jptx.Ptx;
import dev.jptx.Warp;
import dev.jptx.conformance.OnEveryDevice;
import org.junit.jupiter.api.Test;

class InlinePtxTest extends OnEveryDevice<InlinePtxTestLauncher> {
  InlinePtxTest() {
    super(InlinePtxTestLauncher::new);
  }

  @Ptx(value = "sad.s32 %0, %1, %2, %3;", memory = Ptx.Memory.NONE)
  static int addDistance(int a, int b, int sum) {
    return sum + Math.abs(a - b);
  }

  record Sum(int low, boolean carry) {}

  @Ptx(
      value =
          """
      add.u32 %0, %2, %3;
      @%4 add.u32 %0, %0, 1;
      setp.lt.u32 %1, %0, %2;""",
      memory = Ptx.Memory.NONE)
  static Sum add(int a, byte b, boolean more) {
    int low = a + b + (more ? 1 : 0);
    return new Sum(low, Integer.compareUnsigned(low, a) < 0);
  }

  @Ptx(
      value =
          """
      .reg .pred more;
      mov.b32 %0, %1;
      again:
      shr.u32 %0, %0, 1;
      setp.gt.u32 more, %0, 9;
      @more bra again;""",
      memory = Ptx.Memory.NONE)
  static int halveToDigit(int value) {
    int rest = value;
    do {
      rest >>>= 1;
    } while (rest > 9);
    return rest;
  }

  @Kernel
  static void inRegisters(int[] data) {
    Sum sum = add(data[0], (byte) data[1], data[2] != 0);
    data[0] = sum.low();
    data[1] = sum.carry() ? 1 : 0;
    data[2] = addDistance(data[2], 10, 100);
    data[3] = 10 * halveToDigit(data[3]) + halveToDigit(-data[3]);
  }

  @Test
  void recordsPredicatesAndLocalLabels() {
    assertThat(assertAgrees(new int[] {-2, 5, 3, 100}, (k, a) -> k.inRegisters(ONE, a)))
        .containsExactly(4, 1, 107, 67);
    assertThat(assertAgrees(new int[] {0, -1, 0, 0}, (k, a) -> k.inRegisters(ONE, a)))
        .containsExactly(-1, 0, 110, 0);
  }

  @Ptx(
      """
      // größer: "100%9 {\r
      .reg .b32 %r<99>; /* as nvcc names them; */\r
      mov.u32 %r0, %%laneid; mov.b32 %r1, 1; mov.b32 %r2, 2; mov.b32 %r3, 3;
      add.s32 %r1, %r1, %r2; mad.lo.s32 %r1, %r1, %r3, %r0; add.s32 %0, %1, %r1; // nine""")
  static int plusNine(int x) {
    return x + 9;
  }

  @Ptx("not.pred %2, %2; @%2 add.s32 %1, %1, 1; mov.b32 %0, %1;")
  static int incrementUnless(int x, boolean keep) {
    return keep ? x : x + 1;
  }

  @Ptx(".local .b32 cell; st.local.b32 [cell], %1; ld.local.b32 %0, [cell];")
  static int throughMemory(int x) {
    return x;
  }

  @Ptx("// Nothing.")
  static void nothing() {}

  @Kernel
  static void pasted(int[] data) {
    int x = data[0];
    boolean keep = x < 0;
    nothing();
    data[0] = plusNine(x);
    data[1] = incrementUnless(x, keep) + 10 * incrementUnless(x, keep) + 100 * x;
    data[2] = throughMemory(throughMemory(x));
  }

  @Test
  void theTextKeepsToItself() {
    assertThat(assertAgrees(new int[] {5, 0, 0}, (k, a) -> k.pasted(ONE, a)))
        .containsExactly(14, 566, 5);
  }

  @Ptx("atom.%space1.inc.u32 %0, [%1], %2;")
  static int countUpTo(int[] array, int index, int last) {
    while (true) {
      int old = Atomics.getRelaxed(array, index);
      if (Atomics.compareAndExchange(array, index, old, old >= last ? 0 : old + 1) == old) {
        return old;
      }
    }
  }

  @Kernel
  static void inMemory(int[] counts, int index) {
    int[] shared = sharedInts(1);
    shared[0] = 0;
    barrier();
    countUpTo(threadIdxX() % 3 == 0 ? shared : counts, threadIdxX() % 3 == 0 ? 0 : index, 6);
    barrier();
    counts[0] = shared[0];
  }

  @Test
  void anAddressKnowsItsSpaceAndIsChecked() {
    int[] counts = new int[2];
    kernels.inMemory(threads(30), counts, 1);
    assertThat(counts).containsExactly(10 % 7, 20 % 7);
    assertThatThrownBy(() -> kernels.inMemory(threads(2), counts, 2))
        .isInstanceOf(KernelException.class)
        .hasRootCauseMessage("Index 2 out of bounds for length 2");
  }

  @Ptx(
      value = "redux.sync.add.s32 %0, %1, -1;",
      memory = Ptx.Memory.NONE,
      lanes = Ptx.Lanes.ALL,
      target = 80)
  static int fastSum(int value) {
    return Warp.sum(value);
  }

  @Kernel
  static void acrossLanes(int[] out) {
    out[threadIdxX()] = fastSum(threadIdxX());
  }

  @Test
  void aWarpWideInstruction() {
    int[] out = new int[32];
    kernels.acrossLanes(threads(32), out);
    assertThat(out).containsOnly(496);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> kernels.acrossLanes(threads(31), out))
        .withMessageContaining("multiple of 32");
  }

  @Ptx(value = "mad.lo.s32 %0, %0, %2, %1;", memory = Ptx.Memory.NONE)
  static void scaleAndAdd(@Ptx.InOut int[] x, int addend, @Ptx.Immediate int factor) {
    x[0] = x[0] * factor + addend;
  }

  @Ptx("%2.b32 %0, %0, %1;\nadd.s32 %1, %1, 1;")
  static void mixAndCount(
      @Ptx.InOut int[] x, @Ptx.InOut int[] count, @Ptx.Immediate String operation) {
    x[0] = operation.equals("xor") ? x[0] ^ count[0] : x[0] | count[0];
    count[0]++;
  }

  /** Old values stay in use, registers trade places, and one value starts in two. */
  @Kernel
  static void inPlace(int[] data) {
    int[] x = {data[0]};
    int[] y = {x[0]};
    int before = 0;
    for (int i = 0; i < data[1]; i++) {
      int old = x[0];
      scaleAndAdd(x, old + y[0], 3);
      mixAndCount(x, y, "xor");
      if (data[2] > i) {
        int swapped = x[0];
        x[0] = y[0];
        y[0] = swapped;
        scaleAndAdd(y, y[0], -5);
      } else if (i % 3 == 0) {
        y[0] = x[0];
        mixAndCount(y, x, "or");
      }
      before = 7 * before + old;
    }
    for (int factor = 1; factor < 4; factor++) {
      scaleAndAdd(x, before, factor);
    }
    data[0] = x[0];
    data[1] = y[0];
  }

  @Test
  void operandsThatAreReadAndWrittenAndImmediates() {
    for (int trips = 0; trips < 8; trips++) {
      assertAgrees(new int[] {12345, trips, 3}, (k, a) -> k.inPlace(ONE, a));
    }
  }

  @Ptx(value = "prefetch.global.L2 [%0];", memory = Ptx.Memory.READS)
  static void prefetch(int[] array, int index) {}

  @Ptx(value = "brev.b32 %0, %1;", memory = Ptx.Memory.NONE)
  static native int reverse(int value);

  @Kernel
  static void withoutJava(int[] data) {
    prefetch(data, 1);
    data[0] = reverse(data[0]);
  }

  @Test
  void aNativeMethodRunsOnEveryDeviceAndAPrefetchStays() {
    int[] data = {6, 0};
    kernels.withoutJava(ONE, data);
    assertThat(data[0]).isEqualTo(Integer.reverse(6));
    assertThat(dev.jptx.conformance.Ptx.of(InlinePtxTest.class, "withoutJava").text())
        .contains("prefetch.global.L2");
  }
}
