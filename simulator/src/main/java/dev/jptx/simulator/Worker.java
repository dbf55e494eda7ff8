package dev.jptx.simulator;

import dev.jptx.simulator.SimulationException.Action;
import dev.jptx.simulator.SimulationException.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs blocks on one core, a pass of them at a time, with a lane for each of their threads. */
final class Worker {
  /** How many trips round loops pass between looks at the rest of the launch. */
  private static final int TRIPS_PER_POLL = 64;

  /** How many of those looks a loop with plain reads may keep other lanes waiting for. */
  private static final int POLLS_PER_TURN = 256;

  private static final int NO_RANK = -1;

  final Launch launch;
  final Registers registers;
  final AddressSpaces memory;

  final SpinWatch watch;
  final @Nullable Sanitizer sanitizer;
  final @Nullable Profiler profiler;

  private final Instruction[] code;
  private final int[] ranks;
  private final Scheduler scheduler;
  private final int threads;
  private final int capacity;
  private final Lanes everyLane;
  private final Lanes noLane;
  private final List<Preset.SpecialRegister> blockIndices = new ArrayList<>();
  private long firstBlock;
  private int pc;
  private int trips;
  private int pollsInTurn;
  private boolean hasRead;

  /** The last in rank of the reads since the last trip that looked like waiting for a thread. */
  private int waitingRank;

  Worker(Launch launch) {
    this.launch = launch;
    code = launch.program.code();
    ranks = launch.program.ranks();
    threads = (int) launch.block.volume();
    capacity = threads * launch.blocksPerPass;
    everyLane = Lanes.firstOf(capacity, capacity);
    noLane = Lanes.firstOf(0, capacity);
    registers = new Registers(launch.program, capacity);
    memory = new AddressSpaces(launch, capacity);
    sanitizer = launch.shadows == null ? null : new Sanitizer(this, launch.shadows, threads);
    profiler = launch.newProfiler();
    scheduler =
        new Scheduler(
            launch.program, registers, sanitizer == null ? null : sanitizer.convergence, capacity);
    watch = new SpinWatch(launch, registers, scheduler);
    for (Preset preset : launch.program.presets()) fill(preset);
  }

  private void fill(Preset preset) {
    long[] row = registers.row(preset.row());
    if (preset instanceof Preset.SpecialRegister special) {
      if (special.register().variesByBlock()) blockIndices.add(special);
      for (int lane = 0; lane < capacity; lane++)
        row[lane] =
            lane < threads ? special.register().value(launch, 0, lane) : row[lane - threads];
    } else {
      Arrays.fill(row, launch.valueOf(preset));
    }
  }

  int pc() {
    return pc;
  }

  /** Notes a read, and whether it is of the kind with which threads wait for each other. */
  void noteRead(boolean waiting) {
    hasRead = true;
    if (waiting) waitingRank = Math.max(waitingRank, ranks[pc]);
  }

  void noteWrite(Lanes lanes) {
    if (sanitizer != null) sanitizer.convergence.store(pc, lanes, scheduler.waiting());
  }

  /** Runs these blocks to their end, or until the launch is stopped. */
  void runPass(long firstBlock, int blocks) {
    this.firstBlock = firstBlock;
    registers.reset();
    memory.reset();
    if (sanitizer != null) sanitizer.start(firstBlock);
    pollsInTurn = 0;
    waitingRank = NO_RANK;
    watch.restart();
    for (Preset.SpecialRegister index : blockIndices) {
      for (int block = 0; block < blocks; block++) {
        Arrays.fill(
            registers.row(index.row()),
            block * threads,
            (block + 1) * threads,
            index.register().value(launch, firstBlock + block, 0));
      }
    }
    scheduler.start(
        blocks * threads == capacity ? everyLane : Lanes.firstOf(blocks * threads, capacity));
    try {
      while (scheduler.hasReady() || scheduler.hasResting()) {
        if (!scheduler.hasReady()) watch.endRound(firstBlock);
        if (launch.isStopped()) return;
        Scheduler.Group group = scheduler.next();
        pc = group.pc();
        run(group.lanes());
      }
      if (!scheduler.waiting().isEmpty()) throw deadlock(scheduler.waiting());
      watch.restart();
    } catch (Fault fault) {
      throw explain(sanitizer == null ? fault : sanitizer.convergence.explain(fault));
    }
  }

  private Fault deadlock(List<Scheduler.Group> waiting) {
    Fault misuse =
        sanitizer == null
            ? null
            : sanitizer.convergence.explainStandstill(waiting, scheduler.live());
    if (misuse != null) return misuse;
    Scheduler.Group first = waiting.get(0);
    Fault fault =
        new Fault(
                Kind.DEADLOCK,
                first.lanes().first(),
                "deadlock: the threads that this one waits for never come")
            .at(first.pc());
    for (Scheduler.Group other : waiting) {
      if (other.pc() != first.pc())
        return fault.against(
            new Fault.Party(firstBlock, other.lanes().first(), other.pc(), Action.NONE));
    }
    return fault;
  }

