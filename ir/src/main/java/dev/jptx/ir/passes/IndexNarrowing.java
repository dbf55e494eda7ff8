package dev.jptx.ir.passes;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.Range;
import dev.jptx.ir.Special;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Aliasing;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Loops;
import dev.jptx.ir.launch.Formulas;
import dev.jptx.ir.launch.KernelEntry;
import dev.jptx.ir.prover.Proof;
import dev.jptx.ir.prover.Prover;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Computes {@code long} indices and comparisons in 32 bits, for launches in which they fit. The low
 * half of a sum or product depends only on low halves, so only the end result has to.
 */
public final class IndexNarrowing {
  private static final String REASON = "long indices and counters fit an int";
  private static final Range INTS = Range.of(Type.I32);
  private static final int DEEPEST = 8;

  private final KernelEntry entry;
  private final Builder out;
  private final Loops loops;
  private final Set<Value> fitting = new HashSet<>();
  private final Map<Value, Value> narrowParameters = new HashMap<>();
  private final List<Value> withoutArguments = new ArrayList<>();

  private IndexNarrowing(KernelEntry entry, ControlFlow flow) {
    this.entry = entry;
    this.out = new Builder(entry.kernel());
    this.loops = new Loops(flow);
  }

  public static void run(KernelEntry entry) {
    ControlFlow flow = ControlFlow.of(entry.kernel());
    IndexNarrowing pass = new IndexNarrowing(entry, flow);
    if (ControlFlow.of(entry.kernel()).hasInstruction(IndexNarrowing::comparesLongs)) {
      Prover.atInstructions(entry, pass::requireFit);
    }
    for (BasicBlock block : flow.blocks()) {
      Rewriter.rewrite(pass.out, block, (out, value) -> pass.narrow(value, block), kept -> {});
    }
    for (int i = 0; i < pass.withoutArguments.size(); i++) {
      pass.passLowHalf(pass.withoutArguments.get(i), flow);
    }
  }

  private static boolean comparesLongs(Value value) {
    return (value.is(Op.LT) || value.is(Op.ULT)) && value.operand(0).type() == Type.I64;
  }

  private void requireFit(Value value, Prover prover) {
    if (comparesLongs(value)) {
      Optional<Proof> left = prover.toStayWithin(value.operand(0), INTS);
      Optional<Proof> right = left.flatMap(proved -> prover.toStayWithin(value.operand(1), INTS));
      if (left.isPresent() && right.isPresent()) {
        entry.preconditions().require(REASON, left.get().preconditions());
        entry.preconditions().require(REASON, right.get().preconditions());
        fitting.add(value);
      }
    }
  }

  private @Nullable Value narrow(Value value, BasicBlock block) {
    if (value.operands().size() != 2 || value.operand(1).type() != Type.I64) {
      return null;
    }
    KernelParameter array = value.is(Op.ELEMENT) ? Aliasing.parameterOf(value) : null;
    if (array != null) {
      Formulas formulas = entry.preconditions().formulas();
      entry
          .preconditions()
          .requireAtMost(REASON, formulas.of(array.parts().get(1)), formulas.of(INTS.max()));
      return out.emit(Op.ELEMENT, value.aux(), value.operand(0), low(value.operand(1), DEEPEST));
    }
    if (!fitting.contains(value)) {
      return null;
    }
    if (loops.around(block) != null) {
      entry.remark(value.site(), "counted in 32 bits");
      entry.improve();
    }
    return out.emit(value.op(), low(value.operand(0), DEEPEST), low(value.operand(1), DEEPEST));
  }

  private Value low(Value value, int depth) {
    return switch (depth == 0 ? Op.CONSTANT : value.op()) {
      case ADD, SUB, MUL ->
          out.emit(value.op(), low(value.operand(0), depth - 1), low(value.operand(1), depth - 1));
      case SPECIAL -> {
        entry.preconditions().requireIntIds(Special.Axis.X);
        yield beside(value).special(Special.Kind.GLOBAL_ID, Special.Axis.X);
      }
      case BLOCK_PARAMETER -> narrowParameter(value);
      case ARGUMENT -> beside(value).emit(Op.TRUNC, value);
      default -> out.emit(Op.TRUNC, value);
    };
  }

  /** Emits into the value's own block, so that no loop seems to compute what it is given. */
  private Builder beside(Value value) {
    Builder builder = new Builder(entry.kernel());
    builder.enter(homeOf(value));
    return builder;
  }

  /** A parameter beside the long one, which goes away if nothing else needs it. */
  private Value narrowParameter(Value parameter) {
    return narrowParameters.computeIfAbsent(
        parameter,
        wide -> {
          withoutArguments.add(wide);
          return entry.kernel().addParameter(homeOf(wide), Type.I32);
        });
  }

  private void passLowHalf(Value wide, ControlFlow flow) {
    BasicBlock block = homeOf(wide);
    for (BasicBlock predecessor : flow.predecessors(block)) {
      out.enter(predecessor);
      Value argument =
          low(predecessor.jumpArguments().get(block.parameters().indexOf(wide)), DEEPEST);
      predecessor.jumpArguments().add(argument);
    }
  }

  private BasicBlock homeOf(Value value) {
    return Objects.requireNonNull(loops.homeOf(value));
  }
}
