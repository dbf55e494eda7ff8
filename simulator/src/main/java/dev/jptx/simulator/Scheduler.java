package dev.jptx.simulator;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Knows where a worker's lanes are when they are not running, and who runs next. */
final class Scheduler {
  /** Lanes at one instruction. */
  record Group(int pc, Lanes lanes) {}

  private final Program program;
  private final Registers registers;
  private final @Nullable Convergence convergence;

  /** By falling rank, so that the last runs next. */
  private final List<Group> ready = new ArrayList<>();

  /** Groups that may be spinning, set aside until the others have had a turn. */
  private final List<Group> resting = new ArrayList<>();

  /** Groups at an instruction that waits for a collective. */
  private final List<Group> waiting = new ArrayList<>();

  private final Lanes[] arrived;
  private final Lanes none;
  private Lanes live;
  private int nextRank = Integer.MAX_VALUE;

  Scheduler(Program program, Registers registers, @Nullable Convergence convergence, int capacity) {
    this.convergence = convergence;
    this.program = program;
    this.registers = registers;
    arrived = new Lanes[program.collectives().size()];
    none = Lanes.firstOf(0, capacity);
    live = none;
  }

  void start(Lanes lanes) {
    Arrays.fill(arrived, none);
    live = lanes;
    add(0, lanes);
  }

  /** Whether lanes at {@code pc} should stop: others are there to join them, or are behind them. */
  boolean shouldYield(int pc) {
    return program.ranks()[pc] >= nextRank;
  }

  /**
   * Whether going on from {@code pc} ends a trip, as in a loop that is entered at its last test.
   */
  boolean closesLoop(int pc) {
    return program.ranks()[pc + 1] < program.ranks()[pc];
  }

  void add(int pc, Lanes lanes) {
    int[] ranks = program.ranks();
    int index = ready.size();
    while (index > 0 && ranks[ready.get(index - 1).pc] < ranks[pc]) index--;
    if (index > 0 && ready.get(index - 1).pc == pc) {
      ready.set(index - 1, new Group(pc, ready.get(index - 1).lanes.plus(lanes)));
    } else {
      ready.add(index, new Group(pc, lanes));
    }
    nextRank = Math.min(nextRank, ranks[pc]);
  }

  void rest(int pc, Lanes lanes) {
    resting.add(new Group(pc, lanes));
  }

  boolean hasReady() {
    return !ready.isEmpty();
  }

  boolean hasResting() {
    return !resting.isEmpty();
  }

  List<Group> waiting() {
    return waiting;
  }

  Lanes live() {
    return live;
  }

  /** Where each lane rests or waits; -1 for the others. */
  int[] places() {
    int[] places = new int[registers.scratch.length];
    Arrays.fill(places, -1);
    for (List<Group> groups : List.of(resting, waiting)) {
      for (Group group : groups) {
        for (int lane = group.lanes.first(); lane >= 0; lane = group.lanes.after(lane))
          places[lane] = group.pc;
      }
    }
    return places;
  }

  /** Takes the group that runs next, of which there must be one, ready or resting. */
  Group next() {
    if (ready.isEmpty()) {
      for (Group group : resting) add(group.pc, group.lanes);
      resting.clear();
    }
    Group next = ready.remove(ready.size() - 1);
    nextRank =
        ready.isEmpty() ? Integer.MAX_VALUE : program.ranks()[ready.get(ready.size() - 1).pc];
    return next;
  }

  /** Nobody waits for lanes that have exited, so this may complete a collective. */
  void exit(Lanes lanes) {
    if (arrived.length == 0) return;
    live = live.minus(lanes);
    for (int collective = 0; collective < arrived.length; collective++) settle(collective);
  }

  void arrive(int pc, Lanes lanes) {
    Instruction instruction = program.code()[pc];
    if (convergence != null) convergence.arrive(pc, lanes);
    if (instruction.flow() == Flow.WAIT) {
      waiting.add(new Group(pc, lanes));
    } else {
      pass(pc, lanes);
    }
    int collective = instruction.argument();
    arrived[collective] = arrived[collective].plus(lanes);
    settle(collective);
  }

  /** Lets lanes go on from a collective. */
  private void pass(int pc, Lanes lanes) {
    if (closesLoop(pc)) {
      rest(pc + 1, lanes);
    } else {
      add(pc + 1, lanes);
    }
  }

  private void settle(int collective) {
    while (!arrived[collective].isEmpty()) {
      Lanes done =
          program.collectives().get(collective).complete(registers, arrived[collective], live);
      if (done.isEmpty()) return;
      if (convergence != null) convergence.complete(program.collectives().get(collective), done);
      arrived[collective] = arrived[collective].minus(done);
      for (int i = waiting.size() - 1; i >= 0; i--) {
        if (program.code()[waiting.get(i).pc].argument() != collective) continue;
        Group group = waiting.remove(i);
        Lanes staying = group.lanes.minus(done);
        if (staying.count() < group.lanes.count()) pass(group.pc, group.lanes.minus(staying));
        if (!staying.isEmpty()) waiting.add(new Group(group.pc, staying));
      }
    }
  }
}
