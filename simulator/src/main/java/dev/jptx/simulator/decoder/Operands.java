package dev.jptx.simulator.decoder;

import dev.jptx.simulator.memory.VariableLayout;
import dev.jptx.simulator.numeric.LaneOp;
import dev.jptx.simulator.numeric.PtxType;
import dev.jptx.simulator.program.DecodedInstruction;
import dev.jptx.simulator.program.SpecialRegister;
import dev.jptx.simulator.syntax.BadPtx;
import dev.jptx.simulator.syntax.Literal;
import dev.jptx.simulator.syntax.PtxOperand;
import dev.jptx.simulator.syntax.Scope;
import dev.jptx.simulator.syntax.Space;
import dev.jptx.simulator.syntax.Statement;
import dev.jptx.simulator.syntax.Token;
import dev.jptx.simulator.syntax.Variable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the operands of a statement into rows, checking their types. */
final class Operands {
  private static final String COMPONENTS = "xyzwrgba";

  private final Statement s;
  private final Scope scope;
  private final Emitter e;

  /** A decoded address: the value in {@code row} plus {@code offset}, in {@code space}. */
  record Place(Space space, int row, long offset, VariableLayout.@Nullable Slot slot) {}

  private record Register(int row, PtxType type) {}

  Operands(Statement statement, Scope scope, Emitter emitter) {
    this.s = statement;
    this.scope = scope;
    this.e = emitter;
  }

  void beginInstruction() {
    if (s.guard == null) {
      e.begin(s.site, DecodedInstruction.ALWAYS, false);
    } else {
      e.begin(s.site, register(s.guard, PtxType.PRED, false).row, s.guard.negated());
    }
  }

  int in(int index, PtxType type) {
    return read(s.operand(index), type, false);
  }

  boolean isPredicate(int index) {
    Variable variable =
        s.operand(index) instanceof PtxOperand.Name name ? scope.variable(name.name()) : null;
    return variable != null && variable.type() == PtxType.PRED;
  }

  /** Writes the first operand. No step may follow it. */
  void out(PtxType type, int value) {
    writeAll(List.of(s.operand(0)), type, false, value);
  }

  /** Writes {@code d}, or {@code d|p}. */
  void out(PtxType type, int value, int predicate) {
    if (s.operand(0) instanceof PtxOperand.Group pair && pair.mark() == '|') {
      int second = e.snapshot(predicate);
      write(pair.items().get(0), type, false, value, false);
      write(pair.items().get(1), PtxType.PRED, false, second, false);
    } else {
      out(type, value);
    }
  }

  /** Reads a value; if {@code relaxed}, a wider register is cut. */
  int read(PtxOperand operand, PtxType type, boolean relaxed) {
    if (operand instanceof Literal literal) {
      if (!literal.fits(type)) throw s.error("a literal of this kind cannot be a " + type);
      return e.constant(literal.as(type));
    }
    if (operand instanceof PtxOperand.Name name && name.offset() != 0 && !type.isFloat()) {
      int base = read(new PtxOperand.Name(name.name(), name.component()), type, relaxed);
      return e.op(LaneOp.ADD, type, base, e.constant(name.offset()));
    }
    Register register = register(operand, type, relaxed);
    if (operand instanceof PtxOperand.Name name && name.negated()) {
      if (type != PtxType.PRED) throw s.error("only a predicate can be negated");
      return e.not(type, register.row);
    }
    return e.resize(register.row, register.type, type);
  }

  int[] readAll(List<PtxOperand> operands, PtxType type, boolean relaxed) {
    int[] values = new int[operands.size()];
    for (int i = 0; i < values.length; i++) values[i] = read(operands.get(i), type, relaxed);
    return values;
  }

  /** Writes all at once; if {@code relaxed}, a value is extended to fill a wider register. */
  void writeAll(List<PtxOperand> operands, PtxType type, boolean relaxed, int... values) {
    boolean alone = values.length == 1;
    for (int i = 0; !alone && i < values.length; i++) values[i] = e.snapshot(values[i]);
    for (int i = 0; i < values.length; i++) write(operands.get(i), type, relaxed, values[i], alone);
  }

  private void write(PtxOperand operand, PtxType type, boolean relaxed, int value, boolean last) {
    if (operand instanceof PtxOperand.Name name && name.isSink()) return;
    Register register = register(operand, type, relaxed);
    int extended = e.resize(value, type, register.type);
    if (last) {
      e.move(register.row, extended);
    } else {
      e.copy(register.row, extended);
    }
  }

  /** How many elements a vector operand has; 1 for a scalar. */
  int width(PtxOperand operand) {
    if (operand instanceof PtxOperand.Group group) return group.items().size();
    Variable variable =
        operand instanceof PtxOperand.Name name && name.component().isEmpty()
            ? scope.variable(name.name())
            : null;
    return variable == null || variable.space() != Space.REG ? 1 : width(variable);
  }

  /** A {@code .b128} register is kept as a vector of two {@code .b64}. */
  private static int width(Variable register) {
    return register.type() == PtxType.B128 ? 2 : register.width();
  }

