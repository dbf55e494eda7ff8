package dev.jptx.simulator;

/** A parameter of an entry, with its place in the parameter buffer in bytes. */
public record Parameter(String name, int offset, int size, Kind kind) {
  /** What a parameter's declared type says about its value. */
  public enum Kind {
    /** {@code .b8} to {@code .b128}. */
    BITS,
    /** {@code .u8} to {@code .u64}. */
    UNSIGNED,
    /** {@code .s8} to {@code .s64}. */
    SIGNED,
    /** {@code .f16}, {@code .f32} or {@code .f64}. */
    FLOAT,
    /** An array, such as {@code .align 16 .b8 p[16]}. */
    ARRAY
  }
}
