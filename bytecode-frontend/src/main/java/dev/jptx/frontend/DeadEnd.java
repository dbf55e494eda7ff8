package dev.jptx.frontend;

/** No thread gets past the current instruction, so the path being interpreted ends here. */
final class DeadEnd extends RuntimeException {
  private static final long serialVersionUID = 1;

  DeadEnd() {
    super(null, null, false, false);
  }
}
