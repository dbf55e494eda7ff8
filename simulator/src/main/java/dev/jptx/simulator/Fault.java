package dev.jptx.simulator;

/** What one lane did wrong. Its worker knows the rest of the {@link SimulationException}. */
final class Fault extends RuntimeException {
  private static final long serialVersionUID = 1;

  final int lane;
  final String problem;

  Fault(int lane, String problem) {
    super(problem, null, false, false);
    this.lane = lane;
    this.problem = problem;
  }
}
