package dev.jptx;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Where the first failing thread leaves its fault, as {@code docs/formats.md} specifies. */
final class StatusBlock {
  private static final int SIZE = 1024;
  private static final int TAG = 0;
  private static final int FAULT = 16;
  private static final int THREAD = 20;
  private static final int BLOCK = 32;
  private static final int VALUES = 48;

  final Region region;
  private final ByteBuffer copy = ByteBuffer.allocate(SIZE).order(ByteOrder.LITTLE_ENDIAN);

  StatusBlock(Backend backend) {
    region = backend.allocate(Primitive.BYTE, SIZE);
  }

  /** Hands the fault, if there is one, to the queue. No kernel may be running. */
  void drain(List<Reporter> kernels, WorkQueue queue) {
    region.memory.read(0, copy.array());
    if (copy.getInt(TAG) != 0) {
      Reporter kernel = Reporter.tagged(copy.getChar(TAG), kernels);
      queue.defer(kernel.fault(copy.getInt(FAULT), position(BLOCK), position(THREAD), this::value));
      // Only now, so that a thread that finds the block clear finds the fault.
      region.memory.write(0, new byte[SIZE]);
    }
  }

  private long value(int number) {
    return copy.getLong(VALUES + Long.BYTES * number);
  }

  private Dim3 position(int at) {
    return new Dim3(copy.getInt(at), copy.getInt(at + 4), copy.getInt(at + 8));
  }
}
