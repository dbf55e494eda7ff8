package dev.jptx.simulator;

/** A thread trapped, or did something whose outcome hardware leaves undefined. */
public final class SimulationException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String entry;
  private final transient Dim3 block;
  private final transient Dim3 thread;
  private final int line;
  private final String instruction;
  private final String sourceFile;
  private final int sourceLine;

  SimulationException(String problem, String entry, Dim3 block, Dim3 thread, Statement.Site site) {
    super(
        String.format(
            "%s, in block %s, thread %s of %s at PTX line %s: %s%s",
            problem,
            block,
            thread,
            entry,
            site.line(),
            site.text(),
            site.sourceLine() == 0
                ? ""
                : " (" + site.sourceFile() + ":" + site.sourceLine() + ")"));
    this.entry = entry;
    this.block = block;
    this.thread = thread;
    this.line = site.line();
    this.instruction = site.text();
    this.sourceFile = site.sourceFile();
    this.sourceLine = site.sourceLine();
  }

  /** The name of the entry that was launched. */
  public String entry() {
    return entry;
  }

  /** The position of the block in the grid. */
  public Dim3 block() {
    return block;
  }

  /** The position of the thread in its block. */
  public Dim3 thread() {
    return thread;
  }

  /** The instruction's line in the PTX text, counted from 1. */
  public int line() {
    return line;
  }

  /** The instruction as it is written. */
  public String instruction() {
    return instruction;
  }

  /** The file that {@code .loc} names for the instruction; empty if there is none. */
  public String sourceFile() {
    return sourceFile;
  }

  /** The line that {@code .loc} names for the instruction; 0 if there is none. */
  public int sourceLine() {
    return sourceLine;
  }
}
