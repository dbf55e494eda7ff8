package dev.jptx.runtime.range.cpu;

import dev.jptx.runtime.collective.SinglePassScan;
import dev.jptx.runtime.cpu.TileScan;
import dev.jptx.runtime.range.chain.Chain;
import dev.jptx.runtime.range.chain.Feed;
import dev.jptx.runtime.range.chain.Slots;
import dev.jptx.runtime.range.chain.ValueType;

/**
 * One run of a scan over the segments of a chain. Where the grouping shows, a segment is a tile of
 * the kernel, and is grouped as that groups it.
 */
public final class CpuScan<T, S> {
  private final Chain<S> chain;
  private final ValueType<T, S> type;
  private final T identity;
  private final Object operator;
  private final SinglePassScan<?> kernel;

  /** The combination of the segments that have followed. */
  private T before;

  public CpuScan(
      Chain<S> chain, ValueType<T, S> type, T identity, Object operator, SinglePassScan<?> kernel) {
    this.chain = chain;
    this.type = type;
    this.identity = identity;
    this.operator = operator;
    this.kernel = kernel;
    before = identity;
  }

  int segmentLength(int preferred) {
    return type.isExact() ? preferred : kernel.tileLength();
  }

  CpuCollection.Segment segment(int room) {
    return type.isExact() ? new Sequential(room) : new Tile(room);
  }

  /** Its last slot is for what comes before it. */
  private final class Sequential implements CpuCollection.Segment {
    private final Object elements;
    private final Slots<T, S> slots;
    private final Feed<?> feed;
    private final int last;
    private boolean isFirst;

    Sequential(int room) {
      last = room;
      elements = type.newArray(room + 1);
      slots = type.slots(elements, operator, Slots.Role.SCAN);
      feed = slots.fedBy(chain);
    }

    @Override
    public int gather(long start, int positions) {
      isFirst = start == 0;
      slots.size = 0;
      slots.exchangeFolded(identity);
      feed.pushAll(start, start + positions);
      return slots.size;
    }

    @Override
    public void follow() {
      slots.set(last, before);
      before = type.apply(operator, before, slots.exchangeFolded(identity));
    }

    @Override
    public Object finish() {
      if (!isFirst) {
        ((Slots.Exact) slots).prepend(last, slots.size);
      }
      return elements;
    }
  }

  /** An element that a filter drops counts as the identity. */
  private final class Tile implements CpuCollection.Segment {
    private final Object elements;
    private final Slots<T, S> slots;
    private final Feed<?> feed;
    private final TileScan scan;

    Tile(int room) {
      elements = type.newArray(TileScan.slots(kernel, room));
      slots = type.slots(elements, operator);
      feed = slots.fedInPlaceBy(chain, TileScan.ELEMENTS + room);
      scan = TileScan.of(kernel, slots);
    }

    @Override
    public int gather(long start, int positions) {
      slots.fill(
          TileScan.IDENTITY, TileScan.ELEMENTS + (chain.isFiltered() ? positions : 0), identity);
      slots.restart(TileScan.ELEMENTS);
      feed.pushAll(start, start + positions);
      scan.reduce(positions);
      return positions - slots.gapCount();
    }

    @Override
    public int first() {
      return TileScan.ELEMENTS;
    }

    @Override
    public void follow() {
      slots.set(TileScan.BEFORE, before);
      before = type.apply(operator, before, slots.get(TileScan.TOTAL));
    }

    @Override
    public Object finish() {
      scan.finish(false);
      if (slots.gapCount() > 0) {
        SlotLoops.of(slots).compact(TileScan.ELEMENTS, slots.size, slots.gaps());
      }
      return elements;
    }
  }
}
