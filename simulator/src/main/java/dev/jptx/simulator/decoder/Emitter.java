package dev.jptx.simulator.decoder;

import dev.jptx.simulator.async.AsyncStep;
import dev.jptx.simulator.async.Wait;
import dev.jptx.simulator.memory.MemoryOrder;
import dev.jptx.simulator.memory.VariableLayout;
import dev.jptx.simulator.numeric.Floats;
import dev.jptx.simulator.numeric.LaneOp;
import dev.jptx.simulator.numeric.PtxType;
import dev.jptx.simulator.numeric.Rounding;
import dev.jptx.simulator.program.DecodedEntry;
import dev.jptx.simulator.program.DecodedInstruction;
import dev.jptx.simulator.program.Flow;
import dev.jptx.simulator.program.Preset;
import dev.jptx.simulator.program.RunOrder;
import dev.jptx.simulator.program.SpecialRegister;
import dev.jptx.simulator.steps.Access;
import dev.jptx.simulator.steps.Atomic;
import dev.jptx.simulator.steps.Collective;
import dev.jptx.simulator.steps.Compute;
import dev.jptx.simulator.steps.RegisterFile;
import dev.jptx.simulator.steps.Step;
import dev.jptx.simulator.syntax.ParsedModule;
import dev.jptx.simulator.syntax.Routine;
import dev.jptx.simulator.syntax.Space;
import dev.jptx.simulator.syntax.Statement;
import dev.jptx.simulator.syntax.Variable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/**
 * Builds a program. Every value is a row of the register file, known by its number: PTX registers,
 * constants, and the temporaries that carry values between the steps of one instruction.
 */
final class Emitter {
  private static final int[] NO_TARGETS = {};
  private static final String DYNAMIC_SHARED = "dynamic shared memory";

  final VariableLayout layout;
  private final List<DecodedInstruction> code = new ArrayList<>();
  private final List<Preset> presets = new ArrayList<>();
  private final Map<String, Integer> named = new HashMap<>();
  private final Map<Long, Integer> constants = new HashMap<>();
  private final List<Integer> temporaries = new ArrayList<>();
  private final List<Collective> collectives = new ArrayList<>();
  private final Map<String, Integer> collectiveNumbers = new HashMap<>();
  private int rows = RegisterFile.UNSET + 1;
  private int accesses;
  private boolean cooperative;
  private boolean finelyOrdered;
  private boolean hasBlockScope;
  private boolean asynchronous;

  private final List<Step> steps = new ArrayList<>();
  private Statement.Site site = new Statement.Site(0, "", "", 0);
  private int guard = DecodedInstruction.ALWAYS;
  private boolean negated;
  private boolean aligned;
  private boolean siteEmitted;
  private int temporariesUsed;

  Emitter(Routine entry) {
    layout = new VariableLayout(entry);
    asynchronous = entry.cluster() != null;
  }

  DecodedEntry program(ParsedModule module, Routine entry) {
    begin(site, DecodedInstruction.ALWAYS, false);
    end(Flow.EXIT);
    DecodedInstruction[] all = code.toArray(new DecodedInstruction[0]);
    markUsedResults();
    if (asynchronous) ProductRegisters.watch(all, temporaries);
    Integer dynamic = named.get(DYNAMIC_SHARED);
    if (dynamic != null) presets.add(new Preset.Constant(dynamic, layout.placeDynamic()));
    return new DecodedEntry(
        module,
        entry,
        all,
        RunOrder.ranks(all),
        rows,
        presets,
        layout,
        collectives,
        accesses,
        cooperative || asynchronous || layout.usesShared(),
        finelyOrdered || asynchronous,
        hasBlockScope,
        asynchronous);
  }

  /** Tells each atomic whether any instruction reads the register that gets its result. */
  private void markUsedResults() {
    BitSet read = new BitSet();
    for (DecodedInstruction instruction : code) {
      for (Step step : instruction.steps()) {
        for (int row : step.inputs) read.set(row);
      }
    }
    for (DecodedInstruction instruction : code) {
      Step[] all = instruction.steps();
      for (Step step : all) {
        if (step instanceof Atomic atomic) {
          int result = all[all.length - 1].destination;
          atomic.resultUsed = read.get(result) && !temporaries.contains(result);
        }
      }
    }
  }

