package dev.jptx.ir.passes;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Aliasing;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.launch.KernelEntry;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Issues a block's global loads before its first division, root or sine. Those hide a branch to a
 * slow path, and ptxas moves no load across it, so each load would be waited for by itself.
 */
public final class LoadScheduling {
  /** Each holds registers until it is used. */
  private static final int MOST_MOVED = 8;

  private LoadScheduling() {}

  public static void run(KernelEntry entry) {
    for (BasicBlock block : ControlFlow.of(entry.kernel()).blocks()) {
      hoist(block.body(), LoadScheduling::hidesBranch, load -> false, entry.aliasing());
    }
  }

  /**
   * Moves loads before the first obstacle of a block.
   *
   * @param safe the loads that rest on none of the block's checks
   */
  static void hoist(
      List<Value> body, Predicate<Value> obstacle, Predicate<Value> safe, Aliasing aliasing) {
    int start = 0;
    while (start < body.size() && !obstacle.test(body.get(start))) {
      start++;
    }
    List<Value> rest = body.subList(start, body.size());
    Set<Value> early = choose(rest, safe, aliasing);
    List<Value> moved = rest.stream().filter(early::contains).toList();
    rest.removeIf(early::contains);
    body.addAll(start, moved);
  }

  private static boolean hidesBranch(Value value) {
    return value.is(Op.FDIV) || value.is(Op.SQRT) || value.is(Op.OUTLINED);
  }

  /** The loads that can come before all of this code, with the arithmetic of their addresses. */
  private static Set<Value> choose(List<Value> code, Predicate<Value> safe, Aliasing aliasing) {
    Set<Value> stuck = new HashSet<>();
    Set<Value> movable = new HashSet<>();
    Set<Value> early = new HashSet<>();
    List<Value> effects = new ArrayList<>();
    int loads = 0;
    boolean checked = false;
    for (Value value : code) {
      if (value.op().isConvergent() || loads == MOST_MOVED) {
        break;
      }
      checked |= value.is(Op.CHECK);
      boolean load =
          (value.is(Op.LOAD) || value.is(Op.LOAD_VECTOR))
              && value.operand(0).type() == Type.GLOBAL
              && (!checked || safe.test(value))
              && effects.stream().noneMatch(effect -> aliasing.mayOverwrite(effect, value));
      if ((load || value.op().isCheap()) && value.operands().stream().noneMatch(stuck::contains)) {
        movable.add(value);
        if (load) {
          addWithOperands(value, movable, early);
          loads++;
        }
      } else {
        stuck.add(value);
        if (!value.op().isPure()) {
          effects.add(value);
        }
      }
    }
    return early;
  }

  private static void addWithOperands(Value value, Set<Value> movable, Set<Value> early) {
    if (movable.contains(value) && early.add(value)) {
      value.operands().forEach(operand -> addWithOperands(operand, movable, early));
    }
  }
}
