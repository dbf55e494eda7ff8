package dev.jptx.runtime.range.cpu;

import dev.jptx.DeviceArray;
import dev.jptx.runtime.device.ApiAccess;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.element.Struct;
import dev.jptx.runtime.jvm.JvmLoop;
import dev.jptx.runtime.range.chain.Chain;
import dev.jptx.runtime.range.chain.Feed;
import dev.jptx.runtime.range.chain.Slots;
import dev.jptx.runtime.range.chain.ValueType;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A chain's elements, gathered in segments by all cores, and then stored in their places. A scan
 * finishes each segment in between, when it knows what came before.
 */
public final class CpuCollection<T> {
  /** Neighbouring elements. */
  interface Segment<T> {
    int count();

    /** Gives an array that holds the elements, from {@link #first} on. */
    Object finish();

    default int first() {
      return 0;
    }

    /** Takes the combination of the earlier segments, and returns it combined with this one. */
    default T follow(T before) {
      return before;
    }
  }

  private record Plain<T>(int count, Object finish) implements Segment<T> {}

  private final Pieces pieces;
  private final List<List<Segment<T>>> segments = new ArrayList<>();

  private CpuCollection(Pieces pieces) {
    this.pieces = pieces;
    for (int piece = 0; piece < pieces.count(); piece++) {
      segments.add(new ArrayList<>());
    }
  }

  public static <T, S> CpuCollection<T> of(Chain<S> chain, ValueType<T, S> type, JvmLoop loop) {
    Pieces pieces = new Pieces(loop, chain.source().size());
    CpuCollection<T> all = new CpuCollection<>(pieces);
    pieces.forEach(
        piece -> {
          int room = (int) Math.min(pieces.length(), Pieces.BATCH);
          Object buffer = type.newArray(room);
          Slots<T, S> slots = type.slots(buffer, null);
          Feed<?> feed = slots.fedBy(chain);
          pieces.forEachBatch(
              piece,
              (from, to) -> {
                slots.size = 0;
                feed.pushAll(from, to);
                if (slots.size > 0) {
                  Object kept = buffer;
                  if (to < pieces.end(piece) || slots.size < room / 2) {
                    kept = type.newArray(slots.size);
                    System.arraycopy(buffer, 0, kept, 0, slots.size);
                  }
                  all.segments.get(piece).add(new Plain<>(slots.size, kept));
                }
              });
        });
    return all;
  }

  public static <T, S> CpuCollection<T> ofScan(CpuScan<T, S> scan, JvmLoop loop) {
    long size = scan.chain().source().size();
    int tile = scan.segmentLength(loop.pieceLength());
    Pieces pieces = new Pieces(loop, size, Math.max(tile, loop.pieceLength()));
    CpuCollection<T> all = new CpuCollection<>(pieces);
    pieces.forEach(
        piece -> {
          long end = pieces.end(piece);
          for (long at = pieces.start(piece); at < end && !loop.hasFailed(); at += tile) {
            all.segments.get(piece).add(scan.segment(at, (int) Math.min(tile, end - at)));
          }
        });
    loop.once(
        () -> {
          T before = scan.identity();
          for (List<Segment<T>> ofPiece : all.segments) {
            for (Segment<T> segment : ofPiece) {
              before = segment.follow(before);
            }
          }
        });
    return all;
  }

  public long count() {
    return countBefore(segments.size());
  }

  private long countBefore(int piece) {
    long count = 0;
    for (List<Segment<T>> ofPiece : segments.subList(0, piece)) {
      for (Segment<T> segment : ofPiece) {
        count += segment.count();
      }
    }
    return count;
  }

  /** Stores them at the start of a Java array or a device array that has room. */
  public void store(Object target) {
    pieces.forEach(
        piece -> {
          long at = countBefore(piece);
          for (Segment<T> segment : segments.get(piece)) {
            write(segment.finish(), segment.first(), segment.count(), target, at);
            at += segment.count();
          }
        });
  }

  /** Stores the elements of a chain without filters, whose places are known beforehand. */
  public static <T, S> void fill(
      Chain<S> chain, ValueType<T, S> type, JvmLoop loop, Object target) {
    new Pieces(loop, chain.source().size())
        .forEachBatch(
            (from, to) -> {
              boolean direct = !(target instanceof DeviceArray);
              Object array = direct ? target : type.newArray((int) (to - from));
              Slots<T, S> slots = type.slots(array, null);
              slots.size = direct ? (int) from : 0;
              slots.fedBy(chain).pushAll(from, to);
              if (!direct) {
                write(array, target, from);
              }
            });
  }

  /** Stores a Java array's elements in a Java array, or in a device array that a launch holds. */
  public static void write(Object elements, Object target, long at) {
    write(elements, 0, Array.getLength(elements), target, at);
  }

  private static void write(Object elements, int first, int count, Object target, long at) {
    if (target instanceof DeviceArray<?> array) {
      Region region = ApiAccess.api().region(array);
      if (region.memory.element instanceof Struct struct
          && struct.firstNullPath(Arrays.copyOfRange((Object[]) elements, first, first + count))
              != null) {
        throw new NullPointerException("a record that holds a null cannot be stored");
      }
      region.writeDirectly(at, elements, first, count);
    } else {
      System.arraycopy(elements, first, target, (int) at, count);
    }
  }
}
