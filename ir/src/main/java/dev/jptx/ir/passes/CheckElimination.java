package dev.jptx.ir.passes;

import dev.jptx.ir.Aux;
import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Cell;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.launch.KernelEntry;
import dev.jptx.ir.prover.Prover;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Removes each check that preconditions on the launch's arguments and grid make pass. Those proofs
 * use no other check, so the loads that they cover move before the checks that stay.
 */
public final class CheckElimination {

  private CheckElimination() {}

  public static void run(KernelEntry entry) {
    Set<Value> proved = new HashSet<>();
    Prover.atInstructions(
        entry,
        (value, prover) -> {
          if (value.is(Op.CHECK)) {
            prover
                .toHold(value.operand(0))
                .ifPresent(
                    proof -> {
                      entry
                          .preconditions()
                          .require(
                              "no thread can fail the checks that were removed",
                              proof.preconditions());
                      proved.add(value);
                    });
          }
        });
    for (BasicBlock block : ControlFlow.of(entry.kernel()).blocks()) {
      Set<List<Object>> inRange = new HashSet<>();
      for (Value check : block.body()) {
        if (proved.contains(check) && check.operand(0).is(Op.ULT)) {
          inRange.add(List.of(check.operand(0).operand(0), check.operand(0).operand(1).aux()));
        }
      }
      block.body().removeIf(proved::contains);
      if (!inRange.isEmpty()) {
        LoadScheduling.hoist(
            block.body(),
            value -> value.is(Op.CHECK),
            load -> isAmong(inRange, load),
            entry.aliasing());
      }
    }
  }

  /** Whether it loads one element of a parameter, whose index and length are such a pair. */
  private static boolean isAmong(Set<List<Object>> inRange, Value load) {
    Value element = load.operand(0);
    return element.is(Op.ELEMENT)
        && load.aux() instanceof Cell cell
        && element.operand(0).aux() instanceof KernelParameter.Part start
        && start.parameter().shape() instanceof KernelParameter.Array array
        && array.elementBytes() == cell.bytes()
        && element.aux().equals(new Aux.Bytes(cell.bytes()))
        && inRange.contains(List.of(element.operand(1), start.parameter().parts().get(1)));
  }
}
