package dev.jptx.ir.loops;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Exit;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Induction;
import dev.jptx.ir.analysis.Loops;
import dev.jptx.ir.analysis.Polynomial;
import dev.jptx.ir.passes.BlockParameters;
import java.util.ArrayList;
import java.util.List;

/**
 * Where an innermost loop tests only {@code x + k} or {@code x - k}, makes that its counter, and
 * computes {@code k} from it. That is exact even if either wraps.
 */
final class TestedCounters {
  private static final int DEEPEST = 4;

  private TestedCounters() {}

  static void run(IrKernel kernel) {
    Loops loops = new Loops(ControlFlow.of(kernel));
    for (Loops.Loop loop : loops.all()) {
      if (loop.isInnermost() && loop.header().exit() instanceof Exit.Branch branch) {
        List<Value> tested = new ArrayList<>();
        collectCompared(branch.condition(), DEEPEST, tested);
        List<Value> varying =
            tested.stream().filter(value -> loops.defines(loop, value)).distinct().toList();
        if (varying.size() == 1
            && loop.header().body().contains(varying.get(0))
            && !branch.successors().stream().allMatch(next -> loops.contains(loop, next))) {
          count(new Builder(kernel), loops, loop, varying.get(0));
        }
      }
    }
  }

  private static void collectCompared(Value condition, int depth, List<Value> compared) {
    if (condition.is(Op.LT)) {
      compared.addAll(condition.operands());
    } else if (depth > 0 && condition.type() == Type.BOOL) {
      condition.operands().forEach(operand -> collectCompared(operand, depth - 1, compared));
    }
  }

  private static void count(Builder out, Loops loops, Loops.Loop loop, Value tested) {
    Polynomial sum = Induction.inTermsOfInvariants(loops, loop, tested);
    List<Value> varying = sum.values().stream().filter(one -> loops.defines(loop, one)).toList();
    Induction old = varying.size() == 1 ? Induction.of(loops, loop, varying.get(0)) : null;
    if (old == null || old.constantStep() == 0) {
      return;
    }
    Polynomial scale = sum.coefficientOf(old.variable());
    Polynomial shift = sum.without(old.variable());
    if (!scale.isConstant() || Math.abs(scale.constant()) != 1 || shift.isConstant()) {
      return;
    }
    long sign = scale.constant();
    BasicBlock header = loop.header();
    out.at(tested.site());
    out.enter(loop.preheader());
    Value origin = shift.emit(out);
    Value first = out.emit(sign > 0 ? Op.ADD : Op.SUB, origin, old.start());
    out.block().jumpArguments().add(first);
    Value counter = out.kernel().addParameter(header, tested.type());
    out.enter(loops.flow().predecessors(header).get(1));
    Value next = out.emit(Op.ADD, counter, sign * old.constantStep());
    out.block().jumpArguments().add(next);
    header.body().remove(tested);
    tested.replaceWith(counter);
    BlockParameters.redefine(
        out,
        header,
        loops.flow(),
        old.variable(),
        () -> sign > 0 ? out.emit(Op.SUB, counter, origin) : out.emit(Op.SUB, origin, counter));
  }
}
