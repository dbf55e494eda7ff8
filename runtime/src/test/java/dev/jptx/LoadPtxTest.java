package dev.jptx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LoadPtxTest {
  static final String PTX =
      """
      .version 7.0
      .target sm_70
      .address_size 64
      .file 1 "Foreign.cu"
      // .entry commented(.param .u32 a) {
      .visible .entry nothing();
      .visible .entry store(
        .param .u8 flag, /* one, two */
        .param .u64 .ptr .global .align 16 out,
        .param .f32 value,
        .param .align 16 .b8 pair[9],
        .param .s16 offset)
      .pragma "nounroll";
      .reqntid 1, 1
      {
        .reg .b32 %r;
        .reg .b64 %d<2>;
        ld.param.u64 %d0, [out];
        ld.param.s16 %d1, [offset];
        add.s64 %d0, %d0, %d1;
        ld.param.u8 %r, [flag];
        .loc 1 12 0
        st.global.u32 [%d0], %r;
        ld.param.f32 %r, [value];
        st.global.u32 [%d0+4], %r;
        ld.param.u8 %r, [pair+8];
        st.global.u32 [%d0+8], %r;
        ret;
      }
      .visible .entry nothing() { ret; }
      """;
  private static final Grid ONE = Grid.blocks(1);

  private final Device device = Device.simulator();
  private final PtxKernel store = device.loadPtx(PTX).kernel("store");
  private final IntArray out = device.ints(4);

  @AfterEach
  void close() {
    device.close();
  }

  @Test
  void argumentsArrive() {
    store.launch(ONE, true, out.slice(1, 3), 1f, new Int128(5, 0), (short) 0);
    assertThat(out.toArray()).containsExactly(0, 1, 0x3F800000, 5);
    store.launch(ONE, (byte) 2, out, 0f, new byte[] {0, 0, 0, 0, 0, 0, 0, 0, 6}, '\0');
    assertThat(out.toArray()).containsExactly(2, 0, 6, 5);
  }

  @Test
  void argumentsMustMatchTheDeclaration() {
    Object[] good = {true, out, 1f, new byte[9], (short) 0};
    Object[][] bad = {{1, null}, {0, new int[4], 1.0}, {1, 1.0, out}, {new byte[8], 1L}, {0, "0"}};
    for (int i = 0; i < good.length; i++) {
      for (Object argument : bad[i]) {
        Object[] arguments = good.clone();
        arguments[i] = argument;
        assertThatIllegalArgumentException()
            .isThrownBy(() -> store.launch(ONE, arguments))
            .withMessageContainingAll("store: argument " + i, ".param");
      }
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> store.launch(ONE, out))
        .withMessageContaining("takes 5 arguments, not 1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> store.launch(ONE.blockSize(2), good))
        .withMessageContaining("fixes its block");
    out.close();
    assertThatIllegalStateException().isThrownBy(() -> store.launch(ONE, good));
  }

  @Test
  void whatTheSimulatorCatchesIsADeferredFault() {
    store.launch(ONE, true, out, 1f, new byte[9], (short) 2);
    KernelException fault = catchThrowableOfType(KernelException.class, out::toArray);
    assertThat(fault.kernel()).isEqualTo("store");
    assertThat(fault.thread()).contains(new Dim3(0, 0, 0));
    assertThat(fault.sourceLines()).singleElement().asString().endsWith("(Foreign.cu:12)");
    assertThat(out.toArray()).containsOnly(0);
  }

  @Test
  void badTextAndNamesAreRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> device.loadPtx("no ptx"))
        .withMessageContaining("line 1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> device.loadPtx(PTX).kernel("commented"))
        .withMessageContaining("it has [store, nothing]");
  }

  @Test
  void theJvmRunsNoPtx() {
    try (Device jvm = Device.jvm()) {
      assertThatExceptionOfType(UnsupportedOperationException.class)
          .isThrownBy(() -> jvm.loadPtx(PTX))
          .withMessageContaining("Device.simulator()");
    }
  }
}
