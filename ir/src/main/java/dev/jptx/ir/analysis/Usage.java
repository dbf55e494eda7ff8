package dev.jptx.ir.analysis;

import dev.jptx.ir.Aux;
import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.BlockResources;
import dev.jptx.ir.Cell;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Inline;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.Special;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a kernel can do, as far as its launch must know. Later passes do not change it. */
public final class Usage {
  private final List<Value> instructions = new ArrayList<>();

  /** The few instructions that have an {@link Aux}, as every access to memory does. */
  private final List<Value> withAux = new ArrayList<>();

  private final Set<Op> ops = EnumSet.noneOf(Op.class);
  private final Map<Value, List<Value>> incoming = new HashMap<>();

  private final Set<KernelParameter> loaded = new HashSet<>();
  private final Set<KernelParameter> stored = new HashSet<>();

  private final List<Integer> sharedSlots = new ArrayList<>();

  private Usage() {}

  public static Usage of(IrKernel kernel) {
    Usage usage = new Usage();
    for (BasicBlock block : ControlFlow.of(kernel).blocks()) {
      usage.instructions.addAll(block.body());
      if (block.exit() instanceof Exit.Jump jump) {
        List<Value> parameters = jump.target().parameters();
        for (int i = 0; i < parameters.size(); i++) {
          usage
              .incoming
              .computeIfAbsent(parameters.get(i), value -> new ArrayList<>())
              .add(jump.argument(i));
        }
      }
    }
    usage.instructions.forEach(usage::note);
    usage.followSavedAddresses();
    if (usage.has(Op.SHARED)) {
      usage.sharedSlots.addAll(new SharedSlots(kernel).sizes());
    }
    if (usage.has(Op.LOAD_STAGES)) {
      usage.sizesOf(Op.LOAD_STAGES).forEach(usage.sharedSlots::add);
    }
    if (kernel.resources().hasClusters()
        || usage.has(Op.LOAD_STAGES)
        || usage.has(Inline.Lanes.WARPGROUP)) {
      usage.sharedSlots.add(BlockResources.DEPARTURE_BYTES);
    }
    usage.loaded.addAll(usage.arraysBehind(MemoryAccess::read));
    usage.stored.addAll(usage.arraysBehind(MemoryAccess::written));
    return usage;
  }

  private void note(Value instruction) {
    ops.add(instruction.op());
    if (instruction.aux() != Aux.NONE) {
      withAux.add(instruction);
    }
  }

  /** An address that is loaded from the thread's memory may be any that is stored there. */
  private void followSavedAddresses() {
    List<Value> saved = new ArrayList<>();
    for (Value value : ops.contains(Op.STACK) ? instructions : List.<Value>of()) {
      if (value.aux() == Cell.ADDRESS && value.operand(0).type() == Type.LOCAL) {
        if (value.is(Op.STORE)) {
          saved.add(value.operand(1));
        } else {
          incoming.put(value, saved);
        }
      }
    }
  }

  public boolean has(Op op) {
    return ops.contains(op);
  }

  public boolean has(Predicate<Value> instruction) {
    return instructions.stream().anyMatch(instruction);
  }

  /** Whether it has inline PTX that those threads run together. */
  public boolean has(Inline.Lanes lanes) {
    return has(Op.PTX) && all(Inline.class).anyMatch(inline -> inline.lanes() == lanes);
  }

  public List<Value> loadStages() {
    return has(Op.LOAD_STAGES)
        ? instructions.stream().filter(value -> value.is(Op.LOAD_STAGES)).toList()
        : List.of();
  }

  public boolean faults() {
    return has(Op.CHECK);
  }

  /** Whether its threads can depend on each other without a race. */
  public boolean communicates() {
    return ops.stream().anyMatch(Op::isConvergent);
  }

  /** Whether it has an operation that several threads must make together. */
  public boolean hasCollectives() {
    return ops.stream().anyMatch(op -> op.isConvergent() && op != Op.PTX)
        || inlinePtx().stream().anyMatch(inline -> inline.lanes() != Inline.Lanes.ONE);
  }

  /** The leaves of its parameters that it reads at all. */
  public Set<KernelParameter> used() {
    return all(KernelParameter.Part.class)
        .map(KernelParameter.Part::parameter)
        .collect(Collectors.toSet());
  }

  /** The axes along which its threads can tell themselves apart. */
  public Set<Special.Axis> axes() {
    boolean anyhow = communicates() || !inlinePtx().isEmpty();
    Set<Special.Axis> axes =
        anyhow ? EnumSet.allOf(Special.Axis.class) : EnumSet.of(Special.Axis.X);
    all(Special.class).forEach(special -> axes.add(special.axis()));
    return axes;
  }

  /** What its static shared arrays take. Each starts at a multiple of 16. */
  public int sharedBytes() {
    return Stream.concat(sizesOf(Op.SCRATCH).distinct(), sharedSlots.stream())
        .mapToInt(bytes -> (Math.max(1, bytes) + 15) & -16)
        .sum();
  }

  private Stream<Integer> sizesOf(Op allocation) {
    return instructions.stream()
        .filter(value -> value.is(allocation))
        .map(array -> ((Aux.Bytes) array.aux()).count());
  }

  public List<Inline> inlinePtx() {
    return all(Inline.class).toList();
  }

  /** The arrays whose elements it can read. */
  public Set<KernelParameter> loaded() {
    return loaded;
  }

  /** The arrays whose elements it can write. */
  public Set<KernelParameter> stored() {
    return stored;
  }

  private <T extends Aux> Stream<T> all(Class<T> type) {
    return withAux.stream().map(Value::aux).filter(type::isInstance).map(type::cast);
  }

  private Set<KernelParameter> arraysBehind(Function<Value, List<Value>> addresses) {
    Set<KernelParameter> arrays = new HashSet<>();
    Set<Value> seen = new HashSet<>();
    Deque<Value> pending = new ArrayDeque<>();
    for (Value instruction : withAux) {
      pending.addAll(addresses.apply(instruction));
    }
    while (!pending.isEmpty()) {
      Value value = pending.pop();
      if (value.type().isAddress() && seen.add(value)) {
        if (value.aux() instanceof KernelParameter.Part part) {
          arrays.add(part.parameter());
        }
        pending.addAll(incoming.getOrDefault(value, value.operands()));
      }
    }
    return arrays;
  }
}
