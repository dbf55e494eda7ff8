package dev.jptx.ptx;

import dev.jptx.ir.Aux;
import dev.jptx.ir.Cell;
import dev.jptx.ir.Kernel;
import dev.jptx.ir.Parameter;
import dev.jptx.ir.Special;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.List;

/** PTX for one instruction. This class has those that touch parameters, the launch or memory. */
final class InstructionSelection {
  private final Kernel kernel;
  private final Assembly out;
  private final Layout layout;
  private final Reports reports;
  private final ArithmeticSelection arithmetic;

  InstructionSelection(Kernel kernel, Assembly out, Layout layout, Reports reports) {
    this.kernel = kernel;
    this.out = out;
    this.layout = layout;
    this.reports = reports;
    this.arithmetic = new ArithmeticSelection(out);
  }

  void select(Value value) {
    out.at(value.site());
    switch (value.op()) {
      case ARGUMENT -> argument(value, (Parameter.Part) value.aux());
      case SPECIAL -> special(value, (Special) value.aux());
      case STACK -> out.emit("mov.u64", value, out.declareLocal(((Aux.Bytes) value.aux()).count()));
      case LOAD -> out.emit("ld" + access(value), value, address(value));
      case STORE ->
          out.emit("st" + access(value), address(value), out.inRegister(value.operand(1)));
      case CHECK -> reports.check(value);
      case PRINT -> reports.print(value);
      default -> arithmetic.select(value);
    }
  }

  private static String access(Value value) {
    return (value.operand(0).type() == Type.LOCAL ? ".local." : ".global.")
        + Syntax.of((Cell) value.aux());
  }

  private String address(Value access) {
    Patterns.Address address = Patterns.Address.of(access.operand(0));
    return at(out.inRegister(address.base()), address.displacement());
  }

  static String at(String base, int displacement) {
    return "[" + base + (displacement == 0 ? "" : "+" + displacement) + "]";
  }

  private void argument(Value value, Parameter.Part part) {
    List<Layout.Slot> slots = layout.slots(part.parameter());
    Layout.Slot first = slots.get(0);
    if (first.size() > Long.BYTES) {
      int start = part.index() * Long.BYTES;
      word(
          value,
          first.declaration(),
          first.within() + start,
          Math.min(Long.BYTES, first.size() - start));
      return;
    }
    Layout.Slot slot = slots.get(part.index());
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
