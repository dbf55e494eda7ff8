package dev.jptx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class InteropTest extends OnEveryDevice {
  record Pair(byte tag, int value) {}

  @Test
  void byteBuffersAreLittleEndianAndKeepTheirPosition() {
    for (ByteBuffer bytes : List.of(ByteBuffer.allocate(10), ByteBuffer.allocateDirect(10))) {
      bytes.put(new byte[] {9, 1, 2, 0, 0, -1, -1, -1, -1, 9}).position(1).limit(9);
      IntArray ints = device.ints(3);
      ints.slice(1, 2).copyBytesFrom(bytes.asReadOnlyBuffer());
      assertThat(ints.toArray()).containsExactly(0, 0x201, -1);
      ints.slice(0, 2).copyBytesTo(bytes);
      assertThat(bytes).isEqualTo(ByteBuffer.wrap(new byte[] {0, 0, 0, 0, 1, 2, 0, 0}));
      assertThat(bytes.position()).isOne();
    }
    Stream.<ThrowingCallable>of(
            () -> device.ints(1).copyBytesFrom(ByteBuffer.allocate(5)),
            () -> device.ints(1).copyBytesTo(ByteBuffer.allocate(4).asReadOnlyBuffer()),
            () -> device.booleans(1).copyBytesFrom(ByteBuffer.allocate(1)),
            () -> device.records(Pair.class, 1).copyBytesFrom(ByteBuffer.allocate(8)))
        .forEach(assertThatIllegalArgumentException()::isThrownBy);
  }

  @Test
  void largeCopiesOfEveryKindAreWhole() {
    long[] values = new Random(1).longs(1_200_003).toArray();
    ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * values.length);
    device.longs(values).copyBytesTo(bytes);
    LongArray filled = device.longs(values.length);
    filled.copyBytesFrom(bytes);
    LongArray copy = device.longs(values.length);
    DeviceArray.copy(filled, copy);
    assertThat(Arrays.mismatch(values, copy.toArray())).isEqualTo(-1);
  }

  @Test
  void arraysAreCopiedBetweenAnyTwoDevices() {
    for (Device other :
        List.of(Device.jvm(), Device.simulator(), kind == Kind.CUDA ? Device.cuda(1) : open())) {
      try (other) {
        FloatArray here = device.floats(new float[] {1, 2, 3});
        FloatArray there = other.floats(3);
        kernels.saxpy(ONE, 1, here, here);
        DeviceArray.copy(here.slice(1, 2), there.slice(0, 2));
        DeviceArray.copy(there, here);
        assertThat(here.toArray()).containsExactly(4, 6, 0);

        Pair[] pairs = {new Pair((byte) 1, 2)};
        RecordArray<Pair> records = other.records(Pair.class, 1);
        DeviceArray.copy(device.records(pairs), records);
        assertThat(records.toArray()).isEqualTo(pairs);
      }
    }
  }

  @Test
  void wrappedMemoryIsSharedAndNeverFreed() {
    FloatArray owner = device.floats(new float[] {1, 2});
    if (kind == Kind.JVM) {
      assertUnsupported(owner::address);
      assertUnsupported(() -> device.wrap(FloatArray.class, 256, 1));
      return;
    }
    long address = owner.slice(1, 1).address();
    try (FloatArray view = device.wrap(FloatArray.class, address, 1)) {
      kernels.saxpy(ONE, 1, view, view);
      assertThat(owner.toArray()).containsExactly(1, 4);
    }
    device.trim();
    assertThat(owner.get(1)).isEqualTo(4);
    Stream.<ThrowingCallable>of(
            () -> device.wrap(FloatArray.class, address + 1, 1),
            () -> device.wrap(FloatArray.class, 0, 1),
            () -> device.wrap(FloatArray.class, address, -1),
            () -> device.wrap(BooleanArray.class, address, 1))
        .forEach(assertThatIllegalArgumentException()::isThrownBy);
  }

  @Test
  void onlyAGpuHasHandles() {
    if (kind == Kind.CUDA) {
      assertThat(device.context()).isNotZero();
      assertThat(device.defaultStream().handle()).isZero();
      assertThat(device.newStream().handle()).isNotZero();
      assertThat(Device.gpus())
          .containsExactly(
              device.gpu().orElseThrow(),
              new GpuInfo(1, "Fake GPU", 75, 256 << 20, 40, 40 << 10, 64 << 10));
    } else {
      assertThat(device.gpu()).isEmpty();
      assertUnsupported(device::context);
      assertUnsupported(device.defaultStream()::handle);
    }
  }

  private static void assertUnsupported(ThrowingCallable action) {
    assertThatExceptionOfType(UnsupportedOperationException.class).isThrownBy(action);
  }
}
