package dev.jptx.ir.coarsening;

import dev.jptx.ir.Aux;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Copier;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Special;
import dev.jptx.ir.Special.Axis;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Polynomial;
import dev.jptx.ir.launch.Formula;
import dev.jptx.ir.launch.Formulas;
import dev.jptx.ir.launch.Preconditions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A kernel as it runs away from the edges of its data along one axis, where a clamp such as {@code
 * min(x + 1, w - 1)} or {@code x == 0 ? 0 : x - 1}, or a wrap such as {@code (x + 1) % w}, changes
 * nothing, and an index has a stride.
 */
final class Interior {
  /** A clamp may act this far from an edge of the grid. */
  private static final int MARGIN = 64;

  /** A smaller constant limit is more likely a table's end than a row's. */
  private static final int SHORTEST_FIXED_ROW = 8 * MARGIN - 1;

  private static final int DEEPEST = 4;

  /** Holds in the interior: {@code left op right} has that outcome. Of the id and arguments. */
  record Test(Op op, Polynomial left, Polynomial right, boolean outcome) {
    /** For {@link Op#LT}, a sum that is not negative where the test holds. */
    Polynomial slack() {
      Polynomial lead = right.unwrapped().minus(left.unwrapped());
      return outcome ? lead.plus(-1) : lead.times(-1);
    }
  }

  private final IrKernel whole;
  private final Axis axis;
  private final LeadingGuards guards;
  private final Set<Test> tests = new LinkedHashSet<>();

  /** For each clamp, the operand that it gives in the interior. */
  private final Map<Value, Value> usual = new HashMap<>();

  /** The remainders, such as {@code (x - 1 + w) % w}, that give that operand less their divisor. */
  private final Set<Value> reduced = new HashSet<>();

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
    if (interior.hasEdges()) {
      Removal removal = interior.new Removal();
      removal.code.copyRegion(flow.blocks());
      interior.kernel = removal.out.kernel();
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

  Set<Test> tests() {
    return tests;
  }

  /** Asks that nearly all of the grid lies in the interior. */
  void require(Preconditions preconditions) {
    Formulas formulas = preconditions.formulas();
    for (Test test : tests) {
      if (test.op == Op.LT) {
        Formula lastBlock =
            formulas.apply(
                Formula.Operator.SUB,
                formulas.threads(axis),
                formulas.extent(Special.Kind.BLOCK_DIM, axis));
        preconditions.requireAtMost(
            "indices are clamped only near the grid's edges",
            slope(test.slack()) > 0 ? formulas.of(0) : lastBlock,
            formulas.of(test.slack().filter(this::isId, false).plus(MARGIN)));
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
    if (left.has(this::isForeign) || right.has(this::isForeign) || Math.abs(slope(lead)) != 1) {
      return;
    }
    boolean firstFollows = unclamped(arms.get(0), depth).has(this::isId);
    boolean secondFollows = unclamped(arms.get(1), depth).has(this::isId);
    // If both arms follow the id, a constant marks the near edge, and an argument the far one.
    boolean nearEdge = lead.filter(this::isId, false).isConstant();
    boolean outcome =
        op == Op.LT && (firstFollows == secondFollows ? nearEdge == slope(lead) > 0 : firstFollows);
    Test test = new Test(op, left, right, outcome);
    if ((outcome ? firstFollows : secondFollows) && (op == Op.EQ || isPlausible(test.slack()))) {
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
        && slope(result) == 1
        && Math.abs(result.constant()) < MARGIN
        && guards.limitsId(axis, divisor)) {
      tests.add(new Test(Op.LT, result, Polynomial.constant(Type.I32, 0), false));
      tests.add(new Test(Op.LT, result, length, true));
      usual.put(remainder, remainder.operand(0));
      if (reduces) {
        tests.add(new Test(Op.LT, dividend, length, false)); // or the sum has overflowed
        reduced.add(remainder);
      }
    }
  }

  private boolean isPlausible(Polynomial slack) {
    return !slack.filter(this::isId, false).isConstant()
        || slack.constant() >= (slope(slack) > 0 ? -MARGIN : SHORTEST_FIXED_ROW - MARGIN);
  }

  private boolean isForeign(Value value) {
    return !isId(value) && !value.is(Op.ARGUMENT);
  }

  /** The id's coefficient if that is a constant, else 0. */
  private long slope(Polynomial sum) {
    List<Polynomial.Term> terms = sum.filter(this::isId, true).terms();
    return terms.size() == 1 && terms.get(0).factors().size() == 1 ? terms.get(0).coefficient() : 0;
  }
}
