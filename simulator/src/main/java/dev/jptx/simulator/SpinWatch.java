package dev.jptx.simulator;

import dev.jptx.simulator.SimulationException.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Proves that a worker's lanes will spin for as long as memory stays as it is: they have come back
 * to a state that they were in before (Brent's cycle detection). Only the bits that steer the
 * instructions run in between are compared, so a trip counter counts only as far as it is tested.
 */
final class SpinWatch {
  private static final int ROUNDS_BEFORE_WATCHING = 64;

  /** Everything that decides where lanes go and what they do to memory or to each other. */
  private static final class Steering extends Demand {
    Steering(Program program, Instruction[] executed) {
      super(program);
      for (Instruction instruction : executed) {
        if (instruction.guard() != Emitter.ALWAYS) needAlways(instruction.guard());
        if (instruction.flow() == Flow.JUMP) needAlways(instruction.argument());
      }
      solve(executed);
    }

    @Override
    void visit(Step step, boolean resultNeeded) {
      for (int row : step.inputs) need(row);
    }
  }

  private final Launch launch;
  private final Program program;
  private final Registers registers;
  private final Scheduler scheduler;

  private boolean changed;
  private long epoch;
  private long rounds;

  private boolean watching;
  private long[][] savedRows = {};
  private int[] savedPlaces = {};
  private long[] visits = {};
  private int[] visitors = {};
  private @Nullable Steering steering;
  private int lastDifferentRow;

  SpinWatch(Launch launch, Registers registers, Scheduler scheduler) {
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
    if (visits[pc]++ == 0) steering = null;
    visitors[pc] = lanes.first();
  }

  /** Tells the other workers of any change to memory, and starts afresh. */
  void restart() {
    if (changed) launch.standstill.advance();
    changed = false;
    epoch = launch.standstill.epoch();
    rounds = 0;
    watching = false;
  }

  /** Every lane has had its turn, and now rests or waits. */
  void endRound(long block) {
    if (changed || epoch != launch.standstill.epoch()) {
      restart();
    } else if (watching && repeats()) {
      int pc = busiestRead();
      if (pc >= 0 && !launch.awaitChange(block, epoch)) {
        throw new Fault(
                Kind.DEADLOCK,
                visitors[pc],
                "deadlock: the thread spins on memory that no running thread will change")
            .at(pc);
      }
      restart();
    } else if (++rounds >= ROUNDS_BEFORE_WATCHING && Long.bitCount(rounds) == 1) {
      save();
    }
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
    steering = null;
    watching = true;
  }

  private boolean repeats() {
    if (steering == null) steering = new Steering(program, executed());
    for (int i = 0; i < savedRows.length; i++) {
      int row = (lastDifferentRow + i) % savedRows.length;
      if (differ(savedRows[row], registers.row(row), steering.of(row))) {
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

  private Instruction[] executed() {
    List<Instruction> executed = new ArrayList<>();
    for (int pc = 0; pc < visits.length; pc++) {
      if (visits[pc] != 0) executed.add(program.code()[pc]);
    }
    return executed.toArray(new Instruction[0]);
  }

  /** The read that ran most, which is the awaited one rather than an occasional poll; or -1. */
  private int busiestRead() {
    int busiest = -1;
    long most = 0;
    for (int pc = 0; pc < visits.length; pc++) {
      Instruction instruction = program.code()[pc];
      for (Step step : instruction.steps()) {
        // A guarded read may have been passed over on most of its visits.
        long weight = instruction.guard() == Emitter.ALWAYS ? 2 * visits[pc] : visits[pc];
        if (step instanceof Access access && access.reads && weight > most) {
          busiest = pc;
          most = weight;
        }
      }
    }
    return busiest;
  }
}
