package dev.jptx.simulator.program;

import dev.jptx.simulator.steps.Collective;
import dev.jptx.simulator.steps.Compute;
import dev.jptx.simulator.steps.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A backward slice: which bits of which rows can affect some roots, through some instructions taken
 * in any order. Within an instruction it follows the steps in order, which keeps the temporaries
 * that all instructions share from joining unrelated values.
 */
public abstract class BackwardSlice {
  private final long[] bits;
  private final long[] inInstruction;
  private final long[] possible;

  /** The rows whose bits have grown since their writers were last walked. */
  private final Deque<Integer> grown = new ArrayDeque<>();

  protected BackwardSlice(DecodedEntry program) {
    bits = new long[program.rows()];
    inInstruction = new long[bits.length];
    possible = new long[bits.length];
    Arrays.fill(possible, -1);
    for (Preset preset : program.presets()) {
      if (preset instanceof Preset.Constant constant) possible[constant.row()] = constant.value();
    }
    for (Collective collective : program.collectives()) {
      Collective.Rows rows = collective.rows();
      if (rows != null) bits[rows.offered()] = bits[rows.source()] = bits[rows.mask()] = -1;
    }
  }

  /** Names the roots among the inputs of a step that does more than compute. */
  protected abstract void visit(Step step, boolean resultNeeded);

  /** The bits of a row that are live between instructions. */
  public final long of(int row) {
    return bits[row];
  }

  protected final void need(int row) {
    inInstruction[row] = -1;
  }

  /** Adds a root that is read between instructions. */
  protected final void needAlways(int row) {
    bits[row] = -1;
  }

  protected final void solve(DecodedInstruction[] code) {
    Map<Integer, List<Step[]>> writers = new HashMap<>();
    for (int pc = code.length - 1; pc >= 0; pc--) {
      Step[] steps = code[pc].steps();
      walk(steps);
      for (Step step : steps) {
        List<Step[]> others = writers.get(step.destination);
        if (others == null) {
          others = new ArrayList<>();
          writers.put(step.destination, others);
        }
        others.add(steps);
      }
    }
    while (!grown.isEmpty()) {
      for (Step[] steps : writers.getOrDefault(grown.pop(), List.of())) walk(steps);
    }
  }

  private void walk(Step[] steps) {
    for (int i = steps.length - 1; i >= 0; i--) {
      long wanted = inInstruction[steps[i].destination] | bits[steps[i].destination];
      inInstruction[steps[i].destination] = 0;
      if (!(steps[i] instanceof Compute compute)) {
        visit(steps[i], wanted != 0);
      } else if (wanted != 0) {
        for (int row : compute.inputs) inInstruction[row] |= through(compute, wanted);
      }
    }
    for (Step step : steps) {
      for (int row : step.inputs) {
        if ((inInstruction[row] & ~bits[row]) != 0) grown.push(row);
        bits[row] |= inInstruction[row];
        inInstruction[row] = 0;
      }
    }
  }

  /** The bits of its operands that decide the {@code wanted} bits of a result. */
  private long through(Compute step, long wanted) {
    return switch (step.op) {
      case AND -> wanted & possible[step.inputs[0]] & possible[step.inputs[1]];
      case MOVE, OR, XOR -> wanted & step.type.mask;
      case ADD, SUBTRACT, MULTIPLY -> -1L >>> Long.numberOfLeadingZeros(wanted);
      case SELECT -> wanted | 1;
      default -> -1;
    };
  }
}