  int pc() {
    return code.size();
  }

  void begin(Statement.Site site, int guard, boolean negated) {
    siteEmitted = false;
    this.site = site;
    aligned = false;
    this.guard = guard;
    this.negated = negated;
    temporariesUsed = 0;
  }

  void end(Flow flow) {
    end(flow, NO_TARGETS, RegisterFile.UNSET);
  }

  /** Ends with a jump, and gives its targets to be filled in. {@code index} picks among several. */
  int[] jump(int count, int index) {
    int[] targets = new int[count];
    end(Flow.JUMP, targets, index);
    return targets;
  }

  /** Sends the lanes that fail the guard to the target given back; the others go on unguarded. */
  int[] jumpUnlessGuarded() {
    if (guard == DecodedInstruction.ALWAYS) return new int[1];
    negated = !negated;
    int[] target = jump(1, RegisterFile.UNSET);
    begin(site, DecodedInstruction.ALWAYS, false);
    return target;
  }

  /**
   * Adds a wait, which each lane repeats until its result is false, and then {@code rest}. The
   * statement counts once in a profile.
   */
  void await(Supplier<Wait> attempt, Runnable rest) {
    int[] skip = jumpUnlessGuarded();
    end(Flow.NEXT);
    int start = pc();
    int again = row("wait again");
    move(again, add(attempt.get()));
    end(Flow.NEXT);
    guard = again;
    negated = false;
    jump(1, RegisterFile.UNSET)[0] = start;
    guard = DecodedInstruction.ALWAYS;
    rest.run();
    end(Flow.NEXT);
    skip[0] = pc();
  }

