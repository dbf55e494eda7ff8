package dev.jptx.simulator.memory;

/** The memory semantics of an access or a fence. */
public enum MemoryOrder {
  WEAK,
  RELAXED,
  ACQUIRE,
  RELEASE,
  ACQUIRE_RELEASE,
  /** Of {@code fence.sc} and {@code membar}. */
  SEQUENTIAL,

  // With the scope .cta, which orders nothing between blocks.
  BLOCK_ACQUIRE,
  BLOCK_RELEASE,
  BLOCK_ACQUIRE_RELEASE,
  BLOCK_SEQUENTIAL;

  /** The order that a modifier names, or {@code otherwise} for no modifier. */
  public static MemoryOrder named(String modifier, MemoryOrder otherwise) {
    return switch (modifier) {
      case ".relaxed" -> RELAXED;
      case ".acquire" -> ACQUIRE;
      case ".release" -> RELEASE;
      case ".acq_rel" -> ACQUIRE_RELEASE;
      case ".sc" -> SEQUENTIAL;
      default -> otherwise;
    };
  }

  /** This order at the scope that a modifier names. Every scope but a block counts as the grid. */
  public MemoryOrder at(String scope) {
    if (!scope.equals(".cta")) return this;
    return switch (this) {
      case ACQUIRE -> BLOCK_ACQUIRE;
      case RELEASE -> BLOCK_RELEASE;
      case ACQUIRE_RELEASE -> BLOCK_ACQUIRE_RELEASE;
      case SEQUENTIAL -> BLOCK_SEQUENTIAL;
      default -> this;
    };
  }

  public boolean isForBlock() {
    return compareTo(BLOCK_ACQUIRE) >= 0;
  }

  /** What is left of this order for the threads of other blocks. */
  public MemoryOrder betweenBlocks() {
    return isForBlock() ? RELAXED : this;
  }

  public boolean acquires() {
    return this == ACQUIRE || this == BLOCK_ACQUIRE || goesBothWays();
  }

  public boolean releases() {
    return this == RELEASE || this == BLOCK_RELEASE || goesBothWays();
  }

  private boolean goesBothWays() {
    return this == ACQUIRE_RELEASE || this == BLOCK_ACQUIRE_RELEASE || isSequential();
  }

  public boolean isSequential() {
    return this == SEQUENTIAL || this == BLOCK_SEQUENTIAL;
  }
}
