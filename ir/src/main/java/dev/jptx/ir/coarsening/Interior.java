package dev.jptx.ir.coarsening;

import dev.jptx.ir.Aux;
import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Copier;
import dev.jptx.ir.Exit;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Special;
import dev.jptx.ir.Special.Axis;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Polynomial;
import dev.jptx.ir.passes.ControlFlowSimplification;
import dev.jptx.ir.passes.DeadCodeElimination;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A kernel as it runs away from the edges of its data. There, a clamp such as {@code min(x + 1, w -
 * 1)} or {@code x == 0 ? 0 : x - 1}, or a wrap such as {@code (x + 1) % w}, changes nothing, so an
 * index has a stride along the axis. And a guard such as {@code if (x + 1 < w)} skips no load.
 */
final class Interior {
  private static final int DEEPEST = 4;

  private final IrKernel whole;
  private final Axis axis;
  private final LeadingGuards guards;
  private final Set<EdgeTest> tests = new LinkedHashSet<>();

  /** What each clamp and each guard gives in the interior. */
  private final Map<Value, Value> usual = new HashMap<>();

  /** The remainders, such as {@code (x - 1 + w) % w}, that give that operand less their divisor. */
  private final Set<Value> reduced = new HashSet<>();

  private boolean hasGuards;
  private IrKernel kernel;

  private Interior(IrKernel whole, Axis axis) {
    this.whole = whole;
    this.axis = axis;
    this.kernel = whole;
    this.guards = new LeadingGuards(whole);
  }

  /** With every clamp left in place. */
  static Interior whole(IrKernel kernel) {
    return new Interior(kernel, Axis.X);
  }

  static Interior of(IrKernel kernel, Axis axis) {
    Interior interior = new Interior(kernel, axis);
    ControlFlow flow = ControlFlow.of(kernel);
    // With a loop, a group at an edge would keep its warp waiting for too long.
    if (!flow.hasLoops() && flow.hasInstruction(Interior::mayClamp)) {
      flow.blocks().stream()
          .flatMap(block -> block.body().stream())
          .filter(value -> value.is(Op.ELEMENT))
          .forEach(element -> interior.unclamped(element.operand(1), DEEPEST));
    }
    if (!flow.hasLoops()) {
      flow.blocks().forEach(interior::noteGuards);
    }
    if (interior.hasEdges()) {
      Removal removal = interior.new Removal();
      removal.code.copyRegion(flow.blocks());
      interior.kernel = removal.out.kernel();
    }
    if (interior.hasGuards) {
      ControlFlowSimplification.run(interior.kernel);
      DeadCodeElimination.run(interior.kernel);
    }
    return interior;
  }

  private final class Removal {
    final Builder out = new Builder(whole.emptyTwin());
    final Copier code = new Copier(out, this::substitute);

    private @Nullable Value substitute(Value instruction) {
      if (reduced.contains(instruction)) {
        return out.emit(Op.SUB, Aux.NONE, code.get(instruction.operands()));
      }
      Value operand = usual.get(instruction);
      return operand == null ? null : code.get(operand);
    }
  }

  IrKernel kernel() {
    return kernel;
  }

  /** The kernel for any id. */
  IrKernel original() {
    return whole;
  }

  boolean hasEdges() {
    return !tests.isEmpty();
  }

  Set<EdgeTest> tests() {
    return tests;
  }

  /**
   * An instruction that threads grouped along that axis could not share, or null. The edges count,
   * since they run in the same grid as the interior.
   */
  @Nullable Value needingOwnThread(Axis grouped) {
    return ControlFlow.of(whole).blocks().stream()
        .flatMap(block -> block.body().stream())
        .filter(value -> !canShare(value, grouped))
        .findFirst()
        .orElse(null);
  }

  private static boolean canShare(Value value, Axis grouped) {
    if (value.aux() instanceof Special special) {
      return special.axis() != grouped || Lockstep.axisOfId(value) != null;
    }
    return value.is(Op.LOAD)
        || value.is(Op.STORE)
        || value.is(Op.CHECK)
        || (value.op().isPure() && !value.is(Op.PURE_PTX) && !value.type().equals(Type.SHARED));
  }

