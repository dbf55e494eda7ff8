package dev.jptx.simulator;

/** A row that no instruction writes: it is filled before the threads start. */
sealed interface Preset {
  int row();

  record Constant(int row, long value) implements Preset {}

  /** Bytes of the parameter buffer. */
  record Argument(int row, int offset, int bytes) implements Preset {}

  /** The address of a {@code .global} or {@code .const} variable. */
  record Global(int row, Variable variable) implements Preset {}

  record SpecialRegister(int row, Special register) implements Preset {}
}
