package dev.jptx.ir.coarsening;

import dev.jptx.ir.Special.Axis;
import dev.jptx.ir.launch.EntryGeometry;
import java.util.List;

/**
 * The ids whose work one thread does: every pair of one along x and one along y.
 *
 * @param block the entry's own, or empty if it keeps the user's
 */
record Group(Span x, Span y, List<Integer> block) {
  /** The ids along one axis. */
  record Span(int size, Spacing spacing) {
    static final Span ONE = new Span(1, Spacing.APART);

    boolean adjacent() {
      return spacing == Spacing.ADJACENT;
    }

    boolean padded() {
      return spacing == Spacing.APART_AND_PADDED;
    }
  }

  enum Spacing {
    /** They follow one another, so that their accesses can merge or coincide. */
    ADJACENT,
    /** They are a block apart, and each warp touches memory just as it would have. */
    APART,
    /**
     * Likewise, and a member with nothing to do repeats another's work. A group at the edge of the
     * data then stays in lockstep, which matters where the work is a long loop.
     */
    APART_AND_PADDED
  }

  static Group alongX(Span x) {
    return new Group(x, Span.ONE, List.of());
  }

  Span along(Axis axis) {
    return axis == Axis.X ? x : y;
  }

  /** Whether it is a tile for loops, in a block of its own. Its members never part. */
  boolean isProduct() {
    return !block.isEmpty();
  }

  int size() {
    return x.size * y.size;
  }

  EntryGeometry geometry() {
    return new EntryGeometry(x.size, y.size, block);
  }
}
