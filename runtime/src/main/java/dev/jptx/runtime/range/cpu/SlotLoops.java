package dev.jptx.runtime.range.cpu;

import dev.jptx.runtime.range.chain.Slots;
import dev.jptx.runtime.reflect.Specializer;

/** Loops over slots, with the operator inlined. */
interface SlotLoops {
  static SlotLoops of(Slots<?, ?> slots) {
    return (SlotLoops) Specializer.create(Code.class, slots.getClass(), "", slots);
  }

  /** Leaves the pairwise combination of the first so many in slot 0. */
  void reduce(int count);

  /** Likewise, where a gap stands for nothing. It uses up {@code gaps}. */
  void reduce(int count, boolean[] gaps);

  /** Closes the gaps among the slots from one up to another. */
  void compact(int from, int to, boolean[] gaps);

  /** What is copied. */
  final class Code implements SlotLoops {
    private final Slots<?, ?> slots;

    Code(Slots<?, ?> slots) {
      this.slots = slots;
    }

    @Override
    public void reduce(int count) {
      int left = count;
      for (; left >= 8 && left % 8 == 0; left /= 8) {
        for (int i = 0; i < left / 8; i++) {
          ((Slots.Pairwise) slots).combineEight(i, 8 * i);
        }
      }
      for (; left > 1; left -= left / 2) {
        for (int i = 0; i < left / 2; i++) {
          slots.combine(i, 2 * i, 2 * i + 1);
        }
        if (left % 2 == 1) {
          slots.move(left / 2, left - 1);
        }
      }
    }

    @Override
    public void reduce(int count, boolean[] gaps) {
      for (int step = 1; step < count; step *= 2) {
        for (int i = 0; i + step < count; i += 2 * step) {
          if (!gaps[i + step] && !gaps[i]) {
            slots.combine(i, i, i + step);
          } else if (!gaps[i + step]) {
            slots.move(i, i + step);
            gaps[i] = false;
          }
        }
      }
    }

    @Override
    public void compact(int from, int to, boolean[] gaps) {
      for (int i = from, next = from; i < to; i++) {
        slots.move(next, i);
        next += gaps[i] ? 0 : 1;
      }
    }
  }
}
