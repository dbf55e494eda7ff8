package dev.jptx.ptx;

import static dev.jptx.ptx.InstructionSelection.at;

import dev.jptx.format.OutputLayout;
import dev.jptx.format.StatusLayout;
import dev.jptx.ir.Cell;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.RecipeText;
import dev.jptx.ir.Site;
import dev.jptx.ir.Special;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.launch.EntryGeometry;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * How a thread tells the host of a fault, or of something to print. {@code docs/formats.md} lays
 * out the memory. A failing thread exits; {@code trap} would end CUDA for the process.
 */
public final class Reports {
  public static final KernelParameter STATUS = hidden("status", Cell.ADDRESS);
  public static final KernelParameter OUTPUT = hidden("output", Cell.ADDRESS);
  public static final KernelParameter TAG = hidden("tag", Cell.S32);

  private static final int POLL_PERIOD = 256;
  private static final String CLAIM = "$fault";

  /** A fault or a print, whose number is its index among its kind. */
  public record Report(RecipeText recipe, Site site) {}

  private final Assembly out;
  private final ThreadExit threadExit;
  private final ParameterLayout layout;
  private final List<Value> checks = new ArrayList<>();
  private final Map<Report, Integer> faults;
  private final Map<Report, Integer> prints;
  private int polls;

  /** The entries of a module share the two numberings. */
  Reports(
      Assembly out,
      ThreadExit threadExit,
      ParameterLayout layout,
      Map<Report, Integer> faults,
      Map<Report, Integer> prints) {
    this.out = out;
    this.threadExit = threadExit;
    this.layout = layout;
    this.faults = faults;
    this.prints = prints;
  }

  private static KernelParameter hidden(String name, Cell cell) {
    return new KernelParameter("jptx/" + name, new KernelParameter.Scalar(cell));
  }

  private static int numberOf(Value instruction, Map<Report, Integer> numbers) {
    return numbers.computeIfAbsent(
        new Report((RecipeText) instruction.aux(), instruction.site()), unused -> numbers.size());
  }

  void poll(Value trips) {
    String label = "$poll" + polls++;
    String phase = out.compute(Type.I32, "and.b32", trips, POLL_PERIOD - 1);
    out.emit("@" + out.compute(Type.BOOL, "setp.ne.s32", phase, 0) + " bra", label);
    String failed =
        out.compute(
            Type.I32, "ld.relaxed.gpu.global.u32", at(address(STATUS), StatusLayout.FAILED_LAUNCH));
    threadExit.leave("@" + out.compute(Type.BOOL, "setp.eq.s32", failed, tag()) + " ", "exit");
    out.label(label);
  }

  void check(Value check) {
    Value condition = check.operand(0);
    String guard = condition.isConstant(0) ? "" : ControlSelection.guard(out, condition, false);
    out.emit(guard + "bra", CLAIM + checks.size());
    checks.add(check);
  }

  /**
   * Emits the code for failed checks, after all else. Each moves its values to registers, which one
   * shared sequence stores. If threads are grouped, the last values are the failing ids.
   */
  void finish(Set<Special.Axis> axes, EntryGeometry geometry) {
    if (checks.isEmpty()) {
      return;
    }
    String number = out.registers().fresh(Type.I32);
    List<Special.Axis> grouped = geometry.groupedAxes();
    Map<Special.Axis, String> ids = new EnumMap<>(Special.Axis.class);
    grouped.forEach(axis -> ids.put(axis, out.registers().fresh(Type.I32)));
    List<String> words = new ArrayList<>();
    for (Value check : checks) {
      for (int i = words.size(); i < valuesOf(check, grouped).size(); i++) {
        words.add(out.registers().fresh(Type.I64));
      }
    }
    for (int i = 0; i < checks.size(); i++) {
      Value check = checks.get(i);
      out.label(CLAIM + i);
      out.at(check.site());
      out.emit("mov.b32", number, numberOf(check, faults));
      int operand = check.operands().size() - ids.size();
      for (String id : ids.values()) {
        out.emit("mov.b32", id, check.operand(operand++));
      }
      for (int word = 0; word < words.size(); word++) {
        moveToWord(words.get(word), valuesOf(check, grouped), word);
      }
      if (i < checks.size() - 1) {
        out.emit("bra", CLAIM);
      }
    }
    claim(number, words, axes, ids, geometry);
  }

  private static List<Value> valuesOf(Value check, List<Special.Axis> grouped) {
    return check.operands().subList(1, check.operands().size() - grouped.size());
  }

