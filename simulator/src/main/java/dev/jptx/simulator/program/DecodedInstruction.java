package dev.jptx.simulator.program;

import dev.jptx.simulator.steps.Step;
import dev.jptx.simulator.syntax.Statement;

/**
 * A decoded instruction: steps that the guarded lanes run in order, then a change of flow.
 *
 * @param guard the row of the predicate, or {@link #ALWAYS}
 * @param pure whether the instruction does nothing but compute registers
 * @param aligned whether it is a barrier that a warp must come to as a whole
 * @param targets where a jump may go
 * @param argument the row that picks among the targets, or the number of the collective
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record DecodedInstruction(
    Statement.Site site,
    int guard,
    boolean negated,
    Step[] steps,
    boolean pure,
    Flow flow,
    boolean aligned,
    int[] targets,
    int argument) {
  /** The guard of an instruction that has none. */
  public static final int ALWAYS = -1;

  /** The same instruction, with one more step before its own. */
  public DecodedInstruction after(Step first) {
    Step[] all = new Step[steps.length + 1];
    all[0] = first;
    System.arraycopy(steps, 0, all, 1, steps.length);
    return new DecodedInstruction(
        site, guard, negated, all, pure, flow, aligned, targets, argument);
  }
}
