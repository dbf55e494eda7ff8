package dev.jptx.conformance.kinds;

import static dev.jptx.Gpu.globalIdX;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jptx.Atomics;
import dev.jptx.ByteArray;
import dev.jptx.Device;
import dev.jptx.DeviceArray;
import dev.jptx.GpuStream;
import dev.jptx.HalfArray;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import dev.jptx.KernelException;
import dev.jptx.conformance.OnEveryDevice;
import java.nio.ByteBuffer;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The views that the host takes of a {@code ByteArray}, against a {@code ByteBuffer}'s. */
@SuppressWarnings("ByteBufferBackingArray") // All are allocated here.
class TypedViewsTest extends OnEveryDevice<TypedViewsTestLauncher> {
  TypedViewsTest() {
    super(TypedViewsTestLauncher::new);
  }

  private static ByteBuffer random(int bytes) {
    ByteBuffer buffer = ByteBuffer.allocate(bytes).order(LITTLE_ENDIAN);
    new Random(bytes).nextBytes(buffer.array());
    return buffer;
  }

  private static int[] ints(ByteBuffer bytes, int from, int count) {
    int[] ints = new int[count];
    bytes.asIntBuffer().get(from, ints);
    return ints;
  }

  @Test
  void theHostReadsAndWritesLittleEndianNumbers() {
    ByteBuffer expected = random(67);
    ByteArray bytes = device.bytes(expected.array());
    assertThat(bytes.getLong(3)).isEqualTo(expected.getLong(3));
    assertThat(bytes.slice(2, 9).getInt(5)).isEqualTo(expected.getInt(7));
    assertThat(bytes.getShort(65)).isEqualTo(expected.getShort(65));
    assertThat(bytes.asLongs().length()).isEqualTo(8);
    assertThat(bytes.slice(8, 40).asInts().slice(1, 4).get(3)).isEqualTo(expected.getInt(24));

    bytes.setFloat(1, 1.5f);
    bytes.setDouble(5, -2.25);
    bytes.setHalf(13, 1);
    bytes.asBFloat16s().set(8, -2);
    bytes.asFloats().slice(5, 2).copyFrom(new float[] {3, 4});
    bytes.asDoubles().set(7, 0.1);
    assertThatThrownBy(() -> bytes.setInt(64, 0)).hasMessageContaining("Index 67 out of bounds");
    assertThatThrownBy(() -> bytes.asInts().get(16)).isInstanceOf(IndexOutOfBoundsException.class);
    expected.putFloat(1, 1.5f).putDouble(5, -2.25).putShort(13, (short) 0x3C00);
    expected.putShort(16, (short) 0xC000).putFloat(20, 3).putFloat(24, 4).putDouble(56, 0.1);
    assertThat(bytes.toArray()).isEqualTo(expected.array());
  }

  @Test
  void viewsAreCopiedAsArraysOfTheirOwnType() {
    int n = 40_000; // Several pieces.
    ByteBuffer expected = random(4 * n + 16);
    ByteArray bytes = device.bytes(expected.array());
    IntArray view = bytes.slice(8, 4L * n).asInts();
    int[] values = ints(expected, 2, n);
    assertThat(view.toArray()).isEqualTo(values);
    IntArray plain = device.ints(n);
    DeviceArray.copy(view, plain);
    assertThat(plain.toArray()).isEqualTo(values);
    try (GpuStream stream = device.newStream();
        Device other = Device.jvm()) {
      stream.copy(plain, bytes.asInts().slice(1, n));
      IntArray there = other.ints(n);
      DeviceArray.copy(bytes.asInts().slice(1, n), there);
      assertThat(there.toArray()).isEqualTo(values);
      DeviceArray.copy(there.slice(0, n - 1), view.slice(1, n - 1));
    }
    expected.asIntBuffer().put(1, values).put(3, values, 0, n - 1);
    assertThat(bytes.toArray()).isEqualTo(expected.array());
  }

  @Test
  void aViewIsAlignedAndLivesAsASliceDoes() {
    ByteArray bytes = device.bytes(32);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> bytes.slice(4, 8).asLongs())
        .withMessage("a view of 8-byte elements must start at a multiple of 8 bytes");
    IntArray view = bytes.slice(16, 15).asInts();
    assertThat(view.isAligned()).isTrue();
    assertThat(view.overlaps(bytes.slice(27, 1))).isTrue();
    assertThat(view.overlaps(bytes.slice(28, 4))).isFalse();
    bytes.asFloats().close();
    assertThat(view.get(0)).isZero();
    bytes.close();
    assertThat(view.isClosed()).isTrue();
    assertThatIllegalStateException().isThrownBy(view::toArray);
    assertThatIllegalStateException().isThrownBy(bytes::asInts);
  }

  @Kernel
  static void update(int[] doubled, IntArray total, HalfArray halves) {
    int i = globalIdX();
    doubled[i] *= 2;
    Atomics.add(total, 1, doubled.length + (int) total.length());
    halves.set(i, 1);
  }

  @Test
  void kernelsTakeViewsOfDeviceArraysAndOfBorrowedOnes() {
    for (boolean borrows : new boolean[] {false, true}) {
      ByteBuffer expected = random(80);
      byte[] host = expected.array().clone();
      ByteArray bytes = borrows ? device.borrow(host) : device.bytes(host);
      kernels.update(
          threads(8),
          bytes.slice(4, 35).asInts(),
          bytes.asInts().slice(10, 2),
          bytes.slice(50, 16).asHalves());
      for (int i = 0; i < 8; i++) {
        expected.putInt(4 + 4 * i, 2 * expected.getInt(4 + 4 * i));
        expected.putInt(44, expected.getInt(44) + 10).putShort(50 + 2 * i, (short) 0x3C00);
      }
      assertThat(borrows ? host : bytes.toArray()).isEqualTo(expected.array());
    }
  }

  @Test
  void rangesReadAndFillViews() {
    ByteBuffer expected = random(400);
    ByteArray bytes = device.bytes(expected.array());
    IntArray view = device.bytes(404).slice(4, 396).asInts();
    device.range(0, 99).map(i -> bytes.slice(4L * i, 5).getInt(1)).into(view);
    assertThat(view.get(98)).isEqualTo(expected.getInt(393));
    assertThat(device.range(0, 99).map(i -> view.get(i) - bytes.getInt(4L * i + 1)).sum()).isZero();
  }

  @Test
  void aFaultReachesTheLastByteOfAViewAndNoFurther() {
    ByteArray bytes = device.bytes(64);
    try (GpuStream stream = device.newStream()) {
      IntArray view = bytes.slice(0, 16).asInts();
      new TypedViewsTestLauncher(stream).update(threads(4), device.ints(4), view, device.halves(3));
      assertThat(bytes.get(16)).isZero();
      assertThatThrownBy(() -> bytes.get(15)).isInstanceOf(KernelException.class);
    }
  }
}
