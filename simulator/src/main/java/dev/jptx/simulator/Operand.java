package dev.jptx.simulator;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An operand as it is written. */
sealed interface Operand permits Literal, Operand.Name, Operand.Address, Operand.Group {
  /** A register, variable or label: {@code %r1}, {@code !%p}, {@code %tid.x}, {@code table+8}. */
  record Name(String name, String component, boolean negated, long offset) implements Operand {
    Name(String name, String component) {
      this(name, component, false, 0);
    }

    boolean isSink() {
      return name.equals("_");
    }
  }

  /** {@code [base+offset]}; an absolute address has no base. */
  record Address(@Nullable Name base, long offset) implements Operand {}

  /** A vector in braces, a list in parentheses, or the two results in {@code p|q}. */
  record Group(char mark, List<Operand> items) implements Operand {}

  static Operand parse(Cursor in) {
    in.descend();
    Operand operand = read(in);
    in.ascend();
    return operand;
  }

  private static Operand read(Cursor in) {
    if (in.accept("{")) return new Group('{', list(in, "}"));
    if (in.accept("[")) {
      Operand inner = parse(in);
      in.expect("]");
      if (inner instanceof Name name)
        return new Address(new Name(name.name(), name.component()), name.offset());
      if (inner instanceof Literal literal) return new Address(null, literal.integer(in));
      throw in.error("malformed address");
    }
    boolean negated = in.at("!");
    Token first = in.peek(negated ? 1 : 0);
    if (!first.isName() || first.text().equals("WARP_SZ")) return Literal.parse(in);
    in.accept("!");
    String name = in.name();
    String component = in.peek().isModifier() ? in.next() : "";
    long offset = in.accept("+") ? Literal.parse(in).integer(in) : 0;
    Name operand = new Name(name, component, negated, offset);
    return in.accept("|") ? new Group('|', List.of(operand, parse(in))) : operand;
  }

  /** Reads operands apart by commas, and the token that ends them. */
  static List<Operand> list(Cursor in, String end) {
    List<Operand> items = new ArrayList<>();
    while (!in.accept(end)) {
      if (!items.isEmpty() && !in.accept(",")) throw in.expected("',' or '" + end + "'");
      items.add(parse(in));
    }
    return items;
  }
}