  List<PtxOperand> elements(PtxOperand operand, int width) {
    if (width(operand) != width) throw s.error("expected an operand of " + width + " elements");
    if (operand instanceof PtxOperand.Group group && group.mark() == '{') return group.items();
    if (width == 1 || !(operand instanceof PtxOperand.Name vector)) return List.of(operand);
    List<PtxOperand> elements = new ArrayList<>();
    for (int i = 0; i < width; i++) elements.add(new PtxOperand.Name(vector.name(), "." + i));
    return elements;
  }

  /**
   * Reads the source of a {@code mov} or {@code cvt}, which may be a special register or address.
   */
  int readAnything(PtxOperand operand, PtxType type, boolean relaxed) {
    if (!(operand instanceof PtxOperand.Name name)) return read(operand, type, relaxed);
    Variable variable = scope.variable(name.name());
    if (variable == null) return special(name, type, relaxed);
    if (variable.space() == Space.REG) return read(operand, type, relaxed);
    Place place = placeOf(variable, name.offset());
    if (type.isFloat() || type.bits < (place.space.isWindowed() ? 32 : 64)) {
      throw s.error("the address of " + name.name() + " does not fit a " + type);
    }
    return e.op(LaneOp.ADD, type, place.row, e.constant(place.offset));
  }

  private int special(PtxOperand.Name name, PtxType type, boolean relaxed) {
    if (name.name().equals("%is_explicit_cluster") && type == PtxType.PRED)
      return e.constant(e.layout.rankBits() == 0 ? 0 : 1);
    SpecialRegister special = SpecialRegister.named(name.name() + name.component());
    PtxType width =
        switch (name.name()) {
          case "%clock" -> PtxType.U32;
          case "%clock64", "%globaltimer" -> PtxType.U64;
          default -> special == null ? null : PtxType.U32;
        };
    if (width == null) throw undeclared(name);
    if (!type.accepts(width, relaxed || type.bits == 16)) throw mismatch(name, width, type);
    int row = special != null ? e.special(special) : e.op(LaneOp.CLOCK, width, e.constant(0));
    return e.resize(row, width, type);
  }

  /** Decodes an address in brackets for an access to {@code space}. */
  Place place(int index, Space space) {
    if (!(s.operand(index) instanceof PtxOperand.Address address))
      throw s.error("operand " + (index + 1) + " must be an address in brackets");
    return place(address, space);
  }

  Place place(PtxOperand.Address address, Space space) {
    PtxOperand.Name base = address.base();
    if (base == null) return new Place(space, e.constant(address.offset()), 0, null);
    if (address.offset() != (int) address.offset())
      throw s.error("the offset " + address.offset() + " is outside signed 32 bits");
    Variable variable = scope.variable(base.name());
    if (variable == null) throw undeclared(base);
    if (variable.space() == Space.REG) {
      PtxType type = space.isWindowed() && variable.type().bits == 32 ? PtxType.U32 : PtxType.U64;
      return new Place(space, read(base, type, false), address.offset(), null);
    }
    if (space != Space.GENERIC && (space.isShared() ? Space.SHARED : space) != variable.space())
      throw s.error(base.name() + " is in " + variable.space() + " memory");
    Place place = placeOf(variable, address.offset());
    // A multicast takes the name of a variable for the same place in other blocks.
    return space == Space.CLUSTER ? new Place(space, place.row, place.offset, place.slot) : place;
  }

  private Place placeOf(Variable variable, long offset) {
    if (variable.space() == Space.GLOBAL || variable.space() == Space.CONST) {
      return new Place(variable.space(), e.global(variable), offset, null);
    }
    VariableLayout.Slot slot = e.layout.slotOf(variable);
    return new Place(slot.space(), e.address(slot), offset, slot);
  }

  /** The rows of a vector of registers that a step writes by itself. */
  int[] registers(PtxOperand vector, int width, PtxType type) {
    return elements(vector, width).stream()
        .mapToInt(one -> register(one, type, false).row)
        .toArray();
  }

  private Register register(PtxOperand operand, PtxType type, boolean relaxed) {
    if (!(operand instanceof PtxOperand.Name name) || name.offset() != 0)
      throw s.error("expected a " + type + " register");
    Variable variable = scope.variable(name.name());
    if (variable == null) throw undeclared(name);
    if (variable.space() != Space.REG) throw s.error(name.name() + " is not a register");
    PtxType declared = variable.type() == PtxType.B128 ? PtxType.B64 : variable.type();
    int element = element(name, variable);
    if (!type.accepts(declared, relaxed)) throw mismatch(name, declared, type);
    return new Register(e.row(variable.id() + name.name() + " " + element), declared);
  }

  private int element(PtxOperand.Name name, Variable register) {
    int width = width(register);
    String component = name.component();
    if (width == 1 && component.isEmpty()) return 0;
    char letter = component.length() == 2 ? component.charAt(1) : ' ';
    int element = Token.isDigit(letter) ? letter - '0' : COMPONENTS.indexOf(letter) % 4;
    if (width == 1 || element < 0 || element >= width)
      throw s.error(name.name() + component + " is not a scalar register");
    return element;
  }

  private BadPtx undeclared(PtxOperand.Name name) {
    String text = name.name() + name.component();
    return s.error(
        SpecialRegister.named(text) != null
            ? text + " can only be read by mov or cvt"
            : text + " is not a declared register or variable");
  }

  private BadPtx mismatch(PtxOperand.Name name, PtxType declared, PtxType wanted) {
    return s.error(name.name() + " is a " + declared + " register, which does not fit " + wanted);
  }
}
