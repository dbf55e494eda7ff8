package dev.jptx.ptx;

import dev.jptx.ir.Aux;
import dev.jptx.ir.Cell;
import dev.jptx.ir.Inline;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.Special;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.Vector;
import dev.jptx.ir.analysis.Aliasing;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Divergence;
import dev.jptx.ir.analysis.SharedSlots;
import dev.jptx.ir.analysis.Usage;
import dev.jptx.ir.launch.KernelEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** PTX for one instruction. This class has those that touch parameters, the launch or memory. */
final class InstructionSelection {
  private final IrKernel kernel;
  private final Assembly out;
  private final ParameterLayout layout;
  private final Reports reports;
  private final ArithmeticSelection arithmetic;
  private final TiedRegisters tied;
  private final ThreadExit threadExit;
  private final Aliasing aliasing;
  private final boolean faults;
  private final Set<Value> aligned;
  private final Map<Value, List<String>> results = new HashMap<>();
  private int allocations;
  private @Nullable SharedSlots sharedSlots;

  InstructionSelection(
      KernelEntry entry,
      Usage usage,
      Assembly out,
      ParameterLayout layout,
      Reports reports,
      ArithmeticSelection arithmetic,
      TiedRegisters tied,
      ThreadExit threadExit) {
    this.tied = tied;
    this.threadExit = threadExit;
    this.kernel = entry.kernel();
    this.aliasing = entry.aliasing();
    this.faults = usage.faults();
    this.out = out;
    this.layout = layout;
    this.reports = reports;
    this.aligned = alignedBarriers(kernel, usage);
    this.arithmetic = arithmetic;
  }

  void select(Value value) {
    out.at(value.site());
    switch (value.op()) {
      case ARGUMENT -> argument(value, (KernelParameter.Part) value.aux());
      case SPECIAL -> special(value, (Special) value.aux());
      case STACK -> allocate(value, "local_" + allocations++);
      case SHARED -> allocateShared(value);
      case SCRATCH -> allocate(value, "scratch" + ((Aux.Bytes) value.aux()).count());
      case CAN_FAULT -> out.emit("mov.pred", value, faults ? 1 : 0);
      case LOAD_STAGES -> out.emit("mov.u32", value, threadExit.stages().variableOf(value));
      case DYNAMIC_SHARED -> out.emit("mov.u32", value, PtxBackend.DYNAMIC_SHARED);
      case DYNAMIC_SHARED_BYTES -> out.emit("mov.u32", value, "%dynamic_smem_size");
      case BARRIER -> out.emit(aligned.contains(value) ? "bar.sync" : "barrier.sync", 0);
      case BARRIER_COUNT ->
          out.emit(
              (aligned.contains(value) ? "bar" : "barrier") + ".red.popc.u32",
              value,
              0,
              out.inRegister(value.operand(0)));
      case LIVE_LANES ->
          out.emit("vote.sync.ballot.b32", value, out.compute(Type.BOOL, "mov.pred", 1), -1);
      case WARPGROUP_COUNT -> threadExit.countWarpgroup(value, true);
      case PURE_PTX, READING_PTX, PTX -> inline(value, (Inline) value.aux());
      case RESULT -> {
        if (!TiedRegisters.isTiedResult(value)) { // Those are picked right after their instruction.
          pick(value);
        }
      }
      case POLL -> reports.poll(value.operand(0));
      case LOAD -> out.emit("ld" + access(value), value, address(value));
      case STORE ->
          out.emit("st" + access(value), address(value), out.inRegister(value.operand(1)));
      case LOAD_VECTOR -> {
        Vector vector = (Vector) value.aux();
        results.put(
            value,
            Stream.generate(() -> out.registers().fresh(vector.word()))
                .limit(vector.count())
                .toList());
        out.emit(
            "ld" + access(value),
            "{" + String.join(", ", results.get(value)) + "}",
            address(value));
      }
      case STORE_VECTOR -> {
        List<String> words = value.operands().stream().skip(1).map(out::inRegister).toList();
        out.emit("st" + access(value), address(value), "{" + String.join(", ", words) + "}");
      }
      case CHECK -> reports.check(value);
      case PRINT -> reports.print(value);
      default -> arithmetic.select(value);
    }
  }

  private String access(Value value) {
    // What nothing writes during the launch may be read early, and through the read-only cache.
    String cache = aliasing.isReadOnly(value.operand(0)) ? ".nc." : ".";
    String type =
        value.aux() instanceof Vector vector
            ? "v" + vector.count() + "." + Syntax.bits(vector.word())
            : Syntax.of((Cell) value.aux());
    return "." + Syntax.space(value.operand(0).type()) + cache + type;
  }

  private void allocateShared(Value array) {
    if (sharedSlots == null) {
      sharedSlots = new SharedSlots(kernel);
    }
    int slot = sharedSlots.slotOf(array);
    out.emit(
        "mov.u32",
        array,
        out.declare(Type.SHARED, "shared_" + slot, sharedSlots.sizes().get(slot)));
  }

  private void allocate(Value value, String name) {
    int bytes = ((Aux.Bytes) value.aux()).count();
    out.emit("mov.u" + value.type().width(), value, out.declare(value.type(), name, bytes));
  }

