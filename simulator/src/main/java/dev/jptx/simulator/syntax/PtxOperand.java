package dev.jptx.simulator.syntax;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An operand as it is written. */
public sealed interface PtxOperand
    permits Literal, PtxOperand.Name, PtxOperand.Address, PtxOperand.Group {
  /** A register, variable or label: {@code %r1}, {@code !%p}, {@code %tid.x}, {@code table+8}. */
  record Name(String name, String component, boolean negated, long offset) implements PtxOperand {
    public Name(String name, String component) {
      this(name, component, false, 0);
    }

    public boolean isSink() {
      return name.equals("_");
    }
  }

  /** {@code [base+offset]}; an absolute address has no base. */
  record Address(@Nullable Name base, long offset) implements PtxOperand {}

  /**
   * A vector in braces, a list in parentheses, the two results in {@code p|q}, or the address and
   * the vector in {@code [map, {x, y}]}.
   */
  record Group(char mark, List<PtxOperand> items) implements PtxOperand {}

  static PtxOperand parse(Cursor in) {
    in.descend();
    PtxOperand operand = read(in);
    in.ascend();
    return operand;
  }

  private static PtxOperand read(Cursor in) {
    if (in.accept("{")) return new Group('{', list(in, "}"));
    if (in.accept("[")) {
      PtxOperand place = address(in);
      if (in.accept(",")) place = new Group('[', List.of(place, parse(in)));
      in.expect("]");
      return place;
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

  private static Address address(Cursor in) {
    PtxOperand inner = parse(in);
    if (inner instanceof Name name)
      return new Address(new Name(name.name(), name.component()), name.offset());
    if (inner instanceof Literal literal) return new Address(null, literal.integer(in));
    throw in.error("malformed address");
  }

  /** Reads operands separated by commas, and the token that ends them. */
  static List<PtxOperand> list(Cursor in, String end) {
    List<PtxOperand> items = new ArrayList<>();
    while (!in.accept(end)) {
      if (!items.isEmpty() && !in.accept(",")) throw in.expected("',' or '" + end + "'");
      items.add(parse(in));
    }
    return items;
  }
}
