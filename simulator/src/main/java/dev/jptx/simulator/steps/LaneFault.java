package dev.jptx.simulator.steps;

import dev.jptx.simulator.SimulationException.Action;
import dev.jptx.simulator.SimulationException.Kind;
import dev.jptx.simulator.SimulationException.Memory;
import org.jspecify.annotations.Nullable;

/** What one lane did wrong. Its worker adds the block, the thread and the lines. */
public final class LaneFault extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The instruction that the worker is running. */
  public static final int HERE = -1;

  /** The other side of a report. */
  public record Party(long block, int lane, int pc, Action action) {
    /** The block that the worker is running. */
    public static final long THIS_BLOCK = -1;

    public static Party inBlock(int lane, int pc) {
      return new Party(THIS_BLOCK, lane, pc, Action.NONE);
    }
  }

  public final Kind kind;
  public final int lane;
  public final String problem;
  public int pc = HERE;
  public Action action = Action.NONE;
  public transient @Nullable Memory memory;
  public transient @Nullable Party other;

  public LaneFault(Kind kind, int lane, String problem) {
    super(problem, null, false, false);
    this.kind = kind;
    this.lane = lane;
    this.problem = problem;
  }

  public LaneFault at(int pc) {
    this.pc = pc;
    return this;
  }

  public LaneFault touching(Memory memory, Action action) {
    this.memory = memory;
    this.action = action;
    return this;
  }

  public LaneFault against(Party other) {
    this.other = other;
    return this;
  }
}
