package dev.jptx.simulator.syntax;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The state spaces of PTX. */
public enum Space {
  REG,
  GENERIC,
  GLOBAL,
  CONST,
  SHARED,
  /** The shared memory of any block of the cluster. Only an instruction names it. */
  CLUSTER,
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

  /** The space of a generic address, which is still generic for global and constant memory. */
  public static Space ofGeneric(long generic) {
    long window = generic & (-1L << 32);
    if (window == SHARED.window()) return SHARED;
    if (window == LOCAL.window()) return LOCAL;
    return window == PARAM.window() ? PARAM : GENERIC;
  }

  /** Where the space lies among generic addresses; 0 if its addresses are generic already. */
  public long window() {
    return switch (this) {
      case SHARED, CLUSTER -> 1L << 32;
      case LOCAL -> 2L << 32;
      case PARAM -> 3L << 32;
      default -> 0;
    };
  }

  public boolean isShared() {
    return this == SHARED || this == CLUSTER;
  }

  /** Whether the space has 32-bit addresses, seen through a {@link #window}. */
  public boolean isWindowed() {
    return window() != 0;
  }

  @Override
  public String toString() {
    return this == CLUSTER ? "shared::cluster" : name().toLowerCase(Locale.ROOT);
  }
}
