package dev.jptx.simulator;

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
  record Place(Space space, int row, long offset, Layout.@Nullable Slot slot) {}

  private record Register(int row, Type type) {}

  Operands(Statement statement, Scope scope, Emitter emitter) {
    this.s = statement;
    this.scope = scope;
    this.e = emitter;
  }

  void beginInstruction() {
    if (s.guard == null) {
      e.begin(s.site, Emitter.ALWAYS, false);
    } else {
      e.begin(s.site, register(s.guard, Type.PRED, false).row, s.guard.negated());
    }
  }

  int in(int index, Type type) {
    return read(s.operand(index), type, false);
  }

  boolean isPredicate(int index) {
    Variable variable =
        s.operand(index) instanceof Operand.Name name ? scope.variable(name.name()) : null;
    return variable != null && variable.type() == Type.PRED;
  }

  /** Writes the first operand. It must be the instruction's last act. */
  void out(Type type, int value) {
    writeAll(List.of(s.operand(0)), type, false, value);
  }

  /** Writes {@code d}, or {@code d|p}. */
  void out(Type type, int value, int predicate) {
    if (s.operand(0) instanceof Operand.Group pair && pair.mark() == '|') {
      int second = e.snapshot(predicate);
      write(pair.items().get(0), type, false, value, false);
      write(pair.items().get(1), Type.PRED, false, second, false);
    } else {
      out(type, value);
    }
  }

  /** Reads a value; if {@code relaxed}, a wider register is cut. */
  int read(Operand operand, Type type, boolean relaxed) {
    if (operand instanceof Literal literal) {
      if (!literal.fits(type)) throw s.error("a literal of this kind cannot be a " + type);
      return e.constant(literal.as(type));
    }
    if (operand instanceof Operand.Name name && name.offset() != 0 && !type.isFloat()) {
      int base = read(new Operand.Name(name.name(), name.component()), type, relaxed);
      return e.op(Op.ADD, type, base, e.constant(name.offset()));
    }
    Register register = register(operand, type, relaxed);
    if (operand instanceof Operand.Name name && name.negated()) {
      if (type != Type.PRED) throw s.error("only a predicate can be negated");
      return e.not(type, register.row);
    }
    return e.resize(register.row, register.type, type);
  }

  int[] readAll(List<Operand> operands, Type type, boolean relaxed) {
    int[] values = new int[operands.size()];
    for (int i = 0; i < values.length; i++) values[i] = read(operands.get(i), type, relaxed);
    return values;
  }

  /** Writes all at once; if {@code relaxed}, a value is extended to fill a wider register. */
  void writeAll(List<Operand> operands, Type type, boolean relaxed, int... values) {
    boolean alone = values.length == 1;
    for (int i = 0; !alone && i < values.length; i++) values[i] = e.snapshot(values[i]);
    for (int i = 0; i < values.length; i++) write(operands.get(i), type, relaxed, values[i], alone);
  }

  private void write(Operand operand, Type type, boolean relaxed, int value, boolean last) {
    if (operand instanceof Operand.Name name && name.isSink()) return;
    Register register = register(operand, type, relaxed);
    int extended = e.resize(value, type, register.type);
    if (last) {
      e.move(register.row, extended);
    } else {
      e.copy(register.row, extended);
    }
  }

  /** How many elements a vector operand has; 1 for a scalar. */
  int width(Operand operand) {
    if (operand instanceof Operand.Group group) return group.items().size();
    Variable variable =
        operand instanceof Operand.Name name && name.component().isEmpty()
            ? scope.variable(name.name())
            : null;
    return variable == null || variable.space() != Space.REG ? 1 : width(variable);
  }

  /** A {@code .b128} register is kept as a vector of two {@code .b64}. */
  private static int width(Variable register) {
    return register.type() == Type.B128 ? 2 : register.width();
  }

  List<Operand> elements(Operand operand, int width) {
    if (width(operand) != width) throw s.error("expected an operand of " + width + " elements");
    if (operand instanceof Operand.Group group && group.mark() == '{') return group.items();
    if (width == 1 || !(operand instanceof Operand.Name vector)) return List.of(operand);
    List<Operand> elements = new ArrayList<>();
    for (int i = 0; i < width; i++) elements.add(new Operand.Name(vector.name(), "." + i));
    return elements;
  }

  /**
   * Reads the source of a {@code mov} or {@code cvt}, which may be a special register or address.
   */
  int readAnything(Operand operand, Type type, boolean relaxed) {
    if (!(operand instanceof Operand.Name name)) return read(operand, type, relaxed);
    Variable variable = scope.variable(name.name());
    if (variable == null) return special(name, type, relaxed);
    if (variable.space() == Space.REG) return read(operand, type, relaxed);
    Place place = placeOf(variable, name.offset());
    if (type.isFloat() || type.bits < (place.space.isWindowed() ? 32 : 64)) {
      throw s.error("the address of " + name.name() + " does not fit a " + type);
    }
    return e.op(Op.ADD, type, place.row, e.constant(place.offset));
  }

  private int special(Operand.Name name, Type type, boolean relaxed) {
    Special special = Special.named(name.name() + name.component());
    Type width =
        switch (name.name()) {
          case "%clock" -> Type.U32;
          case "%clock64", "%globaltimer" -> Type.U64;
          default -> special == null ? null : Type.U32;
        };
    if (width == null) throw undeclared(name);
    if (!type.accepts(width, relaxed || type.bits == 16)) throw mismatch(name, width, type);
    int row = special != null ? e.special(special) : e.op(Op.CLOCK, width, e.constant(0));
    return e.resize(row, width, type);
  }

  /** Decodes an address in brackets for an access to {@code space}. */
  Place place(int index, Space space) {
    if (!(s.operand(index) instanceof Operand.Address address))
      throw s.error("operand " + (index + 1) + " must be an address in brackets");
    Operand.Name base = address.base();
    if (base == null) return new Place(space, e.constant(address.offset()), 0, null);
    if (address.offset() != (int) address.offset())
      throw s.error("the offset " + address.offset() + " is outside signed 32 bits");
    Variable variable = scope.variable(base.name());
    if (variable == null) throw undeclared(base);
    if (variable.space() == Space.REG) {
      Type type = space.isWindowed() && variable.type().bits == 32 ? Type.U32 : Type.U64;
      return new Place(space, read(base, type, false), address.offset(), null);
    }
    if (space != Space.GENERIC && space != variable.space())
      throw s.error(base.name() + " is in " + variable.space() + " memory");
    return placeOf(variable, address.offset());
  }

  private Place placeOf(Variable variable, long offset) {
    if (variable.space() == Space.GLOBAL || variable.space() == Space.CONST) {
      return new Place(variable.space(), e.global(variable), offset, null);
    }
    Layout.Slot slot = e.layout.slotOf(variable);
    return new Place(slot.space(), e.constant(slot.address()), offset, slot);
  }

  private Register register(Operand operand, Type type, boolean relaxed) {
    if (!(operand instanceof Operand.Name name) || name.offset() != 0)
      throw s.error("expected a " + type + " register");
    Variable variable = scope.variable(name.name());
    if (variable == null) throw undeclared(name);
    if (variable.space() != Space.REG) throw s.error(name.name() + " is not a register");
    Type declared = variable.type() == Type.B128 ? Type.B64 : variable.type();
    int element = element(name, variable);
    if (!type.accepts(declared, relaxed)) throw mismatch(name, declared, type);
    return new Register(e.row(variable.id() + name.name() + " " + element), declared);
  }

  private int element(Operand.Name name, Variable register) {
    int width = width(register);
    String component = name.component();
    if (width == 1 && component.isEmpty()) return 0;
    char letter = component.length() == 2 ? component.charAt(1) : ' ';
    int element = Token.isDigit(letter) ? letter - '0' : COMPONENTS.indexOf(letter) % 4;
    if (width == 1 || element < 0 || element >= width)
      throw s.error(name.name() + component + " is not a scalar register");
    return element;
  }

  private PtxException undeclared(Operand.Name name) {
    String text = name.name() + name.component();
    return s.error(
        Special.named(text) != null
            ? text + " can only be read by mov or cvt"
            : text + " is not a declared register or variable");
  }

  private PtxException mismatch(Operand.Name name, Type declared, Type wanted) {
    return s.error(name.name() + " is a " + declared + " register, which does not fit " + wanted);
  }
}
