package dev.jptx.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.simulator.numeric.Floats;
import dev.jptx.simulator.numeric.PtxType;
import dev.jptx.simulator.numeric.Rounding;
import java.nio.ByteBuffer;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The instructions of a tensor-core pipeline, from global memory through shared to the product. */
class TensorTest {
  private static final int B = 512;
  private static final int D = 1024;

  /** Row-major A (16 x 16), B (16 x 8) and D, to which each element of C adds 2. */
  private static final String PRODUCT =
      """
      .shared .align 16 .b8 s[1024]; .reg .b32 a<4>, b<2>, d<4>, two; .reg .f16 lo, hi;
      mov.u32 %r7, s; mad.lo.u32 %r0, %t, 16, %r7; mad.wide.u32 %d0, %t, 16, %out;
      cp.async.cg.shared.global [%r0], [%d0], 16; cp.async.cg.shared.global [%r0+512], [%d0+512], 16;
      cp.async.wait_all; bar.warp.sync -1;
      and.b32 %r1, %t, 15; shr.u32 %r2, %t, 4; mad.lo.u32 %r1, %r1, 2, %r2; mad.lo.u32 %r1, %r1, 16, %r7;
      ldmatrix.sync.aligned.m8n8.x4.shared.b16 {a0, a1, a2, a3}, [%r1];
      ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {b0, b1}, [%r0+512];
      MULTIPLY
      mad.wide.u32 %d0, %t, 8, %out; st.v2.b32 [%d0+1024], {d0, d1}; st.v2.b32 [%d0+1280], {d2, d3};
      """;

  private static final String INTO_F32 =
      """
      mov.f32 two, 2.0;
      mma.sync.aligned.m16n8k16.row.col.f32.T.T.f32 {d0, d1, d2, d3}, {a0, a1, a2, a3}, {b0, b1}, {two, two, two, two};
      """;

  private static final String INTO_F16 =
      """
      mov.b32 two, 0x40004000;
      mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {d0, d2}, {a0, a1, a2, a3}, {b0, b1}, {two, two};
      mov.b32 {lo, hi}, d0; cvt.f32.f16 d0, lo; cvt.f32.f16 d1, hi;
      mov.b32 {lo, hi}, d2; cvt.f32.f16 d2, lo; cvt.f32.f16 d3, hi;
      """;

  @ParameterizedTest
  @CsvSource({"F16, F32", "BF16, F32", "F16, F16"})
  void productMatchesALoop(PtxType factor, PtxType accumulator) {
    int[] values = new Random(1).ints(384, -9, 10).toArray();
    ByteBuffer data = Rig.buffer(2048);
    for (int i = 0; i < values.length; i++)
      data.putShort(2 * i, (short) Floats.narrow(factor, values[i], Rounding.NEAREST));
    String multiply =
        accumulator == PtxType.F16 ? INTO_F16 : INTO_F32.replace(".T", factor.toString());
    Entry entry = Rig.kernel("", PRODUCT.replace("MULTIPLY", multiply));
    Rig.launch(entry, Dim3.of(1), Dim3.of(32), data, LaunchOptions.SANITIZED);
    for (int row = 0; row < 16; row++) {
      for (int column = 0; column < 8; column++) {
        int sum = 2;
        for (int k = 0; k < 16; k++) sum += values[16 * row + k] * values[B / 2 + 8 * k + column];
        assertThat(data.getFloat(D + 4 * (8 * row + column))).isEqualTo((float) sum);
      }
    }
  }

  /** Each lane has 16 bytes of A, 8 of B, 8 unused, and its 4 sums, in and out. */
  private static final String OF_BYTES =
      """
      .reg .b32 a<4>, b<2>, d<4>; mad.wide.u32 %d0, %t, 48, %out;
      ld.v4.b32 {a0, a1, a2, a3}, [%d0]; ld.v2.b32 {b0, b1}, [%d0+16]; ld.v4.b32 {d0, d1, d2, d3}, [%d0+32];
      mma.sync.aligned.m16n8k32.row.col.TYPES {d0, d1, d2, d3}, {a0, a1, a2, a3}, {b0, b1}, {d0, d1, d2, d3};
      st.v4.b32 [%d0+32], {d0, d1, d2, d3};
      """;

