package dev.jptx.runtime.range.chain;

import dev.jptx.runtime.cpu.Combinable;
import dev.jptx.runtime.reflect.Specializer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An array of elements and an operator on them, with which the CPU's loops need no boxes. Each
 * subclass is also the sink of its type, and a template of the {@link Specializer}.
 *
 * @param <T> the box of an element
 * @param <S> the sink of an element
 */
public abstract class Slots<T, S> implements Combinable {
  /** What it does with the elements that it takes. */
  public enum Role {
    /** Stores each in the next slot. */
    APPEND,
    /** Combines them from left to right, and counts them. */
    FOLD,
    /** As {@link #FOLD}, but it goes on from the present value, and does not count. */
    ACCUMULATE,
    /** Accumulates, and appends each result. Only for the types that are exact. */
    SCAN
  }

  /** The slots of a type that may round. */
  public interface Pairwise {
    /** Combines eight neighbours pairwise, and stores none of the partial results. */
    void combineEight(int target, int first);
  }

  /** The slots of a type that may be exact. */
  public interface Exact {
    /** Combines the value of a later slot with each of the first so many. */
    void prepend(int slot, int count);
  }

  /** Where it appends next, or how many it has folded. */
  public int size;

  private boolean[] gaps = {};
  private int gapCount;

  @SuppressWarnings("unchecked") // The template's class has said so.
  static <T, S> Slots<T, S> of(
      Class<?> template, Object array, @Nullable Object operator, Role role) {
    Class<?> callee = operator == null ? template : operator.getClass();
    return (Slots<T, S>) Specializer.create(template, callee, role, array, operator, role);
  }

  /** Connects a chain to this. */
  @SuppressWarnings("unchecked") // As the class's comment says.
  public final Feed<?> fedBy(Chain<S> chain) {
    return chain.openOnCpu((S) this, null);
  }

  /** Likewise, but an element that a filter drops leaves its slot as it is, as a gap. */
  @SuppressWarnings("unchecked")
  public final Feed<?> fedInPlaceBy(Chain<S> chain, int slots) {
    gaps = new boolean[chain.isFiltered() ? slots : 0];
    return chain.openOnCpu((S) this, this);
  }

  final void skip() {
    gaps[size++] = true;
    gapCount++;
  }

  /** Forgets the gaps, and appends from that slot on. */
  public final void restart(int slot) {
    size = slot;
    gapCount = 0;
    Arrays.fill(gaps, false);
  }

  /** By slot. */
  public final boolean[] gaps() {
    return gaps;
  }

  public final int gapCount() {
    return gapCount;
  }

  /** Gives what it has folded so far, and goes on from {@code next}. */
  public abstract T exchangeFolded(T next);

  public abstract T get(int slot);

  /** Sets the slots from one up to another. */
  public abstract void fill(int from, int to, T value);

  public final void set(int slot, T value) {
    fill(slot, slot + 1, value);
  }
}
