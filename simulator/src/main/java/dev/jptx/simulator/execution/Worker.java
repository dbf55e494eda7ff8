package dev.jptx.simulator.execution;

import dev.jptx.simulator.SimulationException;
import dev.jptx.simulator.SimulationException.Action;
import dev.jptx.simulator.SimulationException.Kind;
import dev.jptx.simulator.async.AsyncChecker;
import dev.jptx.simulator.async.AsyncContext;
import dev.jptx.simulator.async.AsyncState;
import dev.jptx.simulator.memory.Page;
import dev.jptx.simulator.memory.VariableLayout;
import dev.jptx.simulator.program.DecodedInstruction;
import dev.jptx.simulator.program.Flow;
import dev.jptx.simulator.program.LaneGroup;
import dev.jptx.simulator.program.Preset;
import dev.jptx.simulator.sanitizer.Sanitizer;
import dev.jptx.simulator.steps.Access;
import dev.jptx.simulator.steps.AccessChecker;
import dev.jptx.simulator.steps.LaneFault;
import dev.jptx.simulator.steps.Lanes;
import dev.jptx.simulator.steps.RegisterFile;
import dev.jptx.simulator.steps.Step;
import dev.jptx.simulator.syntax.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs blocks on one core, a pass of them at a time, with a lane for each of their threads. Each
 * block of a cluster has a worker of its own, and a {@link ClusterRun} gives them turns.
 */
final class Worker extends AsyncContext {
  /** Loop iterations between calls of {@link GridRun#poll}. */
  private static final int TRIPS_PER_POLL = 64;

  /** Polls after which a loop with plain reads yields to the other lanes. */
  private static final int POLLS_PER_TURN = 256;

  private static final int NO_RANK = -1;

  private final GridRun launch;
  private final AddressSpaces memory;
  private final SpinDetector spins;
  private final @Nullable Sanitizer sanitizer;
  private final @Nullable Profiler profiler;
  private final DecodedInstruction[] code;
  private final int[] ranks;
  private final Scheduler scheduler;
  private final int threads;
  private final int capacity;
  private final Lanes everyLane;
  private final Lanes noLane;
  private final List<Preset.Builtin> blockIndices = new ArrayList<>();
  private final ClusterRun cluster;
  private @Nullable AsyncState block;
  private long firstBlock;
  private int pc;
  private int trips;
  private int pollsInTurn;
  private boolean hasRead;

  /** The highest rank among this iteration's reads that may be part of a spin. */
  private int waitingRank;

  Worker(GridRun launch, ClusterRun cluster) {
    super(new RegisterFile(launch.program.rows(), launch.lanesPerPass()));
    this.cluster = cluster;
    this.launch = launch;
    code = launch.program.code();
    ranks = launch.program.ranks();
    threads = (int) launch.shape.threadsPerBlock();
    capacity = launch.lanesPerPass();
    everyLane = Lanes.firstOf(capacity, capacity);
    noLane = Lanes.firstOf(0, capacity);
    memory = new AddressSpaces(launch, capacity, cluster.memories);
    sanitizer =
        launch.shadows == null
            ? null
            : new Sanitizer(this, launch.program, launch.shadows, threads, cluster.sanitizers);
    profiler = launch.newProfiler();
    scheduler =
        new Scheduler(
            launch.program, registers, sanitizer == null ? null : sanitizer.convergence, capacity);
    spins = new SpinDetector(launch, registers, scheduler);
    for (Preset preset : launch.program.presets()) fill(preset);
  }

  private void fill(Preset preset) {
    long[] row = registers.preset(preset.row());
    if (preset instanceof Preset.Builtin special) {
      if (special.register().variesByBlock()) blockIndices.add(special);
      for (int lane = 0; lane < capacity; lane++)
        row[lane] =
            lane < threads ? special.register().value(launch.shape, 0, lane) : row[lane - threads];
    } else {
      Arrays.fill(row, launch.valueOf(preset));
    }
  }

