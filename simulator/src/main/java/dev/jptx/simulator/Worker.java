package dev.jptx.simulator;

import dev.jptx.simulator.SimulationException.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs blocks on one core, a pass of them at a time, with a lane for each of their threads. */
final class Worker {
  /** How many trips round loops pass between looks at the rest of the launch. */
  private static final int TRIPS_PER_POLL = 64;

  final Launch launch;
  final Registers registers;
  final AddressSpaces memory;

  /** Set by an access with which a loop could be waiting for another thread. */
  boolean mayBeWaiting;

  private final Instruction[] code;
  private final Scheduler scheduler;
  private final int threads;
  private final int capacity;
  private final Lanes everyLane;
  private final List<Preset.SpecialRegister> blockIndices = new ArrayList<>();
  private long firstBlock;
  private int pc;
  private int trips;

  Worker(Launch launch) {
    this.launch = launch;
    code = launch.program.code();
    threads = (int) launch.block.volume();
    capacity = threads * launch.blocksPerPass;
    everyLane = Lanes.firstOf(capacity, capacity);
    registers = new Registers(launch.program, capacity);
    memory = new AddressSpaces(launch, capacity);
    scheduler = new Scheduler(launch.program, registers, capacity);
    for (Preset preset : launch.program.presets()) fill(preset);
  }

  private void fill(Preset preset) {
    long[] row = registers.row(preset.row());
    if (preset instanceof Preset.Constant constant) {
      Arrays.fill(row, constant.value());
    } else if (preset instanceof Preset.Argument argument) {
      Arrays.fill(row, Page.get(launch.parameters, argument.offset(), argument.bytes()));
    } else if (preset instanceof Preset.Global global) {
      Arrays.fill(row, launch.heap.addressOf(launch.entry.module(), global.variable()));
    } else if (preset instanceof Preset.SpecialRegister special) {
      if (special.register().variesByBlock()) blockIndices.add(special);
      for (int lane = 0; lane < capacity; lane++)
        row[lane] =
            lane < threads ? special.register().value(launch, 0, lane) : row[lane - threads];
    }
  }

  /** Runs these blocks to their end, or until the launch is stopped. */
  void runPass(long firstBlock, int blocks) {
    this.firstBlock = firstBlock;
    registers.reset();
    memory.reset();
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
      for (Scheduler.Group group = scheduler.next(); group != null; group = scheduler.next()) {
        if (launch.isStopped()) return;
        pc = group.pc();
        run(group.lanes());
      }
      Scheduler.Group stuck = scheduler.stuck();
      if (stuck != null) {
        pc = stuck.pc();
        throw new Fault(
            Kind.DEADLOCK,
            stuck.lanes().first(),
            "deadlock: the threads that this one waits for never come");
      }
    } catch (Fault fault) {
      throw explain(fault);
    }
  }

  /** Runs lanes from {@code pc} until they part, leave, wait, or catch up with others. */
  private void run(Lanes lanes) {
    while (!scheduler.shouldYield(pc)) {
      Instruction instruction = code[pc];
      Lanes active = instruction.guard() == Emitter.ALWAYS ? lanes : guarded(instruction, lanes);
      if (!active.isEmpty()) {
        for (Step step : instruction.steps()) step.run(this, active);
        if (instruction.flow() != Flow.NEXT) {
          if (active.count() < lanes.count()) scheduler.add(pc + 1, lanes.minus(active));
          leave(instruction, active);
          return;
        }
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

  private void leave(Instruction instruction, Lanes lanes) {
    switch (instruction.flow()) {
      case JUMP -> {
        if (instruction.argument() == Emitter.UNSET) {
          jump(instruction.targets()[0], lanes);
        } else {
          jumpByIndex(instruction.targets(), instruction.argument(), lanes);
        }
      }
      case EXIT -> scheduler.exit(lanes);
      case TRAP -> throw new Fault(Kind.TRAP, lanes.first(), "the kernel trapped");
      default -> scheduler.arrive(pc, lanes);
    }
  }

  private void jump(int target, Lanes lanes) {
    if (target <= pc && ++trips % TRIPS_PER_POLL == 0) {
      launch.poll();
      if (mayBeWaiting) {
        mayBeWaiting = false;
        scheduler.rest(target, lanes);
        return;
      }
    }
    scheduler.add(target, lanes);
  }

  private void jumpByIndex(int[] targets, int row, Lanes lanes) {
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
      rest = rest.minus(group);
    }
  }

  private SimulationException explain(Fault fault) {
    Statement.Site site = code[pc].site();
    return new SimulationException(
        fault.kind,
        fault.problem,
        launch.entry.name(),
        new SimulationException.Side(
            launch.grid.position(firstBlock + fault.lane / threads),
            launch.block.position(fault.lane % threads),
            site.line(),
            site.text(),
            site.sourceFile(),
            site.sourceLine(),
            SimulationException.Action.NONE),
        null,
        null);
  }
}
