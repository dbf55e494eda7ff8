package dev.jptx.simulator;

import dev.jptx.simulator.SimulationException.Kind;

/** What one lane did wrong. Its worker knows the rest of the {@link SimulationException}. */
final class Fault extends RuntimeException {
  private static final long serialVersionUID = 1;

  final Kind kind;
  final int lane;
  final String problem;

  Fault(Kind kind, int lane, String problem) {
    super(problem, null, false, false);
    this.kind = kind;
    this.lane = lane;
    this.problem = problem;
  }
}