  /** The places are CuTe's, as indices into A by columns and into B by rows. */
  @ParameterizedTest
  @CsvSource({"s32.s8.s8.s32", "satfinite.s32.s8.s8.s32"})
  void bytesLieWhereCutlassPutsThem(String types) {
    int[] a = new Random(1).ints(16 * 32, -128, 128).toArray();
    int[] b = new Random(2).ints(32 * 8, -128, 128).toArray();
    int start = Integer.MAX_VALUE - 1000;
    ByteBuffer data = Rig.buffer(2048);
    for (int lane = 0; lane < 32; lane++) {
      for (int i = 0; i < 16; i++) {
        int inA = lane % 4 * 64 + lane / 4 + i % 4 * 16 + i / 4 % 2 * 8 + i / 8 * 256;
        int inB = lane % 4 * 32 + lane / 4 + i % 4 * 8 + i / 4 % 2 * 128;
        data.put(48 * lane + i, (byte) a[inA]).put(48 * lane + 16 + i, (byte) b[inB]);
        data.putInt(48 * lane + 32 + i % 4 * 4, start);
      }
    }
    Entry entry = Rig.kernel("", OF_BYTES.replace("TYPES", types));
    Rig.launch(entry, Dim3.of(1), Dim3.of(32), data, LaunchOptions.SANITIZED);
    for (int lane = 0; lane < 32; lane++) {
      for (int i = 0; i < 4; i++) {
        int inC = lane % 4 * 32 + lane / 4 + i % 2 * 16 + i / 2 * 8;
        long sum = start;
        for (int k = 0; k < 32; k++) sum += (long) a[16 * k + inC % 16] * b[8 * k + inC / 16];
        assertThat(data.getInt(48 * lane + 32 + 4 * i))
            .isEqualTo((int) (types.startsWith("sat") ? Math.min(sum, Integer.MAX_VALUE) : sum));
      }
    }
  }

  @Test
  void aShortCopyIsPaddedAndReadsNoFurther() {
    Entry entry =
        Rig.kernel(
            "",
            """
            .shared .align 16 .b8 s[32]; setp.eq.u32 %p0, %t, 0; mov.u32 %r0, 11;
            cp.async.ca.shared.global [s], [%out+32], 16, %r0; cp.async.ca.shared.global [s+16], [%out+4096], 16, %p0;
            cp.async.wait_all;
            ld.shared.v2.u64 {%d0, %d1}, [s]; st.v2.u64 [%out], {%d0, %d1};
            ld.shared.v2.u64 {%d0, %d1}, [s+16]; st.v2.u64 [%out+16], {%d0, %d1};
            """);
    ByteBuffer data = Rig.buffer(43);
    for (int i = 0; i < data.limit(); i++) data.put(i, (byte) i);
    Rig.launch(entry, Dim3.of(1), Dim3.of(1), data, LaunchOptions.SANITIZED);
    assertThat(Rig.ints(data, 8)).containsExactly(0x23222120, 0x27262524, 0x2a2928, 0, 0, 0, 0, 0);
  }

  @Test
  void dynamicSharedMemoryReachesTheLimit() throws InterruptedException {
    int bytes = (227 << 10) - 16;
    Entry entry =
        Rig.kernel(
            ".extern .shared .align 16 .b8 dynamic[];",
            """
            .shared .b32 s[4]; st.shared.u32 [s], 1;
            mov.u32 %r0, %dynamic_smem_size; mov.u32 %r1, dynamic; add.u32 %r1, %r1, %r0;
            st.shared.u32 [%r1+-4], %r0; ld.shared.u32 %r2, [%r1+-4]; st.u32 [%out], %r2;
            """);
    try (Simulator simulator = new Simulator()) {
      long out = simulator.allocate(4);
      simulator.launch(
          entry, Dim3.of(1), Dim3.of(1), bytes, Rig.pointer(out), LaunchOptions.SANITIZED);
      ByteBuffer result = Rig.buffer(4);
      simulator.read(out, result);
      assertThat(result.getInt(0)).isEqualTo(bytes);
    }
  }
}
