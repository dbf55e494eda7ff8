package dev.jptx.format;

import java.util.Locale;

/** A step of the test that a launch must pass to take a fast entry. */
public enum PreconditionStep {
  CONST(1),
  SIGNED(2),
  UNSIGNED(2),
  BLOCK(1),
  GRID(1),
  SHARED(0),
  RESIDENT(0),
  ADD(2),
  SUB(2),
  MUL(2),
  DIV(2),
  SHL(2),
  AND(2),
  MIN(2),
  MAX(2),
  LE(2);

  /** Stands between the steps of a test. */
  public static final String SEPARATOR = ",";

  /** Stands between the reasons for a test's {@link #LE} steps. An empty one repeats the last. */
  public static final String REASON_SEPARATOR = ";";

  /** Stands before each operand of a step. */
  public static final String OPERAND_SEPARATOR = " ";

  private final int operands;

  PreconditionStep(int operands) {
    this.operands = operands;
  }

  /** Throws {@link IllegalArgumentException} if no step has that name. */
  public static PreconditionStep named(String name) {
    return valueOf(name.toUpperCase(Locale.ROOT));
  }

  public int operands() {
    return operands;
  }

  /** The text of this step with these operands, such as {@code le 0 3}. */
  public String with(long... values) {
    StringBuilder text = new StringBuilder(name().toLowerCase(Locale.ROOT));
    for (long value : values) {
      text.append(OPERAND_SEPARATOR).append(value);
    }
    return text.toString();
  }
}
