package dev.jptx.runtime.device;

import dev.jptx.runtime.driver.Driver;
import dev.jptx.runtime.element.Element;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One allocation, and who is using it. Its callers check bounds.
 *
 * <p>A user first notes its use and then checks that its region is open. Closing first marks the
 * region and then checks for uses. All four steps are volatile, so one side always sees the other.
 */
public abstract class Memory {
  private static final int PIECE = 1 << 16;
  private static final Use[] UNUSED = {};

  public final Element element;
  public final long length;

  /** The Java array that holds every element, if there is one. */
  public @Nullable Object flat;

  /** Whether {@link #flat} is the user's own array, which only a blocking launch can take. */
  public boolean borrowed;

  /** Whether a launch works in the user's own array, where other threads may be at work too. */
  public boolean uncopied;

  /** Whether another library knows its address, and may use it on any stream unseen. */
  public volatile boolean exposed;

  /** The host's copies that are under way. */
  final AtomicInteger borrowers = new AtomicInteger();

  /** Whether the heap has been told to free it. Guarded by the heap's lock. */
  boolean retired;

  private volatile Use[] uses = UNUSED;

  final Hazards.LastWrite lastWrite = new Hazards.LastWrite();

  /** Null while no fault has reached any element. */
  volatile @Nullable Taint taint;

  /** Open while an interrupted launch's Java method runs on, and can still write the memory. */
  public volatile @Nullable CountDownLatch runaway;

  /** The last work of one queue that touches the memory, and each part of it. */
  static final class Use {
    final WorkQueue queue;
    volatile long ticket;

    /** The {@link QueuedWork#sequence} of its last access. */
    long sequence;

    final TicketRanges reads = new TicketRanges();
    final TicketRanges writes = new TicketRanges();

    Use(WorkQueue queue) {
      this.queue = queue;
    }
  }

  protected Memory(Element element, long length) {
    this.element = element;
    this.length = length;
  }

  /** Fills a Java array from the elements that start at {@code index}. */
  public final void read(long index, Object array) {
    read(index, array, 0, Array.getLength(array));
  }

  /** Likewise, for a part of the Java array. */
  public abstract void read(long index, Object array, int from, int count);

  /** Copies a Java array over the elements that start at {@code index}. */
  public final void write(long index, Object array) {
    write(index, array, 0, Array.getLength(array));
  }

  /** Likewise, for a part of the Java array. */
  public abstract void write(long index, Object array, int from, int count);

  /** With {@code reuse}, a pool may keep it. */
  public abstract void free(boolean reuse);

  public long address() {
    throw new UnsupportedOperationException(
        borrowed
            ? "a borrowed array has no address; copy it to the device"
            : "an array on Device.jvm() has no address; use Device.cuda() or Device.simulator()");
  }

  /** The address for a launch that has been ordered, and uses only those elements. */
  public long addressForLaunch(long from, long to, boolean writes) {
    return address();
  }

  /** Refuses memory that an interrupted launch may overwrite at any time. */
  final void requireNoRunaway() {
    CountDownLatch running = runaway;
    if (running != null && running.getCount() > 0) {
      throw new IllegalStateException(
          "an interrupted launch is still in a loop that Java cannot stop, and can write this"
              + " array; close it and allocate another");
    }
  }

  /** As {@link #read}, to the bytes below the buffer's limit. */
  public void readBytes(long index, ByteBuffer target) {
    for (int done = 0, count; (count = nextPiece(target, done)) > 0; done += count) {
      Object piece = element.newArray(count);
      read(index + done, piece);
      element.pack(piece, 0, count, part(target, done, count));
    }
  }

  /** As {@link #write}, from the bytes below the buffer's limit. */
  public void writeBytes(long index, ByteBuffer source) {
    for (int done = 0, count; (count = nextPiece(source, done)) > 0; done += count) {
      Object piece = element.newArray(count);
      element.unpack(part(source, done, count), piece, 0, count);
      write(index + done, piece);
    }
  }

  /** Hands the bytes of so many elements to {@code target}, piece by piece. */
  public void readPieces(long index, long count, Driver.Pieces target) {
    inPieces(
        count,
        (piece, at) -> {
          readBytes(index + at / element.size(), piece);
          target.accept(piece, at);
        });
  }

  /** The reverse of {@link #readPieces}. */
  public void writePieces(long index, long count, Driver.Pieces source) {
    inPieces(
        count,
        (piece, at) -> {
          source.accept(piece, at);
          writeBytes(index + at / element.size(), piece);
        });
  }

  private void inPieces(long count, Driver.Pieces each) {
    ByteBuffer piece = ByteBuffer.allocate((int) Math.min(count, PIECE) * element.size());
    for (long done = 0; done < count; done += PIECE) {
      each.accept(part(piece, 0, (int) Math.min(PIECE, count - done)), done * element.size());
    }
  }

  private int nextPiece(ByteBuffer bytes, int done) {
    return Math.min(PIECE, bytes.limit() / element.size() - done);
  }

  private ByteBuffer part(ByteBuffer bytes, int from, int count) {
    int size = element.size();
    return bytes.slice(from * size, count * size).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Gives {@code count} elements the value that they have in a new array. */
  final void zero(long index, long count) {
    Object zeros = element.zeros((int) Math.min(PIECE, count));
    for (long done = 0; done < count; done += PIECE) {
      write(index + done, zeros, 0, (int) Math.min(PIECE, count - done));
    }
  }

  /**
   * Fills {@code count} elements from any device's memory. If either holds a view's bytes, the
   * elements of the two differ in size.
   */
  public void copyFrom(long index, Memory source, long from, long count) {
    if (source.element.size() != element.size()) {
      writePieces(
          index, count, (piece, at) -> source.readBytes(from + at / source.element.size(), piece));
      return;
    }
    for (long done = 0; done < count; done += PIECE) {
      Object piece = element.newArray((int) Math.min(PIECE, count - done));
      source.read(from + done, piece);
      write(index + done, piece);
    }
  }

  /** The caller holds the queue's lock. */
  final void noteUse(WorkQueue queue, long ticket) {
    for (Use use : uses) {
      if (use.queue == queue) {
        use.ticket = ticket;
        return;
      }
    }
    addUser(queue).ticket = ticket;
  }

  private synchronized Use addUser(WorkQueue queue) {
    Use added = new Use(queue);
    List<Use> current = new ArrayList<>();
    for (Use use : uses) {
      if (!use.queue.isClosed() || !use.queue.hasRetired(use.ticket)) {
        current.add(use);
      }
    }
    current.add(added);
    uses = current.toArray(new Use[0]);
    return added;
  }

  /** One for each queue. The array is never changed. */
  final Use[] uses() {
    return uses;
  }

  /** Waits for the queues whose work touches it, and takes no lock. */
  final void catchUp() {
    for (Use use : uses) {
      if (!use.queue.hasFinished(use.ticket)) {
        use.queue.catchUp();
      }
    }
  }

  final boolean isIdle() {
    for (Use use : uses) {
      if (!use.queue.hasFinished(use.ticket)) {
        return false;
      }
    }
    return borrowers.get() == 0;
  }
}
