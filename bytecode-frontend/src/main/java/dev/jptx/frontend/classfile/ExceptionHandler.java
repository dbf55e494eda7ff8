package dev.jptx.frontend.classfile;

/**
 * A row of a method's exception table.
 *
 * @param type the descriptor of what it catches; that of {@code Throwable} for {@code finally}
 */
public record ExceptionHandler(String type, BytecodeBlock code) {
  private static final BytecodeBlock RECOVERS = new BytecodeBlock();
  private static final BytecodeBlock THROWS_AGAIN = new BytecodeBlock();

  static {
    THROWS_AGAIN.canThrow = true;
  }

  /** What a callee can tell of it, if that is translated apart from its callers. */
  public ExceptionHandler withoutCode() {
    return new ExceptionHandler(type, onlyCleansUp() ? THROWS_AGAIN : RECOVERS);
  }

  /** Whether it catches only some exceptions, so that a thrown one's class must be known. */
  public boolean isSelective() {
    return !type.equals(Descriptors.THROWABLE);
  }

  /** Whether it takes every exception and throws again, as {@code finally} usually does. */
  public boolean onlyCleansUp() {
    return !isSelective() && code.alwaysThrows();
  }
}
