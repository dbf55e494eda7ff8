package dev.jptx.simulator.sanitizer;

import dev.jptx.simulator.steps.Lanes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An immutable vector clock: for some threads, warps and blocks, a time before which all their
 * accesses are known to have happened. It is a Patricia tree (Okasaki and Gill, "Fast Mergeable
 * Integer Maps"), so the clocks along a chain of blocks share their nodes, and a join costs only as
 * much as its operands differ.
 */
@SuppressWarnings("ReferenceEquality") // Sharing is the point.
final class VectorClock {
  static final VectorClock NOTHING = new VectorClock(-1, 0);

  /** Stands in for a clock that was too large to keep. It can hide a race, but not invent one. */
  static final VectorClock EVERYTHING = new VectorClock(-1, 0);

  private static final int MAX_ENTRIES = 1 << 19;

  /** A leaf's key, or what the keys of a branch have in common above its bit. */
  private final long prefix;

  /** The bit that tells the children apart; 0 in a leaf. */
  private final long bit;

  /** A leaf's time, or the latest in a branch, so that most searches end at the root. */
  private final long time;

  private final int entries;
  private final @Nullable VectorClock low;
  private final @Nullable VectorClock high;

  private VectorClock(long key, long time) {
    this.prefix = key;
    this.bit = 0;
    this.time = time;
    this.entries = 1;
    this.low = null;
    this.high = null;
  }

  private VectorClock(long bit, VectorClock low, VectorClock high) {
    this.prefix = low.prefix & -(bit << 1);
    this.bit = bit;
    this.time = Math.max(low.time, high.time);
    this.entries = low.entries + high.entries;
    this.low = low;
    this.high = high;
  }

  /** Whether the key has a time that is later than {@code then}. */
  boolean isAfter(long key, long then) {
    VectorClock node = this;
    while (node.time > then) {
      if (node.bit == 0) return node.prefix == key;
      node = node.child(key);
    }
    return this == EVERYTHING;
  }

  VectorClock with(long key, long time) {
    return join(new VectorClock(key, time));
  }

  VectorClock join(VectorClock other) {
    if (other == NOTHING || this == EVERYTHING) return this;
    if (this == NOTHING || other == EVERYTHING) return other;
    VectorClock joined = merge(this, other);
    return joined.entries > MAX_ENTRIES ? EVERYTHING : joined;
  }

  static VectorClock joinOf(VectorClock[] clocks, Lanes lanes) {
    VectorClock all = NOTHING;
    int[] runs = lanes.runs();
    for (int r = 0; r < runs.length; r += 2) {
      for (int lane = runs[r]; lane < runs[r + 1]; lane++) {
        if (lane == runs[r] || !clocks[lane].equals(clocks[lane - 1])) all = all.join(clocks[lane]);
      }
    }
    return all;
  }

  static void joinInto(VectorClock[] clocks, Lanes lanes, VectorClock more) {
    VectorClock before = NOTHING;
    VectorClock after = more;
    for (int lane = lanes.first(); lane >= 0; lane = lanes.after(lane)) {
      if (!clocks[lane].equals(before)) {
        before = clocks[lane];
        after = more.join(before);
      }
      clocks[lane] = after;
    }
  }

  /** The entries whose keys are below {@code limit}, a power of two, with {@code tag} added. */
  VectorClock tagged(long limit, long tag) {
    if (this == NOTHING || this == EVERYTHING) return this;
    if (prefix >= limit) return NOTHING;
    if (bit >= limit) return child(0).tagged(limit, tag);
    return bit == 0
        ? new VectorClock(prefix | tag, time)
        : new VectorClock(bit, child(0).tagged(limit, tag), child(-1).tagged(limit, tag));
  }

  private static VectorClock merge(VectorClock a, VectorClock b) {
    if (a == b) return a;
    if (a.bit < b.bit) return merge(b, a);
    long parting = Long.highestOneBit(a.prefix ^ b.prefix);
    if (parting > a.bit)
      return a.prefix < b.prefix ? new VectorClock(parting, a, b) : new VectorClock(parting, b, a);
    if (a.bit == 0) return a.time >= b.time ? a : b;
    VectorClock low = a.child(0);
    VectorClock high = a.child(-1);
    if (a.bit == b.bit) {
      low = merge(low, b.child(0));
      high = merge(high, b.child(-1));
      if (low == b.low && high == b.high) return b;
    } else if ((b.prefix & a.bit) == 0) {
      low = merge(low, b);
    } else {
      high = merge(high, b);
    }
    return low == a.low && high == a.high ? a : new VectorClock(a.bit, low, high);
  }

  private VectorClock child(long key) {
    return Objects.requireNonNull((key & bit) == 0 ? low : high);
  }
}
