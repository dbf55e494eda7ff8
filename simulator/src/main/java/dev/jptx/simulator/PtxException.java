package dev.jptx.simulator;

/** PTX text that is malformed, or that the simulator does not support. */
public final class PtxException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int line;

  PtxException(int line, String problem) {
    super("PTX line " + line + ": " + problem);
    this.line = line;
  }

  /** The line of the PTX text, counted from 1. */
  public int line() {
    return line;
  }
}
