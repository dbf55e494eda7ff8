package dev.jptx.ir.coarsening;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Op;
import dev.jptx.ir.Special;
import dev.jptx.ir.Special.Axis;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Aliasing;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Loops;
import dev.jptx.ir.analysis.Polynomial;
import dev.jptx.ir.analysis.PostDominators;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Divergence analysis for the members of a group: threads that differ only in their global ids
 * along some axes.
 *
 * <p>A branch on ids, such as the test for an image's edge, sends nearly all groups one way. If
 * nothing has been stored yet, a group whose members disagree can restart and run them one by one,
 * so such a branch keeps lockstep. Any other branch on a varying value begins a {@link
 * DivergentRegion}.
 */
final class Lockstep {
  private static final int WIDEST_BORDER = 16;

  /**
   * Code that each member runs by itself.
   *
   * @param blocks from the one that branches, in reverse postorder
   * @param join where they are in lockstep again; null if they return first
   */
  record DivergentRegion(List<BasicBlock> blocks, @Nullable BasicBlock join) {}

  private final ControlFlow flow;
  private final PostDominators joins;
  private final List<Axis> axes;

  /** Along x and along y, the values that change with the id. */
  private final List<Set<Value>> varying = List.of(new HashSet<>(), new HashSet<>());

  /** The varying values that may change irregularly from one id to the next. */
  private final Set<Value> irregular = new HashSet<>();

  private final Set<BasicBlock> afterStore = new HashSet<>();
  private final Map<BasicBlock, DivergentRegion> regions = new HashMap<>();
  private final Set<BasicBlock> diverging = new HashSet<>();
  private final List<BasicBlock> inStep;

  Lockstep(ControlFlow flow, List<Axis> axes) {
    this.axes = axes;
    this.flow = flow;
    this.joins = new PostDominators(flow.blocks(), block -> block.exit().successors());
    for (int known = -1; known < factCount(); ) {
      known = factCount();
      flow.blocks().forEach(this::visit);
    }
    inStep = findInStep();
  }

  /** Null unless the value is the global id along x or y. */
  static @Nullable Axis axisOfId(Value value) {
    return value.aux() instanceof Special special
            && special.axis() != Axis.Z
            && special.kind().isGlobalId()
        ? special.axis()
        : null;
  }

  static boolean isIdAlongX(Value value) {
    return axisOfId(value) == Axis.X;
  }

  private Set<Value> along(Axis axis) {
    return varying.get(axis.index());
  }

  boolean variesAlong(Value value, Axis axis) {
    return along(axis).contains(value);
  }

  boolean varies(Value value) {
    return variesAlong(value, Axis.X) || variesAlong(value, Axis.Y);
  }

  boolean variesOnlyAlong(Value value, Axis axis) {
    return variesAlong(value, axis) && !variesAlong(value, axis == Axis.X ? Axis.Y : Axis.X);
  }

  /** How many different ones the members of a group have. */
  int copies(Value value, Group group) {
    return (variesAlong(value, Axis.X) ? group.x().size() : 1)
        * (variesAlong(value, Axis.Y) ? group.y().size() : 1);
  }

  /** The blocks that they run together, in reverse postorder. */
  List<BasicBlock> inStep() {
    return inStep;
  }

  /**
   * Whether two members may have one id. In lockstep, both load before either stores; in a
   * divergent region, an update would apply twice.
   */
  boolean mayRepeatMembers(Aliasing aliasing) {
    for (DivergentRegion region : regions.values()) {
      List<Value> code =
          region.blocks.stream().skip(1).flatMap(block -> block.body().stream()).toList();
      if (code.stream().anyMatch(value -> value.is(Op.STORE))
          && code.stream().anyMatch(v -> v.is(Op.LOAD) && !aliasing.isReadOnly(v.operand(0)))) {
        return false;
      }
    }
    return true;
  }

  /** The one that begins at the block's exit. */
  @Nullable DivergentRegion divergentRegionAfter(BasicBlock block) {
    return regions.get(block);
  }

  /** The varying values that go into the branches at which they may have to restart. */
  Set<Value> branchInputs() {
    Deque<Value> pending = new ArrayDeque<>();
    for (BasicBlock block : inStep) {
      if (block.exit() instanceof Exit.Branch branch && !regions.containsKey(block)) {
        pending.add(branch.condition());
      }
    }
    Set<Value> found = new LinkedHashSet<>();
    while (!pending.isEmpty()) {
      Value value = pending.pop();
      if (varies(value) && found.add(value)) {
        pending.addAll(value.operands());
      }
    }
    return found;
  }

  /** Of the {@link #branchInputs}: whether it tests for an edge along x other than a row's end. */
  boolean isEdgeTest(Value value) {
    return variesAlong(value, Axis.X)
        && (value.is(Op.EQ) || (value.is(Op.LT) && !isRowEndTest(value)));
  }

