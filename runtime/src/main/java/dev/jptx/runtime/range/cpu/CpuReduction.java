package dev.jptx.runtime.range.cpu;

import dev.jptx.runtime.jvm.JvmLoop;
import dev.jptx.runtime.range.chain.Chain;
import dev.jptx.runtime.range.chain.Feed;
import dev.jptx.runtime.range.chain.Slots;
import dev.jptx.runtime.range.chain.Tallied;
import dev.jptx.runtime.range.chain.Tallies;
import dev.jptx.runtime.range.chain.ValueType;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reduces a chain. Where the grouping shows, it is pairwise, as in {@code TreeReduction}.
 *
 * @param exact whether every grouping gives the same bits
 * @param neutral what may stand for a missing element, unless a fold must count them
 */
public record CpuReduction<T, S>(
    Chain<S> chain,
    ValueType<T, S> type,
    Object operator,
    boolean exact,
    @Nullable T neutral,
    JvmLoop loop) {
  /** The positions of a pairwise leaf, which fits the first cache. */
  private static final int LEAF = 512;

  /** Gives the receiver the combination of all elements, and their number. */
  public void run(Consumer<Tallied<T>> receiver) {
    Tallies<T> tallies = Tallies.ofPresent(type, 2, operator);
    Pieces pieces = new Pieces(loop, chain.source().size());
    if (pieces.count() <= 1) {
      loop.once(() -> receiver.accept(new Piece(tallies, pieces).tree(0, pieces.length())));
      return;
    }
    Tallied<T>[] results = newResults((int) pieces.count());
    pieces.forEach(
        piece ->
            results[piece] = new Piece(tallies, pieces).tree(pieces.start(piece), pieces.length()));
    loop.once(
        () -> {
          for (int step = 1; step < results.length; step *= 2) {
            for (int i = 0; i + step < results.length; i += 2 * step) {
              results[i] = tallies.combine(results[i], results[i + step]);
            }
          }
          receiver.accept(results[0]);
        });
  }

  @SuppressWarnings("unchecked") // An array cannot be made with a type argument.
  private static <T> Tallied<T>[] newResults(int length) {
    return (Tallied<T>[]) new Tallied<?>[length];
  }

  private final class Piece {
    private final Tallies<T> tallies;
    private final int leaf;
    private final Slots<T, S> slots;
    private final Feed<?> feed;
    private final @Nullable SlotLoops pairwise;

    Piece(Tallies<T> tallies, Pieces pieces) {
      this.tallies = tallies;
      leaf = (int) Math.min(pieces.length(), exact ? Pieces.BATCH : LEAF);
      Slots.Role role =
          !exact ? Slots.Role.APPEND : neutral == null ? Slots.Role.FOLD : Slots.Role.ACCUMULATE;
      slots = type.slots(type.newArray(exact ? 0 : leaf), operator, role);
      feed = exact ? slots.fedBy(chain) : slots.fedInPlaceBy(chain, leaf);
      pairwise = exact ? null : SlotLoops.of(slots);
    }

    /** The length is a power of two, and may reach past the end. */
    Tallied<T> tree(long start, long length) {
      long size = chain.source().size();
      if (start >= size || loop.hasFailed()) {
        return tallies.identity();
      }
      if (length > leaf) {
        return tallies.combine(tree(start, length / 2), tree(start + length / 2, length / 2));
      }
      int positions = (int) Math.min(length, size - start);
      return pairwise == null ? fold(start, positions) : leaf(pairwise, start, positions);
    }

    private Tallied<T> fold(long start, int positions) {
      T first = neutral == null ? tallies.blank() : neutral;
      slots.size = neutral == null ? 0 : positions;
      slots.exchangeFolded(first);
      feed.pushAll(start, start + positions);
      return new Tallied<>(slots.size, slots.exchangeFolded(first));
    }

    /** Keeps each element at its position, so that a dropped one leaves the tree as it is. */
    private Tallied<T> leaf(SlotLoops loops, long start, int positions) {
      slots.restart(0);
      if (neutral != null && chain.isFiltered()) {
        slots.fill(0, positions, neutral);
      }
      feed.pushAll(start, start + positions);
      int count = positions - slots.gapCount();
      if (count == 0) {
        return tallies.identity();
      } else if (count == positions || neutral != null) {
        loops.reduce(positions);
      } else {
        loops.reduce(positions, slots.gaps());
      }
      return new Tallied<>(count, slots.get(0));
    }
  }
}
