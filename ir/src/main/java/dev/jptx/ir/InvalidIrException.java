package dev.jptx.ir;

/** The IR breaks one of its own rules: a fault in the compiler, or in a test's text. */
public final class InvalidIrException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public InvalidIrException(String message) {
    super(message);
  }

  public InvalidIrException(String context, RuntimeException cause) {
    super(context + ": " + cause.getMessage(), cause);
  }
}
