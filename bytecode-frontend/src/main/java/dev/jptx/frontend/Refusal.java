package dev.jptx.frontend;

/** The current instruction cannot be compiled. Interpretation goes on with the next one. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Finding finding;

  Refusal(Finding finding) {
    super(null, null, false, false);
    this.finding = finding;
  }

  Finding finding() {
    return finding;
  }
}
