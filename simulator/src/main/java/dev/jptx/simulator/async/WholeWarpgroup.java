package dev.jptx.simulator.async;

import dev.jptx.simulator.SimulationException.Kind;
import dev.jptx.simulator.steps.Collective;
import dev.jptx.simulator.steps.LaneFault;
import dev.jptx.simulator.steps.Lanes;
import dev.jptx.simulator.steps.RegisterFile;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The convergence of four warps at one instruction. It orders no memory. */
public final class WholeWarpgroup implements Collective {
  static final int WARPS = 4;
  static final int THREADS = WARPS * Lanes.WARP;

  @Override
  public @Nullable Rows rows() {
    return null;
  }

  @Override
  public Lanes complete(RegisterFile registers, Lanes arrived, Lanes live) {
    Lanes done = arrived;
    Lanes absent = live.minus(arrived);
    for (int first = 0; first < arrived.warpCount() * Lanes.WARP; first += THREADS) {
      if (!absent.within(first, THREADS).isEmpty()) done = done.minus(done.within(first, THREADS));
    }
    return done;
  }

  /** The lanes of each warpgroup among these. It refuses one that lacks some. */
  static List<Lanes> split(Lanes lanes) {
    List<Lanes> groups = new ArrayList<>();
    for (int lane = lanes.first(); lane >= 0; lane = lanes.after(lane + THREADS - 1)) {
      Lanes group = lanes.within(lane & -THREADS, THREADS);
      if (group.count() != THREADS) {
        throw new LaneFault(
            Kind.WARP_MISUSE,
            lane,
            "wgmma needs all 128 threads of a warpgroup, and has " + group.count());
      }
      groups.add(group);
    }
    return groups;
  }
}
