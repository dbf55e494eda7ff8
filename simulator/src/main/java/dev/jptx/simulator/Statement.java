package dev.jptx.simulator;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An instruction as it is written. Decoding uses up its modifiers and operands; none may be left.
 */
final class Statement {
  final String opcode;
  final Operand.@Nullable Name guard;
  final Site site;
  private final List<String> modifiers = new ArrayList<>();
  private final List<Operand> operands = new ArrayList<>();
  private int operandsUsed;

  /** Where an instruction stands in the PTX, and in the source that {@code .loc} names. */
  record Site(int line, String raw, String sourceFile, int sourceLine) {
    String text() {
      return raw.strip().replaceAll("\\s+", " ");
    }
  }

  Statement(Cursor in, String sourceFile, int sourceLine) {
    Token first = in.peek();
    if (in.accept("@")) {
      boolean negated = in.accept("!");
      guard = new Operand.Name(in.name(), "", negated, 0);
    } else {
      guard = null;
    }
    opcode = in.name();
    while (in.peek().isModifier() && !in.peek().isNumber()) modifiers.add(in.next());
    Cursor list = in.copy();
    while (!in.at(";") && !in.at("}")) in.skipItem();
    site = new Site(first.line(), in.textFrom(first), sourceFile, sourceLine);
    in.expect(";");
    try {
      while (!list.at(";")) {
        if (!operands.isEmpty()) list.expect(",");
        boolean arguments = opcode.equals("call") && list.accept("(");
        operands.add(
            arguments ? new Operand.Group('(', Operand.list(list, ")")) : Operand.parse(list));
      }
    } catch (PtxException malformed) {
      throw error("malformed or unsupported operands");
    }
  }

  /** Uses up a modifier if it is there. */
  boolean has(String modifier) {
    return modifiers.remove(modifier);
  }

  /** Uses up the first of these modifiers that is there; empty if none is. */
  String optional(String... choices) {
    for (String choice : choices) {
      if (has(choice)) return choice;
    }
    return "";
  }

  String required(String... choices) {
    String choice = optional(choices);
    if (choice.isEmpty()) throw error(opcode + " needs one of " + String.join(" ", choices));
    return choice;
  }

  /** Uses up the modifiers that start alike. */
  void ignore(String prefix) {
    for (int i = modifiers.size() - 1; i >= 0; i--) {
      if (modifiers.get(i).startsWith(prefix)) modifiers.remove(i);
    }
  }

  /** The next type, which is not used up. */
  @Nullable Type peekType() {
    for (String modifier : modifiers) {
      Type type = Type.named(modifier);
      if (type != null) return type;
    }
    return null;
  }

  /** Uses up the next type. */
  Type type(Set<Type> allowed) {
    Type type = peekType();
    if (type == null || !allowed.contains(type))
      throw error(opcode + " needs a type among " + allowed);
    modifiers.remove(type.toString());
    return type;
  }

  Type type(Type first, Type... others) {
    return type(EnumSet.of(first, others));
  }

  /** Uses up the state space, which is generic if none is named. */
  Space space() {
    for (int i = 0; i < modifiers.size(); i++) {
      Space space = Space.named(modifiers.get(i));
      if (space != null && space != Space.REG) {
        modifiers.remove(i);
        return space;
      }
    }
    return Space.GENERIC;
  }

  int operandCount() {
    return operands.size();
  }

  Operand operand(int index) {
    if (index >= operands.size()) throw error("too few operands");
    operandsUsed = Math.max(operandsUsed, index + 1);
    return operands.get(index);
  }

  /** An operand that must be a plain name, such as a label. */
  String name(int index) {
    if (operand(index) instanceof Operand.Name name) return name.name();
    throw error("operand " + (index + 1) + " must be a name");
  }

  /** An operand that must be an integer constant from 0 to {@code max}. */
  int immediate(int index, int max) {
    if (operand(index) instanceof Literal literal
        && literal.fits(Type.U32)
        && literal.bits() >= 0
        && literal.bits() <= max) {
      return (int) literal.bits();
    }
    throw error("operand " + (index + 1) + " must be a constant from 0 to " + max);
  }

  void requireUsedUp() {
    if (!modifiers.isEmpty()) throw error("unknown or misplaced modifier " + modifiers.get(0));
    if (operandsUsed < operands.size()) throw error("too many operands");
  }

  PtxException error(String problem) {
    return new PtxException(site.line(), problem + ": " + site.text());
  }
}
