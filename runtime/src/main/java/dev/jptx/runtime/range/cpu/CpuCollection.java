package dev.jptx.runtime.range.cpu;

import dev.jptx.DeviceArray;
import dev.jptx.runtime.cpu.TileRelay;
import dev.jptx.runtime.device.ApiAccess;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.element.Element;
import dev.jptx.runtime.jvm.JvmLoop;
import dev.jptx.runtime.range.chain.Chain;
import dev.jptx.runtime.range.chain.Feed;
import dev.jptx.runtime.range.chain.Slots;
import dev.jptx.runtime.range.chain.ValueType;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stores a chain's elements, or their scan, in one pass. Each core gathers a segment in a buffer,
 * and stores it once the segments before it have been counted.
 */
public final class CpuCollection<T, S> {
  /** A buffer for the elements of neighbouring positions. */
  interface Segment {
    /** Gives the number of the elements. */
    int gather(long start, int positions);

    /** As in {@link TileRelay.Tile}. */
    default void follow() {}

    /** Gives an array that holds the elements, from {@link #first} on. */
    Object finish();

    default int first() {
      return 0;
    }
  }

  /** Takes so many elements of an array, from the first on, and their place among all. */
  private interface Receiver {
    void accept(Object elements, int first, int count, long at);
  }

  private record Part(Object elements, int at) {}

  private final Chain<S> chain;
  private final ValueType<T, S> type;
  private final @Nullable CpuScan<T, S> scan;
  private final JvmLoop loop;
  private final Pieces segments;

  /** The elements of the segments that have followed. */
  private volatile long total;

  public CpuCollection(
      Chain<S> chain, ValueType<T, S> type, @Nullable CpuScan<T, S> scan, JvmLoop loop) {
    this.chain = chain;
    this.type = type;
    this.scan = scan;
    this.loop = loop;
    int length = (int) Math.min(loop.pieceLength(), Pieces.BATCH);
    segments =
        new Pieces(loop, chain.source().size(), scan == null ? length : scan.segmentLength(length));
  }

  /** Stores those that fit a Java array or a device array, and gives the number of all. */
  public long into(Object target) {
    Region region = target instanceof DeviceArray<?> array ? ApiAccess.api().region(array) : null;
    Object flat = region == null ? target : flat(region);
    long room = region == null ? Array.getLength(target) : region.length;
    int offset = region == null ? 0 : (int) region.offset;
    if (flat != null && scan == null && !chain.isFiltered()) {
      fill(flat, offset);
      return segments.size();
    }
    pass(
        Long.MAX_VALUE,
        (elements, first, count, at) -> {
          int fitting = (int) Math.min(count, Math.max(0, room - at));
          if (flat == null) {
            Slots<T, S> slots = type.slots(elements, null);
            for (int i = 0; i < fitting; i++) {
              type.store((DeviceArray<?>) target, at + i, slots.get(first + i));
            }
          } else if (fitting > 0) {
            System.arraycopy(elements, first, flat, offset + (int) at, fitting);
          }
        });
    return total;
  }

  /** The Java array behind a region, if a store to it needs no conversion and no check. */
  private @Nullable Object flat(Region region) {
    return region.isView() || !type.javaType().isPrimitive() ? null : region.memory.flat;
  }

  /** Needs no buffer, since each element's place is known beforehand. */
  private void fill(Object array, int offset) {
    new Pieces(loop, segments.size())
        .forEachBatch(
            (from, to) -> {
              Slots<T, S> slots = type.slots(array, null);
              slots.size = offset + (int) from;
              slots.fedBy(chain).pushAll(from, to);
            });
  }

  /** For an unknown number. If no array is that long, it stops early and gives an empty one. */
  public Object toArray() {
    List<Part> parts = new ArrayList<>();
    pass(
        Element.LONGEST_ARRAY,
        (elements, first, count, at) -> {
          Object copy = type.newArray(count);
          System.arraycopy(elements, first, copy, 0, count);
          synchronized (parts) {
            parts.add(new Part(copy, (int) at));
          }
        });
    if (total > Element.LONGEST_ARRAY || loop.hasFailed()) {
      return type.newArray(0);
    } else if (parts.size() == 1) {
      return parts.get(0).elements;
    }
    Object all = type.newArray((int) total);
    loop.run(
        parts.size(),
        number -> {
          Part part = parts.get((int) number);
          System.arraycopy(part.elements, 0, all, part.at, Array.getLength(part.elements));
          return true;
        });
    return all;
  }

  /** The elements that {@link #toArray} has met. */
  public long count() {
    return total;
  }

  private void pass(long most, Receiver receiver) {
    TileRelay relay = new TileRelay(() -> new Placed(receiver), loop::hasFailed);
    loop.run(
        segments.count(),
        number -> {
          relay.run(number);
          return total <= most;
        });
  }

  /** A segment, and its place among all elements. */
  private final class Placed implements TileRelay.Tile {
    private final Receiver receiver;
    private final Segment segment;
    private int count;
    private long at;

    Placed(Receiver receiver) {
      this.receiver = receiver;
      int room = (int) segments.end(0);
      segment = scan == null ? new Plain(room) : scan.segment(room);
    }

    @Override
    public void start(long number) {
      long start = segments.start(number);
      count = segment.gather(start, (int) (segments.end(number) - start));
    }

    @Override
    public void follow() {
      segment.follow();
      at = total;
      total = at + count;
    }

    @Override
    public void finish() {
      if (count > 0) {
        receiver.accept(segment.finish(), segment.first(), count, at);
      }
    }
  }

  private final class Plain implements Segment {
    private final Object elements;
    private final Slots<T, S> slots;
    private final Feed<?> feed;

    Plain(int room) {
      elements = type.newArray(room);
      slots = type.slots(elements, null);
      feed = slots.fedBy(chain);
    }

    @Override
    public int gather(long start, int positions) {
      slots.size = 0;
      feed.pushAll(start, start + positions);
      return slots.size;
    }

    @Override
    public Object finish() {
      return elements;
    }
  }
}
