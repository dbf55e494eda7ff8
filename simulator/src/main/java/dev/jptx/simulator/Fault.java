package dev.jptx.simulator;

import dev.jptx.simulator.SimulationException.Action;
import dev.jptx.simulator.SimulationException.Kind;
import dev.jptx.simulator.SimulationException.Memory;
import org.jspecify.annotations.Nullable;

/** What one lane did wrong. Its worker knows the rest of the {@link SimulationException}. */
final class Fault extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The instruction that the worker is running. */
  static final int HERE = -1;

  /** The other side of a report. */
  record Party(long block, int lane, int pc, Action action) {}

  final Kind kind;
  final int lane;
  final String problem;
  int pc = HERE;
  Action action = Action.NONE;
  transient @Nullable Memory memory;
  transient @Nullable Party other;

  Fault(Kind kind, int lane, String problem) {
    super(problem, null, false, false);
    this.kind = kind;
    this.lane = lane;
    this.problem = problem;
  }

  Fault at(int pc) {
    this.pc = pc;
    return this;
  }

  Fault touching(Memory memory, Action action) {
    this.memory = memory;
    this.action = action;
    return this;
  }

  Fault against(Party other) {
    this.other = other;
    return this;
  }
}
