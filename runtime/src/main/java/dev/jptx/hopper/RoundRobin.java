package dev.jptx.hopper;

import dev.jptx.Gpu;
import dev.jptx.Warp;
import dev.jptx.runtime.intrinsic.AsyncBarriers;
import dev.jptx.runtime.intrinsic.Wgmma;
import java.util.Objects;

/**
 * Lets warpgroups take turns, from number 0 on. If each starts its products in its turn, the tensor
 * cores work for one while the others do their arithmetic. All must take equally many turns.
 *
 * <p>All threads of the block make one alike, as they would a shared array. That holds a barrier.
 */
public final class RoundRobin {
  /** For each member, one that passes a phase when its turn comes. */
  private final long[] barriers;

  /** Whether the thread has had an odd number of turns. */
  private final int[] parity = {0};

  private RoundRobin(int members) {
    barriers = Gpu.sharedLongs(members);
    if (Gpu.threadIdxX() == 0) {
      for (int member = 0; member < members; member++) {
        AsyncBarriers.init(barrierOf(member), WarpGroup.WARPS);
      }
    }
    Wgmma.gatherBlock(); // Without the first thread, there would be no barriers.
  }

  /** For a constant number of warpgroups. */
  public static RoundRobin of(int members) {
    return new RoundRobin(members);
  }

  /** Waits for the turn of the warpgroup that has this number, which must then end it. */
  public Turn begin(int member) {
    Objects.checkIndex(member, barriers.length);
    // A new barrier counts as having passed the phase before its first.
    AsyncBarriers.await(barrierOf(member), parity[0] ^ (member == 0 ? 1 : 0));
    parity[0] ^= 1;
    return new Turn(barrierOf(member == barriers.length - 1 ? 0 : member + 1));
  }

  /** A warpgroup's turn. */
  public static final class Turn {
    private final int next;

    private Turn(int next) {
      this.next = next;
    }

    /** Hands it to the next warpgroup. */
    public void end() {
      Warp.sync();
      if (Warp.lane() == 0) {
        AsyncBarriers.arrive(next);
      }
    }
  }

  private int barrierOf(int member) {
    return AsyncBarriers.addressOf(barriers, 0) + member * AsyncBarriers.BYTES;
  }
}
