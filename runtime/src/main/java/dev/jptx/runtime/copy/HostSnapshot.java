package dev.jptx.runtime.copy;

import dev.jptx.runtime.device.JvmMemory;
import dev.jptx.runtime.device.ParallelCopy;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.element.ChangedRuns;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Copies primitives from the heap and keeps the bytes, to copy back only those that then change. It
 * works in pieces that stay in the cache. Equal pieces in a row are kept once, so a new array costs
 * no memory.
 */
public final class HostSnapshot {
  private static final int PIECE_BYTES = 1 << 16;

  private final JvmMemory origin;
  private final long start;
  private final Region copy;
  private final int size;
  private final ByteBuffer[] pieces;

  /**
   * The copy is of the elements of {@code origin} from {@code start} on, or is a view's of them.
   */
  public HostSnapshot(JvmMemory origin, long start, Region copy) {
    this.origin = origin;
    this.start = start;
    this.copy = copy;
    this.size = origin.element.size();
    pieces = new ByteBuffer[(int) ((copy.bytes() + PIECE_BYTES - 1) / PIECE_BYTES)];
  }

  public void copyIn() {
    ParallelCopy.run(pieces.length, PIECE_BYTES, this::copyIn);
  }

  private void copyIn(int first, int count) {
    ByteBuffer spare = null;
    for (int n = first; n < first + count; n++) {
      int bytes = (int) Math.min(PIECE_BYTES, copy.bytes() - (long) n * PIECE_BYTES);
      ByteBuffer piece = spare == null ? buffer(bytes) : spare.limit(bytes);
      origin.readBytes(start + indexOf(n), piece);
      copy.memory.writeBytes(indexInCopy(n), piece);
      boolean repeats = n > first && piece.equals(pieces[n - 1]);
      pieces[n] = repeats ? pieces[n - 1] : piece;
      spare = repeats ? piece : null;
    }
  }

  public void copyOut() {
    ParallelCopy.run(pieces.length, PIECE_BYTES, this::copyOut);
  }

  private void copyOut(int first, int count) {
    ByteBuffer after = buffer(pieces[first].limit());
    for (int n = first; n < first + count; n++) {
      ByteBuffer before = pieces[n];
      copy.memory.readBytes(indexInCopy(n), after.limit(before.limit()));
      if (!before.equals(after)) {
        ChangedRuns.between(before, after, size, origin.unpacker(after, start + indexOf(n)));
      }
    }
  }

  private long indexOf(int piece) {
    return (long) piece * (PIECE_BYTES / size);
  }

  private long indexInCopy(int piece) {
    return copy.position((long) piece * (PIECE_BYTES / copy.element.size()));
  }

  private static ByteBuffer buffer(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
