package dev.jptx.simulator.execution;

import dev.jptx.simulator.SimulationException.Kind;
import dev.jptx.simulator.async.AsyncState;
import dev.jptx.simulator.async.Wait;
import dev.jptx.simulator.program.BackwardSlice;
import dev.jptx.simulator.program.DecodedEntry;
import dev.jptx.simulator.program.DecodedInstruction;
import dev.jptx.simulator.program.Flow;
import dev.jptx.simulator.steps.Access;
import dev.jptx.simulator.steps.LaneFault;
import dev.jptx.simulator.steps.Lanes;
import dev.jptx.simulator.steps.RegisterFile;
import dev.jptx.simulator.steps.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Proves that a worker's lanes will spin for as long as memory stays as it is: they have come back
 * to a state that they were in before (Brent's cycle detection). Only the bits that control the
 * instructions run in between are compared, so a trip counter counts only as far as it is tested.
 */
final class SpinDetector {
  private static final int ROUNDS_BEFORE_WATCHING = 64;

  /** Everything that decides where lanes go and what they do to memory or to each other. */
  private static final class ControlSlice extends BackwardSlice {
    ControlSlice(DecodedEntry program, DecodedInstruction[] executed) {
      super(program);
      for (DecodedInstruction instruction : executed) {
        if (instruction.guard() != DecodedInstruction.ALWAYS) needAlways(instruction.guard());
        if (instruction.flow() == Flow.JUMP) needAlways(instruction.argument());
      }
      solve(executed);
    }

    @Override
    protected void visit(Step step, boolean resultNeeded) {
      for (int row : step.inputs) need(row);
    }
  }

  private final GridRun launch;
  private final DecodedEntry program;
  private final RegisterFile registers;
  private final Scheduler scheduler;

  private boolean changed;
  private long epoch;
  private long rounds;

  private boolean watching;
  private boolean spinning;
  private long[][] savedRows = {};
  private int[] savedPlaces = {};
  private long[] visits = {};
  private int[] visitors = {};
  private @Nullable ControlSlice control;
  private int lastDifferentRow;

  SpinDetector(GridRun launch, RegisterFile registers, Scheduler scheduler) {
    this.launch = launch;
    this.program = launch.program;
    this.registers = registers;
    this.scheduler = scheduler;
  }

  void memoryChanged() {
    changed = true;
  }

  void visit(int pc, Lanes lanes) {
    if (!watching) return;
    if (visits[pc]++ == 0) control = null;
    visitors[pc] = lanes.first();
  }

  /** Tells the other workers of any change to memory, and starts afresh. */
  void restart() {
    if (changed) launch.stalls.advance();
    changed = false;
    epoch = launch.stalls.epoch();
    rounds = 0;
    watching = false;
    spinning = false;
  }

  boolean hasChangedMemory() {
    return changed;
  }

  /** Whether the lanes will spin for as long as it is this epoch. */
  boolean spinsIn(long now) {
    return spinning && epoch == now;
  }

  /** Every lane has run, and is now deferred or waits. */
  void endRound() {
    if (changed || epoch != launch.stalls.epoch()) {
      restart();
    } else if (spinning || (watching && repeats())) {
      spinning = busiestRead() >= 0;
      if (!spinning) restart();
    } else if (++rounds >= ROUNDS_BEFORE_WATCHING && Long.bitCount(rounds) == 1) {
      save();
    }
  }

  /** The report of a spin that nothing will end. It prefers a wait to the polls around it. */
  LaneFault deadlock(@Nullable AsyncState block) {
    List<LaneFault.Party> waiters = new ArrayList<>();
    StringBuilder problem = new StringBuilder("deadlock: the thread waits for ");
    for (int pc = 0; block != null && pc < visits.length && waiters.size() < 2; pc++) {
      AsyncState.Stall stall = visits[pc] == 0 ? null : block.stallAt(pc);
      if (stall == null) continue;
      problem
          .append(waiters.isEmpty() ? "" : ", and another for ")
          .append(stall.awaited().describe());
      waiters.add(LaneFault.Party.inBlock(stall.lane(), pc));
    }
    if (waiters.isEmpty()) {
      int pc = busiestRead();
      return new LaneFault(
              Kind.DEADLOCK,
              visitors[pc],
              "deadlock: the thread spins on memory that no running thread will change")
          .at(pc);
    }
    LaneFault.Party first = waiters.get(0);
    LaneFault fault = new LaneFault(Kind.DEADLOCK, first.lane(), problem.toString()).at(first.pc());
    return waiters.size() == 1 ? fault : fault.against(waiters.get(1));
  }

  private void save() {
    if (savedRows.length == 0) {
      savedRows = new long[program.rows()][registers.scratch.length];
      visits = new long[program.code().length];
      visitors = new int[visits.length];
    }
    for (int row = 0; row < savedRows.length; row++)
      System.arraycopy(registers.row(row), 0, savedRows[row], 0, savedRows[row].length);
    savedPlaces = scheduler.places();
    Arrays.fill(visits, 0);
    control = null;
    watching = true;
  }

  private boolean repeats() {
    if (control == null) control = new ControlSlice(program, executed());
    for (int i = 0; i < savedRows.length; i++) {
      int row = (lastDifferentRow + i) % savedRows.length;
      if (differ(savedRows[row], registers.row(row), control.of(row))) {
        lastDifferentRow = row;
        return false;
      }
    }
    return Arrays.equals(savedPlaces, scheduler.places());
  }

  private static boolean differ(long[] a, long[] b, long bits) {
    for (int lane = 0; bits != 0 && lane < a.length; lane++) {
      if (((a[lane] ^ b[lane]) & bits) != 0) return true;
    }
    return false;
  }

  private DecodedInstruction[] executed() {
    List<DecodedInstruction> executed = new ArrayList<>();
    for (int pc = 0; pc < visits.length; pc++) {
      if (visits[pc] != 0) executed.add(program.code()[pc]);
    }
    return executed.toArray(new DecodedInstruction[0]);
  }

  /** The read that ran most, which is the awaited one rather than an occasional poll; or -1. */
  private int busiestRead() {
    int busiest = -1;
    long most = 0;
    for (int pc = 0; pc < visits.length; pc++) {
      DecodedInstruction instruction = program.code()[pc];
      for (Step step : instruction.steps()) {
        // A guarded read may have been passed over on most of its visits.
        long weight =
            instruction.guard() == DecodedInstruction.ALWAYS ? 2 * visits[pc] : visits[pc];
        boolean reads = step instanceof Wait || (step instanceof Access access && access.reads);
        if (reads && weight > most) {
          busiest = pc;
          most = weight;
        }
      }
    }
    return busiest;
  }
}