  /** A branch to a return leaves the code after it in one piece, so it may stay. */
  private void noteGuards(BasicBlock block) {
    if (block.exit() instanceof Exit.Branch branch
        && !branch.ifTrue().onlyReturns()
        && !branch.ifFalse().onlyReturns()) {
      for (boolean outcome : List.of(true, false)) {
        for (LeadingGuards.Term term : LeadingGuards.split(branch.condition(), outcome)) {
          EdgeTest test = EdgeTest.of(term.condition(), guards);
          if (test != null) {
            tests.add(test);
            usual.put(term.condition(), whole.constant(Type.BOOL, test.outcome() ? 1 : 0));
            hasGuards = true;
          }
        }
      }
    }
  }

  private static boolean mayClamp(Value value) {
    return value.type() == Type.I32
        && (value.is(Op.MIN) || value.is(Op.MAX) || value.is(Op.SELECT) || isRemainder(value));
  }

  private static boolean isRemainder(Value value) {
    return value.is(Op.REM) || value.is(Op.UREM);
  }

  private boolean isId(Value value) {
    return Lockstep.axisOfId(value) == axis;
  }

  /** The value as a sum in the interior, having noted the clamps that it passes through. */
  private Polynomial unclamped(Value value, int depth) {
    Polynomial sum = Polynomial.of(value);
    for (Value factor : sum.values()) {
      if (depth > 0 && mayClamp(factor)) {
        if (isRemainder(factor)) {
          noteWrap(factor);
        } else if (!usual.containsKey(factor)) {
          note(factor, depth - 1);
        }
        Value operand = usual.get(factor);
        if (operand != null) {
          Polynomial given = unclamped(operand, depth - 1);
          given = reduced.contains(factor) ? given.minus(Polynomial.of(factor.operand(1))) : given;
          sum = sum.substitute(factor, given);
        }
      }
    }
    return sum;
  }

  private void note(Value clamp, int depth) {
    Op op = Op.LT;
    List<Value> sides = clamp.operands();
    List<Value> arms = clamp.is(Op.MAX) ? List.of(sides.get(1), sides.get(0)) : sides;
    if (clamp.is(Op.SELECT)) {
      op = clamp.operand(0).op();
      sides = clamp.operand(0).operands();
      arms = clamp.operands().subList(1, 3);
    }
    if ((op != Op.LT && op != Op.EQ) || sides.get(0).type() != Type.I32) {
      return;
    }
    Polynomial left = unclamped(sides.get(0), depth);
    Polynomial right = unclamped(sides.get(1), depth);
    Polynomial lead = right.minus(left);
    long slope = EdgeTest.slope(lead, axis);
    if (!EdgeTest.isOfId(left, axis) || !EdgeTest.isOfId(right, axis) || Math.abs(slope) != 1) {
      return;
    }
    boolean firstFollows = unclamped(arms.get(0), depth).has(this::isId);
    boolean secondFollows = unclamped(arms.get(1), depth).has(this::isId);
    // If both arms follow the id, a constant marks the near edge, and an argument the far one.
    boolean nearEdge = EdgeTest.withoutId(lead, axis).isConstant();
    boolean outcome =
        op == Op.LT && (firstFollows == secondFollows ? nearEdge == slope > 0 : firstFollows);
    EdgeTest test = new EdgeTest(axis, op, left, right, outcome);
    if ((outcome ? firstFollows : secondFollows) && test.isPlausible()) {
      tests.add(test);
      usual.put(clamp, arms.get(outcome ? 0 : 1));
    }
  }

  /** Only where a guard shows that the divisor is a row's length, and not a short period. */
  private void noteWrap(Value remainder) {
    Value divisor = remainder.operand(1);
    Polynomial dividend = Polynomial.of(remainder.operand(0));
    Polynomial length = Polynomial.of(divisor);
    boolean reduces = dividend.has(this::isId) && dividend.values().contains(divisor);
    Polynomial result = reduces ? dividend.minus(length) : dividend;
    if (divisor.is(Op.ARGUMENT)
        && result.terms().size() == 1
        && EdgeTest.slope(result, axis) == 1
        && Math.abs(result.constant()) < EdgeTest.MARGIN
        && guards.limitsId(axis, divisor)) {
      tests.add(new EdgeTest(axis, Op.LT, result, Polynomial.constant(Type.I32, 0), false));
      tests.add(new EdgeTest(axis, Op.LT, result, length, true));
      usual.put(remainder, remainder.operand(0));
      if (reduces) {
        tests.add(new EdgeTest(axis, Op.LT, dividend, length, false)); // or the sum has overflowed
        reduced.add(remainder);
      }
    }
  }
}