  /** Runs the one of {@code count} alternatives that the row {@code index} names. */
  void dispatch(int index, int count, IntConsumer alternative) {
    int[] targets = jump(count, index);
    List<int[]> ends = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      targets[i] = pc();
      alternative.accept(i);
      ends.add(jump(1, RegisterFile.UNSET));
    }
    for (int[] target : ends) target[0] = pc();
  }

  /** Ends with a collective, which all instructions with that key share. More steps may follow. */
  void collective(Flow flow, String key, Collective collective) {
    int number = collectiveNumbers.getOrDefault(key, collectives.size());
    if (collectiveNumbers.put(key, number) == null) collectives.add(collective);
    markCooperative();
    end(flow, NO_TARGETS, number);
  }

  void markCooperative() {
    cooperative = true;
  }

  void markFinelyOrdered() {
    finelyOrdered = true;
  }

  void noteOrder(MemoryOrder order, Space space) {
    finelyOrdered |= order.acquires() || order.releases();
    hasBlockScope |= order.isForBlock() && !space.isShared();
  }

  void markAligned() {
    aligned = true;
  }

  private void end(Flow flow, int[] targets, int argument) {
    // A statement that does nothing here still counts in a profile.
    if (flow == Flow.NEXT && steps.isEmpty() && siteEmitted) return;
    siteEmitted = true;
    boolean pure = flow == Flow.NEXT;
    for (Step step : steps) pure &= step instanceof Compute;
    code.add(
        new DecodedInstruction(
            site,
            guard,
            negated,
            steps.toArray(new Step[0]),
            pure,
            flow,
            aligned,
            targets,
            argument));
    steps.clear();
  }

  /** The row of a register, or of other state that outlives an instruction. */
  int row(String key) {
    Integer row = named.putIfAbsent(key, rows);
    return row != null ? row : rows++;
  }

  int constant(long value) {
    Integer row = constants.putIfAbsent(value, rows);
    return row != null ? row : preset(new Preset.Constant(rows, value));
  }

  int float64(double value) {
    return constant(Floats.bits(value));
  }

  int argument(int offset, int bytes) {
    Integer row = named.putIfAbsent("argument " + offset + " " + bytes, rows);
    return row != null ? row : preset(new Preset.Argument(rows, offset, bytes));
  }

  int global(Variable variable) {
    Integer row = named.putIfAbsent("global " + variable.id(), rows);
    return row != null ? row : preset(new Preset.Global(rows, variable));
  }

  /** The address of a slot. That of dynamic shared memory is known only at the end. */
  int address(VariableLayout.Slot slot) {
    return slot.size() == VariableLayout.DYNAMIC ? row(DYNAMIC_SHARED) : constant(slot.address());
  }

  int special(SpecialRegister register) {
    Integer row = named.putIfAbsent(register.name(), rows);
    return row != null ? row : preset(new Preset.Builtin(rows, register));
  }

  private int preset(Preset preset) {
    presets.add(preset);
    return rows++;
  }

  /** Where the {@code index}th of {@code count} elements of {@code bytes} bytes each lies. */
  Access.Target target(Operands.Place place, int bytes, int count, int index, MemoryOrder order) {
    noteOrder(order, place.space());
    return new Access.Target(
        accesses++,
        place.space(),
        place.row(),
        place.offset() + (long) index * bytes,
        bytes,
        index == 0 ? count * bytes : 0,
        order);
  }

  /** Adds a step, and gives the temporary that it writes if it has a result. */
  int add(Step step) {
    if (temporariesUsed == temporaries.size()) temporaries.add(rows++);
    step.destination = temporaries.get(temporariesUsed++);
    steps.add(step);
    asynchronous |= step instanceof AsyncStep;
    return step.destination;
  }

  int op(LaneOp op, PtxType type, int... operands) {
    return op(op, type, 0, Rounding.NEAREST, operands);
  }

  /** An operation with a {@code detail}, which {@link LaneOp} explains. */
  int opWith(LaneOp op, PtxType type, long detail, int... operands) {
    return op(op, type, detail, Rounding.NEAREST, operands);
  }

  int rounded(LaneOp op, PtxType type, Rounding rounding, int... operands) {
    return op(op, type, 0, rounding, operands);
  }

  private int op(LaneOp op, PtxType type, long detail, Rounding rounding, int[] operands) {
    return add(new Compute(op, type, detail, rounding, operands));
  }

  void copy(int row, int value) {
    Step step = new Compute(LaneOp.MOVE, PtxType.B64, 0, Rounding.NEAREST, new int[] {value});
    step.destination = row;
    steps.add(step);
  }

  /** Like {@link #copy}, but cheaper, for a value that no later step reads. */
  void move(int row, int value) {
    Step last = steps.isEmpty() ? null : steps.get(steps.size() - 1);
    if (last != null && last.destination == value && temporaries.contains(value)) {
      last.destination = row;
    } else {
      copy(row, value);
    }
  }

  /** The value in a row that no write to a register can change. */
  int snapshot(int value) {
    return temporaries.contains(value) ? value : op(LaneOp.MOVE, PtxType.B64, value);
  }

  /** Cuts a value, or extends it by the sign of {@code from}. */
  int resize(int value, PtxType from, PtxType to) {
    if (to.bits < from.bits) return op(LaneOp.MOVE, to, value);
    return to.bits > from.bits && from.isSigned()
        ? opWith(LaneOp.EXTEND, from, to.mask, value)
        : value;
  }

  int not(PtxType type, int value) {
    return op(LaneOp.XOR, type, value, constant(type.mask));
  }

  int and(int value, long mask) {
    return op(LaneOp.AND, PtxType.B64, value, constant(mask));
  }

  int equal(int a, long b) {
    return op(LaneOp.EQUAL, PtxType.B64, a, constant(b));
  }

  int less(PtxType type, int a, int b) {
    return op(LaneOp.LESS, type, a, b);
  }

  int select(int predicate, int yes, int no) {
    return op(LaneOp.SELECT, PtxType.B64, yes, no, predicate);
  }

  int min(PtxType type, int a, int b) {
    return select(less(type, a, b), a, b);
  }

  int max(PtxType type, int a, int b) {
    return select(less(type, a, b), b, a);
  }

  /** The {@code bits} bits from {@code position} up, zero-extended. */
  int field(int value, int position, int bits) {
    int shifted =
        position == 0 ? value : op(LaneOp.SHIFT_RIGHT, PtxType.B64, value, constant(position));
    return and(shifted, -1L >>> -bits);
  }

  /** {@code high} above the {@code bits} bits of {@code low}. */
  int pack(int low, int high, int bits) {
    return op(
        LaneOp.OR, PtxType.B64, low, op(LaneOp.SHIFT_LEFT, PtxType.B64, high, constant(bits)));
  }
}
