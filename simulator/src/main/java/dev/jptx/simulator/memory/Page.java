package dev.jptx.simulator.memory;

import dev.jptx.simulator.syntax.Space;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A stretch of memory: a part of an allocation, or a whole shared, local or parameter variable. */
public final class Page {
  /** The {@link #remoteRank} of all memory but another block's. */
  public static final int OWN = -1;

  public final Space space;
  public final long start;
  public final ByteBuffer bytes;

  /** For local memory, which of the bytes hold a set value. */
  public final @Nullable BitSet written;

  /** The rank in the cluster of the block whose shared memory this is a view of. */
  public final int remoteRank;

  public Page(Space space, long start, ByteBuffer bytes) {
    this(space, start, bytes, OWN);
  }

  public Page(Space space, long start, ByteBuffer bytes, int remoteRank) {
    this.remoteRank = remoteRank;
    this.space = space;
    this.start = start;
    this.bytes = bytes;
    this.written = space == Space.LOCAL ? new BitSet() : null;
  }

  public static ByteBuffer zeros(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Where an address lies in the page. Cutting it to 32 bits drops a generic address's window. */
  public int offset(long address) {
    return (int) (address - start);
  }

  @SuppressWarnings("ByteBufferBackingArray") // A page that is written owns its whole array.
  public byte[] array() {
    return bytes.array();
  }

  public static long get(ByteBuffer bytes, int offset, int size) {
    if (size == 4) return bytes.getInt(offset) & 0xffff_ffffL;
    if (size == 8) return bytes.getLong(offset);
    return size == 2 ? bytes.getChar(offset) : bytes.get(offset) & 0xff;
  }

  public static void put(ByteBuffer bytes, int offset, int size, long value) {
    if (size == 4) {
      bytes.putInt(offset, (int) value);
    } else if (size == 8) {
      bytes.putLong(offset, value);
    } else if (size == 2) {
      bytes.putShort(offset, (short) value);
    } else {
      bytes.put(offset, (byte) value);
    }
  }
}