  @Override
  public int pc() {
    return pc;
  }

  @Override
  public Page resolve(Access.Target access, long address, int lane, boolean writing) {
    return memory.resolve(access, address, lane, writing);
  }

  @Override
  public @Nullable AccessChecker checker() {
    return sanitizer;
  }

  @Override
  public void profile(Access.Target access, boolean writes, long[] addresses, Lanes lanes) {
    if (profiler != null) profiler.access(access, writes, addresses, lanes);
  }

  @Override
  public void profileAtomic(Access.Target access, Lanes lanes) {
    if (profiler != null) profiler.atomic(access, registers.row(access.row()), lanes);
  }

  @Override
  public void profileBulk(boolean writes, long sectors) {
    if (profiler != null) profiler.global(writes, sectors);
  }

  @Override
  public AsyncState block() {
    return Objects.requireNonNull(block);
  }

  @Override
  public VariableLayout layout() {
    return launch.program.layout();
  }

  @Override
  public @Nullable AsyncChecker asyncChecker() {
    return sanitizer == null ? null : sanitizer.async;
  }

  @Override
  public boolean isIdle() {
    return cluster.isIdle();
  }

  @Override
  public void noteChange() {
    spins.memoryChanged();
  }

  @Override
  public void noteRead(boolean waiting) {
    hasRead = true;
    if (waiting) waitingRank = Math.max(waitingRank, ranks[pc]);
  }

  @Override
  public void noteWrite(Lanes lanes) {
    if (sanitizer != null) sanitizer.convergence.store(pc, lanes, scheduler.waiting());
  }

  /** Prepares to run these blocks. The state is null unless the entry is asynchronous. */
  void start(long firstBlock, int blocks, @Nullable AsyncState state) {
    block = state;
    this.firstBlock = firstBlock;
    registers.reset();
    memory.reset();
    if (sanitizer != null) sanitizer.start(firstBlock);
    pollsInTurn = 0;
    waitingRank = NO_RANK;
    spins.restart();
    for (Preset.Builtin index : blockIndices) {
      for (int i = 0; i < blocks; i++) {
        Arrays.fill(
            registers.row(index.row()),
            i * threads,
            (i + 1) * threads,
            index.register().value(launch.shape, firstBlock + i, 0));
      }
    }
    scheduler.start(
        blocks * threads == capacity ? everyLane : Lanes.firstOf(blocks * threads, capacity));
  }

  boolean isRunning() {
    return scheduler.hasReady() || scheduler.hasDeferred();
  }

  /**
   * Runs until every lane has exited, waits or may be spinning, or until the launch is stopped.
   * Tells whether memory changed.
   */
  boolean runRound() {
    try {
      do {
        if (launch.isStopped()) return false;
        LaneGroup group = scheduler.next();
        pc = group.pc();
        run(group.lanes());
      } while (scheduler.hasReady());
      boolean changed = spins.hasChangedMemory();
      if (scheduler.hasDeferred()) {
        spins.endRound();
      } else {
        finish();
      }
      return changed;
    } catch (LaneFault fault) {
      throw locate(sanitizer == null ? fault : sanitizer.convergence.explain(fault));
    }
  }

  private void finish() {
    if (!scheduler.waiting().isEmpty()) throw deadlock(scheduler.waiting());
    if (block != null) {
      if (sanitizer != null) sanitizer.async.exit();
      block.finish(this);
    }
    spins.restart();
  }

  boolean spinsIn(long epoch) {
    return spins.spinsIn(epoch);
  }

  ThreadFailure endlessSpin() {
    return locate(spins.deadlock(block));
  }

  private LaneFault deadlock(List<LaneGroup> waiting) {
    LaneFault misuse =
        sanitizer == null ? null : sanitizer.convergence.explainDeadlock(waiting, scheduler.live());
    if (misuse != null) return misuse;
    LaneGroup first = waiting.get(0);
    LaneFault fault =
        new LaneFault(
                Kind.DEADLOCK,
                first.lanes().first(),
                "deadlock: the threads that this one waits for never come")
            .at(first.pc());
    for (LaneGroup other : waiting) {
      if (other.pc() != first.pc())
        return fault.against(
            new LaneFault.Party(firstBlock, other.lanes().first(), other.pc(), Action.NONE));
    }
    return fault;
  }

