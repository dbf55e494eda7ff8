package dev.jptx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.fake.FakeLibCuda;
import dev.jptx.fixture.TextKernel;
import dev.jptx.runtime.element.Primitive;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Each way in which a GPU's changes are found, while another thread stores to the Java array. */
@ParameterizedClass
@EnumSource(names = {"BYTE", "SHORT", "FLOAT", "DOUBLE"})
class CudaCopyBackTest extends CudaFixture {
  private static final int CHANGES = 96;

  @Parameter Primitive element;

  @Test
  void aSmallArrayComesBackWhole() {
    assertMerges(1001, 3, 5);
  }

  @Test
  void theGpuComparesALargeArray() {
    int length = 300_000 / element.size() + 1;
    assertMerges(length, length - CHANGES, 1);
    assertMerges(length, 1000, length / 100);
    assertThat(gpu.calls("cuMemcpyDtoDAsync_v2")).isEqualTo(2);
  }

  @Test
  void theHostComparesOneThatFitsOnlyOnce() {
    int length = 600_000 / element.size() + 1;
    gpu.capacity = 700_000;
    assertMerges(length, 1000, length / 100);
    assertThat(gpu.calls("cuMemcpyDtoDAsync_v2")).isZero();
  }

  /** The kernel flips the sign of some elements, and the other thread changes all the others. */
  private void assertMerges(int length, int first, int step) {
    int size = element.size();
    byte[] before = new byte[length * size];
    new Random(length).nextBytes(before);
    Arrays.fill(before, 0, before.length / 2, (byte) 0);
    byte[] meanwhile = before.clone();
    for (int i = 0; i < length; i++) {
      meanwhile[i * size] ^= 1;
    }
    byte[] expected = meanwhile.clone();
    for (int n = 0; n < CHANGES; n++) {
      int at = (first + n * step) * size;
      meanwhile[at] = before[at];
      expected[at] = before[at];
      expected[at + size - 1] ^= (byte) 0x80;
    }

    Object array = element.newArray(length);
    element.unpack(littleEndian(before), array, 0, length);
    FakeLibCuda.Host storing =
        (call, arguments) -> {
          if (call.equals("cuLaunchKernelEx")) {
            element.unpack(littleEndian(meanwhile), array, 0, length);
          }
          return gpu.invoke(call, arguments);
        };
    FakeLibCuda.attach(storing);
    try {
      flipping(first * size + size - 1, step * size)
          .on(device)
          .begin(Grid.blocks(1).blockSize(CHANGES))
          .put(array)
          .launch();
    } finally {
      FakeLibCuda.attach(gpu);
      Reference.reachabilityFence(storing);
    }
    byte[] actual = new byte[before.length];
    element.pack(array, 0, length, littleEndian(actual));
    assertThat(Arrays.mismatch(actual, expected)).as("the first wrong byte").isEqualTo(-1);
  }

  private TextKernel flipping(int firstByte, int stride) {
    String body =
        """
        mov.u32 %%r0, %%tid.x;
        mad.wide.u32 %%d0, %%r0, %s, %%d0;
        ld.global.u8 %%r1, [%%d0+%s];
        xor.b32 %%r1, %%r1, 128;
        st.global.u8 [%%d0+%2$s], %%r1;
        """
            .formatted(stride, firstByte);
    return new TextKernel("argument.0.element=" + element.signature(), TextKernel.entry("k", body));
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