  /** Runs lanes from {@code pc} until they part, leave, wait, or catch up with others. */
  private void run(Lanes lanes) {
    while (!scheduler.shouldYield(pc)) {
      Instruction instruction = code[pc];
      watch.visit(pc, lanes);
      if (profiler != null) profiler.instruction(pc, lanes);
      Lanes active = instruction.guard() == Emitter.ALWAYS ? lanes : guarded(instruction, lanes);
      if (!active.isEmpty()) {
        for (Step step : instruction.steps()) step.run(this, active);
        if (instruction.flow() != Flow.NEXT) {
          Lanes others = active.count() < lanes.count() ? lanes.minus(active) : noLane;
          if (!others.isEmpty()) jump(pc + 1, others);
          leave(instruction, active, others);
          return;
        }
      }
      if (scheduler.closesLoop(pc)) {
        jump(pc + 1, lanes);
        return;
      }
      pc++;
    }
    scheduler.add(pc, lanes);
  }

  private Lanes guarded(Instruction instruction, Lanes lanes) {
    int guard = instruction.guard();
    if (!instruction.pure()) registers.require(guard, lanes, "the guard");
    long[] passing = new long[lanes.wordCount()];
    for (int word = 0; word < passing.length; word++) {
      if (lanes.word(word) == 0) continue;
      long truths = registers.truths(guard, word);
      long unknown = lanes.word(word) & registers.unset(guard, word);
      passing[word] = lanes.word(word) & ~unknown & (instruction.negated() ? ~truths : truths);
      if (unknown != 0) {
        // Nobody knows whether these lanes get the result or keep what they had.
        for (Step step : instruction.steps())
          registers.markUnset(step.destination, word, unknown, unknown);
      }
    }
    return lanes.subset(passing);
  }

  private void leave(Instruction instruction, Lanes lanes, Lanes others) {
    switch (instruction.flow()) {
      case JUMP -> {
        if (instruction.argument() == Emitter.UNSET) {
          if (profiler != null) profiler.branch(List.of(lanes, others));
          jump(instruction.targets()[0], lanes);
        } else {
          jumpByIndex(instruction.targets(), instruction.argument(), lanes, others);
        }
      }
      case EXIT -> {
        if (profiler != null) profiler.branch(List.of(lanes, others));
        scheduler.exit(lanes);
      }
      case TRAP -> throw new Fault(Kind.TRAP, lanes.first(), "the kernel trapped");
      default -> {
        if (scheduler.closesLoop(pc)) launch.poll(false);
        scheduler.arrive(pc, lanes);
      }
    }
  }

  private void jump(int target, Lanes lanes) {
    if (ranks[target] <= ranks[pc] && givesWay(target)) {
      scheduler.rest(target, lanes);
    } else {
      scheduler.add(target, lanes);
    }
  }

  /** Whether lanes that go round a loop should let all the others have a turn first. */
  private boolean givesWay(int loop) {
    boolean waiting = waitingRank >= ranks[loop];
    waitingRank = NO_RANK;
    if (++trips % TRIPS_PER_POLL != 0) return waiting;
    launch.poll(waiting);
    // Any read could be a wait, but to give way early would keep lanes from joining after the loop.
    boolean overdue = hasRead && (!scheduler.hasReady() || ++pollsInTurn == POLLS_PER_TURN);
    hasRead = false;
    if (overdue) pollsInTurn = 0;
    return waiting || overdue;
  }

  private void jumpByIndex(int[] targets, int row, Lanes lanes, Lanes others) {
    Map<Integer, Lanes> ways = new HashMap<>();
    ways.put(pc + 1, others);
    long[] indices = registers.require(row, lanes, "the branch index");
    for (Lanes rest = lanes; !rest.isEmpty(); ) {
      long index = indices[rest.first()];
      if (index >= targets.length)
        throw new Fault(
            Kind.BAD_OPERAND,
            rest.first(),
            "branch index " + index + " is outside the " + targets.length + " targets");
      long[] same = new long[rest.wordCount()];
      for (int word = 0; word < same.length; word++)
        same[word] = rest.word(word) & registers.equalTo(row, word, index);
      Lanes group = rest.subset(same);
      jump(targets[(int) index], group);
      ways.put(targets[(int) index], ways.getOrDefault(targets[(int) index], noLane).plus(group));
      rest = rest.minus(group);
    }
    if (profiler != null) profiler.branch(List.copyOf(ways.values()));
  }

  private SimulationException explain(Fault fault) {
    Fault.Party other = fault.other;
    return new SimulationException(
        fault.kind,
        fault.problem,
        launch.entry.name(),
        side(
            new Fault.Party(
                firstBlock, fault.lane, fault.pc == Fault.HERE ? pc : fault.pc, fault.action)),
        other == null ? null : side(other),
        fault.memory);
  }

  private SimulationException.Side side(Fault.Party party) {
    Statement.Site site = code[party.pc()].site();
    return new SimulationException.Side(
        launch.grid.position(party.block() + party.lane() / threads),
        launch.block.position(party.lane() % threads),
        site.line(),
        site.text(),
        site.sourceFile(),
        site.sourceLine(),
        party.action());
  }
}