  private void moveToWord(String word, List<Value> values, int index) {
    if (index >= values.size()) {
      out.emit("mov.b64", word, 0);
    } else if (values.get(index).type().width() == 64) {
      out.emit("mov.b64", word, out.inRegister(values.get(index)));
    } else {
      String low = out.inRegister(values.get(index));
      out.emit("mov.b64", word, "{" + low + ", " + low + "}");
    }
  }

  /** An axis that the kernel ignores is reported as 0, since the thread at 0 fails the same way. */
  private void claim(
      String number,
      List<String> words,
      Set<Special.Axis> axes,
      Map<Special.Axis, String> ids,
      EntryGeometry geometry) {
    out.label(CLAIM);
    out.comment("The first thread to fail fills in the status block.");
    String status = address(STATUS);
    if (polls > 0) {
      out.emit("st.relaxed.gpu.global.u32", at(status, StatusLayout.FAILED_LAUNCH), tag());
    }
    String previous =
        out.compute(Type.I32, "atom.global.cas.b32", at(status, StatusLayout.TAG), 0, tag());
    // The stores are guarded, not skipped by an early exit. An exit releases the threads that wait
    // at a barrier, and these could end a simulation before the status block is complete.
    String store = "@" + out.compute(Type.BOOL, "setp.eq.s32", previous, 0) + " st.global.";
    if (checks.stream().anyMatch(check -> numberOf(check, faults) > 0)) {
      out.emit(store + "b32", at(status, StatusLayout.FAULT_NUMBER), number);
    }
    for (Special.Axis axis : axes) {
      int offset = Integer.BYTES * axis.index();
      String thread;
      String block;
      if (ids.containsKey(axis) || geometry.hasOwnBlock()) {
        String id = ids.containsKey(axis) ? ids.get(axis) : ownId(axis, geometry);
        String size =
            geometry.hasOwnBlock()
                ? out.compute(Type.I32, "ld.param.u32", source(EntryGeometry.launchedBlock(axis)))
                : out.compute(Type.I32, "mov.u32", "%ntid." + axis);
        thread = out.compute(Type.I32, "rem.u32", id, size);
        block = out.compute(Type.I32, "div.u32", id, size);
      } else {
        thread = out.compute(Type.I32, "mov.u32", "%tid." + axis);
        block = out.compute(Type.I32, "mov.u32", "%ctaid." + axis);
      }
      out.emit(store + "b32", at(status, StatusLayout.THREAD + offset), thread);
      out.emit(store + "b32", at(status, StatusLayout.BLOCK + offset), block);
    }
    for (int i = 0; i < words.size(); i++) {
      out.emit(store + "b64", at(status, StatusLayout.VALUES + Long.BYTES * i), words.get(i));
    }
    threadExit.leave("", "exit");
  }

  /** The user's id that a thread stands for, in an entry with a block of its own. */
  private String ownId(Special.Axis axis, EntryGeometry geometry) {
    String block = out.compute(Type.I32, "mov.u32", "%ctaid." + axis);
    if (axis == Special.Axis.Z) {
      return block;
    }
    String thread = out.compute(Type.I32, "mov.u32", "%tid." + axis);
    return out.compute(Type.I32, "mad.lo.s32", block, axis.extentIn(geometry.block()), thread);
  }

  /** Reserves a record in the output, and fills it in if it fits. */
  void print(Value print) {
    int bytes = Long.BYTES * (1 + print.operands().size());
    String output = address(OUTPUT);
    String start =
        out.compute(Type.I64, "atom.global.add.u64", at(output, OutputLayout.REQUESTED), bytes);
    String end = out.compute(Type.I64, "add.s64", start, bytes);
    String capacity = out.compute(Type.I64, "ld.global.u64", at(output, OutputLayout.CAPACITY));
    String store = "@" + out.compute(Type.BOOL, "setp.le.u64", end, capacity) + " st.global.";
    String record = out.compute(Type.I64, "add.s64", output, start);
    String number = out.compute(Type.I32, "mov.b32", numberOf(print, prints));
    out.emit(store + "v2.b32", at(record, OutputLayout.RECORDS), "{" + tag() + ", " + number + "}");
    int offset = OutputLayout.RECORDS;
    for (Value value : print.operands()) {
      offset += Long.BYTES;
      out.emit(store + Syntax.bits(value.type()), at(record, offset), out.inRegister(value));
    }
  }

  private String tag() {
    return out.compute(Type.I32, "ld.param.u32", source(TAG));
  }

  private String address(KernelParameter parameter) {
    return out.compute(
        Type.I64, "cvta.to.global.u64", out.compute(Type.I64, "ld.param.u64", source(parameter)));
  }

  private String source(KernelParameter parameter) {
    ParameterLayout.Slot slot = layout.slots(parameter).get(0);
    return at(slot.declaration(), slot.within());
  }
}
