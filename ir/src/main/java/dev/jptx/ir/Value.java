package dev.jptx.ir;

import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An instruction and its result, a block's parameter, or a constant. Constants lie in no block, and
 * a kernel has one of each, so values compare by identity.
 *
 * <p>There are no use lists. A replaced value forwards to its replacement, and every accessor that
 * returns a value follows that link.
 */
public final class Value implements Symbol {
  private final int id;
  private final Op op;
  private final Type type;
  private final Aux aux;
  private final Value[] operands;
  private final Site site;
  private @Nullable Value replacement;

  Value(int id, Op op, Type type, Aux aux, List<Value> operands, Site site) {
    this.id = id;
    this.op = op;
    this.type = type;
    this.aux = aux;
    this.operands = new Value[operands.size()];
    for (int i = 0; i < this.operands.length; i++) {
      this.operands[i] = operands.get(i);
    }
    this.site = site;
  }

  /** Unique in the kernel and below {@link IrKernel#valueCount}, so that tables can be arrays. */
  @Override
  public int id() {
    return id;
  }

  public Op op() {
    return op;
  }

  public Type type() {
    return type;
  }

  public Aux aux() {
    return aux;
  }

  public Site site() {
    return site;
  }

  public Value operand(int index) {
    if (operands[index].replacement != null) {
      operands[index] = operands[index].lastReplacement();
    }
    return operands[index];
  }

  public int operandCount() {
    return operands.length;
  }

  /** A view, not to be changed. */
  public List<Value> operands() {
    for (int i = 0; i < operands.length; i++) {
      operand(i);
    }
    return Arrays.asList(operands);
  }

  /** Changes this one use of each operand, which {@link #replaceWith} cannot. */
  public void replaceOperands(UnaryOperator<Value> replacement) {
    operands().replaceAll(replacement);
  }

  public boolean is(Op expected) {
    return op == expected;
  }

  /** Whether this is {@code x op c} for a constant {@code c}. */
  public boolean isWithConstant(Op expected) {
    return op == expected && operand(1).isConstant();
  }

  public boolean isConstant() {
    return op == Op.CONSTANT;
  }

  /** Whether this is the constant with these low bits. */
  public boolean isConstant(long bits) {
    return isConstant() && bits() == type.wrap(bits);
  }

  /** A constant's bits. */
  public long bits() {
    return ((Aux.Literal) aux).bits();
  }

  /** Makes every use of this value a use of the other. The caller drops this from its block. */
  public void replaceWith(Value other) {
    replacement = other;
  }

  /** What stands for this value now. */
  public Value current() {
    return replacement == null ? this : lastReplacement();
  }

  private Value lastReplacement() {
    Value last = this;
    while (last.replacement != null) {
      last = last.replacement;
    }
    // Shorten the chain, so that long ones are walked once.
    for (Value link = this; link.replacement != null; ) {
      Value next = link.replacement;
      link.replacement = last;
      link = next;
    }
    return last;
  }

  /** Cheaper than the identity's, and the same in every run. */
  @Override
  public int hashCode() {
    return id;
  }

  @Override
  public String toString() {
    return isConstant() ? aux.toString() : "v" + id;
  }
}
