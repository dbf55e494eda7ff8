package dev.jptx.simulator;

import org.jspecify.annotations.Nullable;

/**
 * Something that threads wait for each other to do. They may come to it by different instructions.
 */
interface Collective {
  /**
   * The rows through which the threads exchange values.
   *
   * @param offered what a thread brings
   * @param source the lane that it shuffles from
   * @param mask the lanes that it waits for
   * @param result what it takes away
   * @param members who took part: their mask in a warp, their number at a barrier
   */
  record Rows(int offered, int source, int mask, int result, int members) {}

  /** Null if the threads exchange nothing. */
  @Nullable Rows rows();

  /** Gives results to those of the arrived lanes that wait for no live lane, and returns them. */
  Lanes complete(Registers registers, Lanes arrived, Lanes live);
}
