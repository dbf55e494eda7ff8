package dev.jptx.frontend;

/**
 * An object that exists only while the kernel is compiled. Its fields are operands, which a {@link
 * State} holds, so at run time it is at most a few registers.
 */
final class Entity {
  enum Phase {
    ALLOCATED,
    CONSTRUCTING,
    COMPLETE
  }

  private final Kind kind;
  private final boolean copy;
  private Phase phase;

  Entity(Kind kind, boolean copy, Phase phase) {
    this.kind = kind;
    this.copy = copy;
    this.phase = phase;
  }

  Kind kind() {
    return kind;
  }

  /** Whether it stands for some object with these fields, which may be another entity too. */
  boolean isCopy() {
    return copy;
  }

  /** Whether its fields are fixed, so that a copy serves as well. */
  boolean isValue() {
    return kind.isImmutable() && phase == Phase.COMPLETE;
  }

  Phase phase() {
    return phase;
  }

  void advanceTo(Phase next) {
    phase = next;
  }
}
