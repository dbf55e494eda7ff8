package dev.jptx.runtime.compiled;

import dev.jptx.Int128;
import dev.jptx.runtime.element.Primitive;
import dev.jptx.runtime.metadata.Metadata;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A kernel's parameters as the device reads them. Each value is cut to its low bytes. */
public final class ParameterBuffer {
  /** Its limit is the size. */
  public ByteBuffer bytes = ByteBuffer.allocate(0);

  public ParameterBuffer resize(int size) {
    if (bytes.capacity() < size) {
      bytes = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    }
    bytes.limit(size);
    return this;
  }

  void put(Metadata.Parameter array, long address, long length) {
    put(array.offset(), Long.BYTES, address);
    put(array.lengthOffset(), array.lengthSize(), length);
  }

  public void put(int offset, int size, long value) {
    Primitive.putBits(bytes, offset, size, value);
  }

  public void put(int offset, int size, Int128 value) {
    put(offset, Math.min(size, Long.BYTES), value.low());
    put(offset + Long.BYTES, Math.max(0, size - Long.BYTES), value.high());
  }
}
