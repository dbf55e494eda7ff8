package dev.jptx.simulator;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The state spaces of PTX. */
enum Space {
  REG,
  GENERIC,
  GLOBAL,
  CONST,
  SHARED,
  LOCAL,
  PARAM;

  /** The space that a directive or modifier names. */
  static @Nullable Space named(String name) {
    return switch (name) {
      case ".reg" -> REG;
      case ".global", ".tex" -> GLOBAL;
      case ".const" -> CONST;
      case ".shared", ".shared::cta" -> SHARED;
      case ".local" -> LOCAL;
      case ".param", ".param::entry", ".param::func" -> PARAM;
      default -> null;
    };
  }

  /** Where the space lies among generic addresses; 0 if its addresses are generic already. */
  long window() {
    return switch (this) {
      case SHARED -> 1L << 32;
      case LOCAL -> 2L << 32;
      case PARAM -> 3L << 32;
      default -> 0;
    };
  }

  /** Whether the space has 32-bit addresses, seen through a {@link #window}. */
  boolean isWindowed() {
    return window() != 0;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
