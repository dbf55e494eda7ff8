package dev.jptx.runtime.driver;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The native memory that one stream's launches go through: a {@code CUlaunchConfig}, the {@code
 * extra} options, and the parameters that those point to. The driver copies it within the call.
 */
final class LaunchBlock {
  private static final int STREAM = 32;
  private static final int EXTRA = 56;
  private static final int SIZE = EXTRA + 5 * Long.BYTES;
  private static final int PARAMETERS = SIZE + 2 * Long.BYTES;

  private final long stream;
  private ByteBuffer block = ByteBuffer.allocate(0);
  private long address;
  private int size;
  private ByteBuffer pointers = ByteBuffer.allocate(0);
  private long pointersAddress;

  LaunchBlock(long stream) {
    this.stream = stream;
  }

  void fill(Geometry geometry, ByteBuffer parameters) {
    size = parameters.limit();
    if (block.capacity() < PARAMETERS + size) {
      grow();
    }
    block.putInt(0, geometry.gridX).putInt(4, geometry.gridY).putInt(8, geometry.gridZ);
    block.putInt(12, geometry.blockX).putInt(16, geometry.blockY).putInt(20, geometry.blockZ);
    block.putInt(24, geometry.sharedBytes);
    block.putLong(SIZE, size).put(PARAMETERS, parameters, 0, size);
  }

  private void grow() {
    block = ByteBuffer.allocateDirect(PARAMETERS + 2 * size).order(ByteOrder.nativeOrder());
    address = Context.addressOf(block);
    block.putLong(STREAM, stream).position(EXTRA);
    block.putLong(LibCuda.LAUNCH_PARAM_BUFFER_POINTER).putLong(address + PARAMETERS);
    block.putLong(LibCuda.LAUNCH_PARAM_BUFFER_SIZE).putLong(address + SIZE);
    block.putLong(LibCuda.LAUNCH_PARAM_END);
  }

  /** The {@code kernelParams} of the parameters that are filled in, in place of {@link #extra}. */
  long pointersTo(int[] offsets) {
    if (pointers.capacity() < offsets.length * Long.BYTES) {
      pointers =
          ByteBuffer.allocateDirect(offsets.length * Long.BYTES).order(ByteOrder.nativeOrder());
      pointersAddress = Context.addressOf(pointers);
    }
    for (int i = 0; i < offsets.length; i++) {
      pointers.putLong(i * Long.BYTES, address + PARAMETERS + offsets[i]);
    }
    return pointersAddress;
  }

  long config() {
    return address;
  }

  /** Null for a kernel without parameters. */
  long extra() {
    return size == 0 ? 0 : address + EXTRA;
  }
}
