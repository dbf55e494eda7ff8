package dev.jptx.simulator.syntax;

import dev.jptx.simulator.numeric.PtxType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An instruction as it is written. Decoding uses up its modifiers and operands; none may be left.
 */
public final class Statement {
  public final String opcode;
  public final PtxOperand.@Nullable Name guard;
  public final Site site;
  private final List<String> modifiers = new ArrayList<>();
  private final List<PtxOperand> operands = new ArrayList<>();
  private int operandsUsed;

  /** Where an instruction stands in the PTX, and in the source that {@code .loc} names. */
  public record Site(int line, String raw, String sourceFile, int sourceLine) {
    public String text() {
      return raw.strip().replaceAll("\\s+", " ");
    }
  }

  public Statement(Cursor in, String sourceFile, int sourceLine) {
    Token first = in.peek();
    if (in.accept("@")) {
      boolean negated = in.accept("!");
      guard = new PtxOperand.Name(in.name(), "", negated, 0);
    } else {
      guard = null;
    }
    opcode = in.name();
    while (in.peek().isModifier() && (!in.peek().isNumber() || in.peek().text().endsWith("d")))
      modifiers.add(in.next());
    Cursor list = in.copy();
    while (!in.at(";") && !in.at("}")) in.skipItem();
    site = new Site(first.line(), in.textFrom(first), sourceFile, sourceLine);
    in.expect(";");
    try {
      while (!list.at(";")) {
        if (!operands.isEmpty()) list.expect(",");
        boolean arguments = opcode.equals("call") && list.accept("(");
        operands.add(
            arguments
                ? new PtxOperand.Group('(', PtxOperand.list(list, ")"))
                : PtxOperand.parse(list));
      }
    } catch (BadPtx malformed) {
      throw error("malformed or unsupported operands");
    }
  }

  /** Uses up a modifier if it is there. */
  public boolean has(String modifier) {
    return modifiers.remove(modifier);
  }

  /** Uses up the first of these modifiers that is there; empty if none is. */
  public String optional(String... choices) {
    for (String choice : choices) {
      if (has(choice)) return choice;
    }
    return "";
  }

  public String required(String... choices) {
    String choice = optional(choices);
    if (choice.isEmpty()) throw error(opcode + " needs one of " + String.join(" ", choices));
    return choice;
  }

  /** Uses up the modifiers that start alike. */
  public void ignore(String prefix) {
    for (int i = modifiers.size() - 1; i >= 0; i--) {
      if (modifiers.get(i).startsWith(prefix)) modifiers.remove(i);
    }
  }

  /** Uses up the first modifier that matches, which must be there. */
  public MatchResult required(Pattern form, String what) {
    for (String modifier : modifiers) {
      Matcher match = form.matcher(modifier);
      if (match.matches() && has(modifier)) return match;
    }
    throw error(opcode + " needs " + what);
  }

  /** The next type, which is not used up. */
  public @Nullable PtxType peekType() {
    for (String modifier : modifiers) {
      PtxType type = PtxType.named(modifier);
      if (type != null) return type;
    }
    return null;
  }

  /** Uses up the next type. */
  public PtxType type(Set<PtxType> allowed) {
    PtxType type = peekType();
    if (type == null || !allowed.contains(type))
      throw error(opcode + " needs a type among " + allowed);
    modifiers.remove(type.toString());
    return type;
  }

  public PtxType type(PtxType first, PtxType... others) {
    return type(EnumSet.of(first, others));
  }

  /** Uses up the state space, which is generic if none is named. */
  public Space space() {
    for (int i = 0; i < modifiers.size(); i++) {
      String modifier = modifiers.get(i);
      Space space = modifier.equals(".shared::cluster") ? Space.CLUSTER : Space.named(modifier);
      if (space != null && space != Space.REG) {
        modifiers.remove(i);
        return space;
      }
    }
    return Space.GENERIC;
  }

  public int operandCount() {
    return operands.size();
  }

  public PtxOperand operand(int index) {
    if (index >= operands.size()) throw error("too few operands");
    operandsUsed = Math.max(operandsUsed, index + 1);
    return operands.get(index);
  }

  /** An operand that must be a plain name, such as a label. */
  public String name(int index) {
    if (operand(index) instanceof PtxOperand.Name name) return name.name();
    throw error("operand " + (index + 1) + " must be a name");
  }

  /** An operand that must be an integer constant from 0 to {@code max}. */
  public int immediate(int index, int max) {
    if (operand(index) instanceof Literal literal
        && literal.fits(PtxType.U32)
        && literal.bits() >= 0
        && literal.bits() <= max) {
      return (int) literal.bits();
    }
    throw error("operand " + (index + 1) + " must be a constant from 0 to " + max);
  }

  public void requireUsedUp() {
    if (!modifiers.isEmpty()) throw error("unknown or misplaced modifier " + modifiers.get(0));
    if (operandsUsed < operands.size()) throw error("too many operands");
  }

  public BadPtx error(String problem) {
    return new BadPtx(site.line(), problem + ": " + site.text());
  }
}