  /** As {@code x < w} is, but not {@code x < 1} or {@code x < w - radius}. */
  private static boolean isRowEndTest(Value less) {
    Polynomial bound = Polynomial.of(less.operand(1));
    return isIdAlongX(less.operand(0))
        && (bound.isConstant()
            ? bound.constant() > WIDEST_BORDER
            : bound.terms().size() == 1 && bound.constant() == 0);
  }

  private int factCount() {
    return varying.get(0).size() + varying.get(1).size() + irregular.size() + afterStore.size();
  }

  private void visit(BasicBlock block) {
    for (Value value : block.body()) {
      for (Axis axis : axes) {
        if (axisOfId(value) == axis || containsAny(along(axis), value.operands())) {
          along(axis).add(value);
        }
      }
      if (varies(value) && (!isRegular(value) || containsAny(irregular, value.operands()))) {
        irregular.add(value);
      }
      if (value.is(Op.STORE)) {
        afterStore.add(block);
      }
    }
    if (afterStore.contains(block)) {
      afterStore.addAll(block.exit().successors());
    }
    if (block.exit() instanceof Exit.Jump jump) {
      for (int i = 0; i < jump.arguments().size(); i++) {
        for (Axis axis : axes) {
          if (variesAlong(jump.argument(i), axis)) {
            differ(jump.target().parameters().get(i), axis);
          }
        }
      }
    } else if (block.exit() instanceof Exit.Branch branch
        && varies(branch.condition())
        && (irregular.contains(branch.condition()) || afterStore.contains(block))) {
      diverging.add(block);
      BasicBlock join = joins.meetingPoint(block);
      if (join != null) {
        axes.forEach(axis -> join.parameters().forEach(parameter -> differ(parameter, axis)));
      }
    }
  }

  private void differ(Value parameter, Axis axis) {
    along(axis).add(parameter);
    irregular.add(parameter);
  }

  private static boolean containsAny(Set<Value> set, List<Value> values) {
    return !Collections.disjoint(set, values);
  }

  private static boolean isRegular(Value value) {
    return switch (value.op()) {
      case SPECIAL, ADD, SUB, MUL, NEG, ABS, MIN, MAX, SHL, SHR, USHR, DIV, UDIV -> true;
      case SEXT, ZEXT, TRUNC, SELECT -> true;
      // A column of an image, as opposed to a parity. The launcher can tell how wide it is.
      case REM, UREM -> value.operand(1).is(Op.ARGUMENT);
      default -> value.type() == Type.BOOL;
    };
  }

  private DivergentRegion findDivergentRegion(BasicBlock start) {
    BasicBlock join = joins.meetingPoint(start);
    Set<BasicBlock> reached = new HashSet<>(List.of(start));
    List<BasicBlock> blocks = new ArrayList<>(List.of(start));
    for (int i = 0; i < blocks.size(); i++) {
      for (BasicBlock next : blocks.get(i).exit().successors()) {
        if (next != join && !flow.isBackEdge(blocks.get(i), next) && reached.add(next)) {
          blocks.add(next);
        }
      }
    }
    blocks.sort(Comparator.comparingInt(flow::position));
    return new DivergentRegion(blocks, join);
  }

  private List<BasicBlock> findInStep() {
    Set<BasicBlock> reached = new HashSet<>(List.of(flow.blocks().get(0)));
    List<BasicBlock> blocks = new ArrayList<>();
    for (BasicBlock block : flow.blocks()) {
      if (reached.contains(block)) {
        blocks.add(block);
        DivergentRegion region =
            diverging.contains(block)
                ? regions.computeIfAbsent(block, this::findDivergentRegion)
                : null;
        if (region == null) {
          reached.addAll(block.exit().successors());
        } else if (region.join != null) {
          reached.add(region.join);
        }
      }
    }
    return blocks;
  }

  /** A branch after which neighbours may make different trips of some loop, or null. */
  Exit.@Nullable Branch loopDivergence(Loops loops) {
    for (BasicBlock block : inStep) {
      if (block.exit() instanceof Exit.Branch branch && varies(branch.condition())) {
        Loops.Loop loop = loops.around(block);
        DivergentRegion region = regions.get(block);
        if (!branch.successors().stream().allMatch(next -> loops.around(next) == loop)
            || (region != null && !isWithinATrip(region, loop, loops))) {
          return branch;
        }
      }
    }
    return null;
  }

  private boolean isWithinATrip(DivergentRegion region, Loops.@Nullable Loop loop, Loops loops) {
    return region.blocks.stream()
        .allMatch(
            block ->
                loops.around(block) == loop
                    && block.exit().successors().stream()
                        .allMatch(next -> next == region.join || !flow.isLoopHeader(next)));
  }
}
