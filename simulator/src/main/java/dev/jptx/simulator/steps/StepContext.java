package dev.jptx.simulator.steps;

import dev.jptx.simulator.memory.Page;
import org.jspecify.annotations.Nullable;

/** What a step needs from the worker that runs it. */
public abstract class StepContext {
  public final RegisterFile registers;

  protected StepContext(RegisterFile registers) {
    this.registers = registers;
  }

  /** The instruction that is running. */
  public abstract int pc();

  /** The page that holds a lane's address. An undefined access is a {@link LaneFault}. */
  public abstract Page resolve(Access.Target access, long address, int lane, boolean writing);

  /** Null unless the launch is sanitized. */
  public abstract @Nullable AccessChecker checker();

  /** Counts an access, if the launch is profiled. */
  public abstract void profile(Access.Target access, boolean writes, long[] addresses, Lanes lanes);

  /** Counts the threads of an atomic that meet at an address, if the launch is profiled. */
  public abstract void profileAtomic(Access.Target access, Lanes lanes);

  /** Notes a read, and whether it is of the kind with which threads wait for each other. */
  public abstract void noteRead(boolean waiting);

  /** Notes that lanes are about to write memory that other threads can see. */
  public abstract void noteWrite(Lanes lanes);

  /** Notes that a write changed a value, which may end another thread's spin. */
  public abstract void noteChange();
}
