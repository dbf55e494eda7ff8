package dev.jptx.simulator.async;

/**
 * One attempt to wait for something. Its result says whether a lane must try again, which it does
 * once the other lanes have had their turn.
 */
public abstract class Wait extends AsyncStep {
  Wait(int... inputs) {
    super(inputs);
  }

  /** Notes that a lane has found {@code awaited} incomplete. */
  static void stall(AsyncContext context, int lane, Awaited awaited) {
    context.noteRead(true);
    context.block().stalls.put(context.pc(), new AsyncState.Stall(lane, awaited));
  }
}
