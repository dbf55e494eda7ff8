package dev.jptx.simulator.async;

import dev.jptx.simulator.steps.Lanes;
import dev.jptx.simulator.syntax.Routine;
import java.util.Arrays;

/**
 * The registers that {@code setmaxnreg} shares out among a block's warps. They start with the most
 * that ptxas could have given them, so a wait that never ends here never ends on a GPU.
 */
public final class RegisterPool implements Awaited {
  private static final int REGISTERS_IN_MULTIPROCESSOR = 1 << 16;
  private static final int MOST_PER_THREAD = 256;

  /** The registers of each thread, by warp. */
  private final int[] held;

  /** Without a bound on the registers, ptxas ignores the instruction. */
  private final boolean bounded;

  /** Counted for one thread of each warp. */
  private int free;

  RegisterPool(Routine entry, int threads) {
    held = new int[(threads + Lanes.WARP - 1) / Lanes.WARP];
    int each =
        Math.min(MOST_PER_THREAD, REGISTERS_IN_MULTIPROCESSOR / (held.length * Lanes.WARP) & -8);
    int limit = entry.maximumRegisters();
    Arrays.fill(held, limit == 0 ? each : Math.min(each, (limit + 7) & -8));
    bounded = limit != 0 || entry.requiredBlock() != null || entry.maximumBlock() != null;
  }

  @Override
  public String describe() {
    return "more registers than the other warps have given up";
  }

  /** {@code setmaxnreg}. */
  public static final class Resize extends Wait {
    private final int registers;

    public Resize(int registers) {
      this.registers = registers;
    }

    @Override
    void run(AsyncContext context, AsyncState block, Lanes lanes) {
      RegisterPool pool = block.registerPool;
      for (int warp = 0; warp < pool.held.length; warp++) {
        if (lanes.warp(warp) == 0) continue;
        Lanes members = lanes.within(warp * Lanes.WARP, Lanes.WARP);
        int more = registers - pool.held[warp];
        boolean granted = !pool.bounded || more <= pool.free;
        context.registers.fill(destination, members, granted ? 0 : 1);
        if (granted) {
          pool.held[warp] = registers;
          pool.free -= more;
          if (more != 0) context.noteChange();
        } else {
          stall(context, members.first(), pool);
        }
      }
    }
  }
}