  /** Runs lanes from {@code pc} until they branch, exit, wait, or reconverge with others. */
  private void run(Lanes lanes) {
    while (!scheduler.shouldYield(pc)) {
      DecodedInstruction instruction = code[pc];
      spins.visit(pc, lanes);
      if (profiler != null) profiler.instruction(pc, lanes);
      Lanes active =
          instruction.guard() == DecodedInstruction.ALWAYS ? lanes : guarded(instruction, lanes);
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

  private Lanes guarded(DecodedInstruction instruction, Lanes lanes) {
    int guard = instruction.guard();
    if (!instruction.pure()) registers.require(guard, lanes, "the guard");
    long[] passing = new long[lanes.wordCount()];
    for (int word = 0; word < passing.length; word++) {
      if (lanes.word(word) == 0) continue;
      long truths = registers.truths(guard, word);
      long unknown = lanes.word(word) & registers.unset(guard, word);
      passing[word] = lanes.word(word) & ~unknown & (instruction.negated() ? ~truths : truths);
      if (unknown != 0) {
        // With an unset guard, the result is unset.
        for (Step step : instruction.steps())
          registers.markUnset(step.destination, word, unknown, unknown);
      }
    }
    return lanes.subset(passing);
  }

  private void leave(DecodedInstruction instruction, Lanes lanes, Lanes others) {
    switch (instruction.flow()) {
      case JUMP -> {
        if (instruction.argument() == RegisterFile.UNSET) {
          if (profiler != null) profiler.branch(List.of(lanes, others));
          jump(instruction.targets()[0], lanes);
        } else {
          jumpByIndex(instruction.targets(), instruction.argument(), lanes, others);
        }
      }
      case EXIT -> {
        if (profiler != null) profiler.branch(List.of(lanes, others));
        if (block != null) block.exit(this, lanes);
        scheduler.exit(lanes);
      }
      case TRAP -> throw new LaneFault(Kind.TRAP, lanes.first(), "the kernel trapped");
      default -> {
        if (scheduler.closesLoop(pc)) launch.poll(false);
        scheduler.arrive(pc, lanes);
      }
    }
  }

  private void jump(int target, Lanes lanes) {
    if (ranks[target] <= ranks[pc] && shouldYieldLoop(target)) {
      scheduler.defer(target, lanes);
    } else {
      scheduler.add(target, lanes);
    }
  }

  /** Whether lanes that take a back edge should yield to all the others. */
  private boolean shouldYieldLoop(int loop) {
    boolean waiting = waitingRank >= ranks[loop];
    waitingRank = NO_RANK;
    if (++trips % TRIPS_PER_POLL != 0) return waiting;
    launch.poll(waiting);
    // Any read may be a spin, but yielding early would keep lanes from reconverging after the loop.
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
        throw new LaneFault(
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

  private ThreadFailure locate(LaneFault fault) {
    int at = fault.pc == LaneFault.HERE ? pc : fault.pc;
    LaneFault.Party other = fault.other;
    return new ThreadFailure(
        fault,
        side(new LaneFault.Party(firstBlock, fault.lane, at, fault.action)),
        other == null ? null : side(other));
  }

  private SimulationException.Side side(LaneFault.Party party) {
    Statement.Site site = code[party.pc()].site();
    long first = party.block() == LaneFault.Party.THIS_BLOCK ? firstBlock : party.block();
    return new SimulationException.Side(
        launch.shape.blockAt(first + party.lane() / threads),
        launch.shape.threadAt(party.lane() % threads),
        site.line(),
        site.text(),
        site.sourceFile(),
        site.sourceLine(),
        party.action());
  }
}
