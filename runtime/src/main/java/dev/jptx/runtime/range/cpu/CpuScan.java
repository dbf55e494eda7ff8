package dev.jptx.runtime.range.cpu;

import dev.jptx.runtime.collective.SinglePassScan;
import dev.jptx.runtime.cpu.TileScan;
import dev.jptx.runtime.jvm.JvmLoop;
import dev.jptx.runtime.range.chain.Chain;
import dev.jptx.runtime.range.chain.Slots;
import dev.jptx.runtime.range.chain.ValueType;

/**
 * Scans the segments of a chain. Where the grouping shows, a segment is a tile of {@code kernel},
 * and is grouped as that groups it.
 */
public record CpuScan<T, S>(
    Chain<S> chain, ValueType<T, S> type, T identity, Object operator, SinglePassScan<?> kernel) {

  int segmentLength(long pieceLength) {
    return type.isExact() ? (int) Math.min(pieceLength, Pieces.BATCH) : kernel.tileLength();
  }

  CpuCollection.Segment<T> segment(long start, int positions) {
    return type.isExact() ? new Sequential(start, positions) : new Tile(start, positions);
  }

  /** For an exact type and no filter. It needs no memory but a new array for the results. */
  public void fill(Object results, JvmLoop loop) {
    Pieces pieces = new Pieces(loop, chain.source().size());
    pieces.forEach(
        piece -> {
          Slots<T, S> own = scanning(results);
          own.size = (int) pieces.start(piece);
          pieces.forEachBatch(piece, own.fedBy(chain)::pushAll);
        });
    if (pieces.count() <= 1) {
      return;
    }
    Slots<T, S> slots = scanning(results);
    loop.once(
        () -> {
          for (int piece = 1; piece < pieces.count(); piece++) {
            int last = (int) pieces.end(piece) - 1;
            slots.combine(last, (int) pieces.start(piece) - 1, last);
          }
        });
    pieces.forEach(
        piece -> {
          int start = (int) pieces.start(piece);
          if (piece > 0) {
            SlotLoops.of(slots).prepend(start - 1, start, (int) pieces.end(piece) - 1);
          }
        });
  }

  private Slots<T, S> scanning(Object array) {
    Slots<T, S> slots = type.slots(array, operator, Slots.Role.SCAN);
    slots.exchangeFolded(identity);
    return slots;
  }

  /** Its last slot is for what comes before it. */
  private final class Sequential implements CpuCollection.Segment<T> {
    private final Object elements;
    private final Slots<T, S> slots;
    private final int before;

    Sequential(long start, int positions) {
      before = positions;
      elements = type.newArray(positions + 1);
      slots = scanning(elements);
      slots.fedBy(chain).pushAll(start, start + positions);
    }

    @Override
    public int count() {
      return slots.size;
    }

    @Override
    public T follow(T earlier) {
      slots.set(before, earlier);
      return slots.size == 0 ? earlier : type.apply(operator, earlier, slots.get(slots.size - 1));
    }

    @Override
    public Object finish() {
      SlotLoops.of(slots).prepend(before, 0, slots.size);
      return elements;
    }
  }

  /** An element that a filter drops counts as the identity. */
  private final class Tile implements CpuCollection.Segment<T> {
    private final Object elements;
    private final Slots<T, S> slots;
    private final TileScan scan;
    private final int positions;

    Tile(long start, int positions) {
      this.positions = positions;
      int end = TileScan.ELEMENTS + positions;
      elements = type.newArray(TileScan.slots(kernel, positions));
      slots = type.slots(elements, operator);
      slots.fill(TileScan.IDENTITY, chain.isFiltered() ? end : TileScan.ELEMENTS, identity);
      slots.size = TileScan.ELEMENTS;
      slots.fedInPlaceBy(chain, end).pushAll(start, start + positions);
      scan = TileScan.of(kernel, slots);
      scan.reduce(positions);
    }

    @Override
    public int count() {
      return positions - slots.gapCount();
    }

    @Override
    public int first() {
      return TileScan.ELEMENTS;
    }

    @Override
    public T follow(T earlier) {
      slots.set(TileScan.BEFORE, earlier);
      return type.apply(operator, earlier, slots.get(TileScan.TOTAL));
    }

    @Override
    public Object finish() {
      scan.finish(false);
      if (slots.gapCount() > 0) {
        SlotLoops.of(slots).compact(TileScan.ELEMENTS, positions, slots.gaps());
      }
      return elements;
    }
  }
}