  private void inline(Value value, Inline inline) {
    List<String> names = fillTiedRegisters(value);
    inline.results().stream().skip(inline.tied()).map(out.registers()::fresh).forEach(names::add);
    results.put(value, List.copyOf(names));
    List<Value> operands = value.operands();
    names.addAll(List.copyOf(names.subList(0, inline.tied())));
    operands.stream().skip(inline.tied()).forEach(operand -> names.add(out.inRegister(operand)));
    String text =
        Inline.PLACEHOLDER
            .matcher(VirtualRegisters.apartFromOurs(inline.text()))
            .replaceAll(
                placeholder -> {
                  int index = Integer.parseInt(placeholder.group(2));
                  return placeholder.group(1) == null
                      ? names.get(index)
                      : Syntax.space(value.operand(index - inline.results().size()).type());
                });
    // Braces keep its own registers and labels apart from those of its other copies.
    boolean declares =
        Stream.of(".reg", ".shared ", ".local ", ".param ").anyMatch(text::contains)
            || text.replace("::", "").contains(":");
    out.verbatim(declares ? "{\n" + text.strip().indent(2) + "}" : text);
    tied.copiesAfter(value).forEach(this::pick);
  }

  private List<String> fillTiedRegisters(Value inline) {
    List<String> names = new ArrayList<>();
    Moves moves = new Moves();
    for (int i = 0; i < TiedRegisters.tiedCount(inline); i++) {
      Object source = tied.placeOf(inline.operand(i));
      names.add(tied.registerOf(inline, i));
      moves.add(inline.operand(i).type(), names.get(i), source, () -> source);
    }
    moves.emit(out);
    return names;
  }

  private void pick(Value result) {
    List<String> tuple = results.getOrDefault(result.operand(0), List.of());
    out.emit(
        "mov." + Syntax.bits(result.type()),
        result,
        tuple.get(((Inline.Result) result.aux()).index()));
  }

  /** {@code bar.sync} is cheaper, but undefined unless the whole block arrives at it. */
  private static Set<Value> alignedBarriers(IrKernel kernel, Usage usage) {
    Set<Value> aligned = new HashSet<>();
    if (usage.has(Op.BARRIER) || usage.has(Op.BARRIER_COUNT)) {
      Divergence divergence = new Divergence(kernel);
      ControlFlow.of(kernel).blocks().stream()
          .filter(divergence::allThreadsRun)
          .forEach(block -> aligned.addAll(block.body()));
    }
    return aligned;
  }

  private String address(Value access) {
    Patterns.Address address = Patterns.Address.of(access.operand(0));
    return at(out.inRegister(address.base()), address.displacement());
  }

  static String at(String base, int displacement) {
    return "[" + base + (displacement == 0 ? "" : "+" + displacement) + "]";
  }

  private void argument(Value value, KernelParameter.Part part) {
    ParameterLayout.Slot slot = layout.wordOf(part);
    if (part.parameter().shape() instanceof KernelParameter.EncodedMap) {
      out.emit("cvta.param.u64", value, out.compute(Type.I64, "mov.u64", slot.declaration()));
      return;
    }
    if (slot.type().equals("b8")) {
      word(value, slot.declaration(), slot.within(), slot.size());
      return;
    }
    String source = at(slot.declaration(), slot.within());
    if (value.type() == Type.GLOBAL) {
      out.emit("cvta.to.global.u64", value, out.compute(Type.I64, "ld.param.u64", source));
    } else {
      out.emit("ld.param." + slot.type(), value, source);
    }
  }

  /** Up to eight bytes of a wide parameter, in aligned pieces that do not pass its end. */
  private void word(Value result, String parameter, int start, int size) {
    int piece = Integer.highestOneBit(size);
    out.emit("ld.param.u" + 8 * piece, result, at(parameter, start));
    for (int done = piece; done < size; done += piece) {
      piece = Integer.highestOneBit(size - done);
      String next = out.compute(Type.I64, "ld.param.u" + 8 * piece, at(parameter, start + done));
      out.emit("or.b64", result, result, out.compute(Type.I64, "shl.b64", next, 8 * done));
    }
  }

  private void special(Value value, Special special) {
    String axis = "." + special.axis();
    switch (special.kind()) {
      case THREAD_IDX -> out.emit("mov.u32", value, "%tid" + axis);
      case BLOCK_IDX -> out.emit("mov.u32", value, "%ctaid" + axis);
      case BLOCK_DIM -> out.emit("mov.u32", value, "%ntid" + axis);
      case GRID_DIM -> out.emit("mov.u32", value, "%nctaid" + axis);
      case GLOBAL_ID ->
          out.emit(
              "mad.lo.s32",
              value,
              read("%ctaid" + axis),
              blockDim(special.axis()),
              read("%tid" + axis));
      case GLOBAL_ID_LONG ->
          out.emit(
              "mad.wide.u32",
              value,
              read("%ctaid" + axis),
              blockDim(special.axis()),
              out.compute(Type.I64, "cvt.u64.u32", read("%tid" + axis)));
      case GLOBAL_SIZE ->
          out.emit("mul.lo.s32", value, read("%nctaid" + axis), blockDim(special.axis()));
    }
  }

  private String blockDim(Special.Axis axis) {
    return kernel.block().isEmpty()
        ? read("%ntid." + axis)
        : String.valueOf(axis.extentIn(kernel.block()));
  }

  private String read(String specialRegister) {
    return out.compute(Type.I32, "mov.u32", specialRegister);
  }
}
