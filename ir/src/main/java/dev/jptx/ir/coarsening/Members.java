package dev.jptx.ir.coarsening;

import dev.jptx.ir.Builder;
import dev.jptx.ir.Op;
import dev.jptx.ir.Special;
import dev.jptx.ir.Special.Axis;
import dev.jptx.ir.Value;
import dev.jptx.ir.launch.EntryGeometry;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * The code that finds a thread's ids along one axis.
 *
 * @param ids those of the group. The first was launched, but the last ones may not have been
 * @param end above those that were launched
 * @param complete whether all were
 */
record Members(List<Value> ids, Value step, Value end, Value complete) {
  /** With ids a block apart, a launch has at most so many threads along x. */
  static final int MOST_THREADS_APART = 1 << 30;

  /** The masks change nothing. They tell the prover that no id wraps. */
  static Members emit(Builder out, Group group, Axis axis, Consumer<Value> returnUnless) {
    int size = group.along(axis).size();
    boolean adjacent = group.along(axis).adjacent();
    Value thread = out.special(Special.Kind.GLOBAL_ID, axis);
    Value step = adjacent ? out.i32(1) : out.special(Special.Kind.BLOCK_DIM, axis);
    if (adjacent && axis == Axis.X) { // Such a launch has only whole groups.
      returnUnless.accept(out.emit(Op.LT, thread, groupsAlongX(out, size)));
      Value first = out.emit(Op.MUL, thread, size);
      return new Members(
          ids(out, first, step, size), step, nth(out, first, step, size), out.truth(true));
    }
    Value first = adjacent ? out.emit(Op.MUL, thread, size) : firstApart(out, axis, step, size);
    Value all;
    if (group.isProduct() || adjacent) {
      all = EntryGeometry.launchedThreads(out, axis);
      returnUnless.accept(out.emit(Op.LT, first, all));
    } else {
      all = out.emit(Op.MUL, groupsAlongX(out, size), size);
    }
    List<Value> ids = ids(out, first, step, size);
    Value end = out.emit(Op.MIN, nth(out, first, step, size), all);
    return new Members(ids, step, end, out.emit(Op.LT, ids.get(size - 1), all));
  }

  private static Value firstApart(Builder out, Axis axis, Value step, int size) {
    Value start =
        out.emit(Op.MUL, out.special(Special.Kind.BLOCK_IDX, axis), out.emit(Op.MUL, step, size));
    Value first = out.emit(Op.ADD, start, out.special(Special.Kind.THREAD_IDX, axis));
    return out.emit(Op.AND, first, MOST_THREADS_APART - 1);
  }

  private static Value groupsAlongX(Builder out, int size) {
    Value groups = out.emit(Op.ARGUMENT, EntryGeometry.GROUPS.parts().get(0));
    return out.emit(Op.AND, groups, Integer.MAX_VALUE / size);
  }

  private static List<Value> ids(Builder out, Value first, Value step, int size) {
    List<Value> ids = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      ids.add(nth(out, first, step, i));
    }
    return ids;
  }

  private static Value nth(Builder out, Value first, Value step, int n) {
    return out.emit(Op.ADD, first, out.emit(Op.MUL, step, n));
  }
}
