package dev.jptx.simulator.sanitizer;

import dev.jptx.simulator.SimulationException;
import dev.jptx.simulator.SimulationException.Kind;
import dev.jptx.simulator.async.AsyncChecker;
import dev.jptx.simulator.async.PhasedBarrier;
import dev.jptx.simulator.memory.MemoryOrder;
import dev.jptx.simulator.memory.Page;
import dev.jptx.simulator.steps.LaneFault;
import dev.jptx.simulator.steps.Lanes;
import dev.jptx.simulator.syntax.Space;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Checks a block's asynchronous work, and its dealings with the other blocks of its cluster. An
 * operation's accesses are recorded when it starts, under a key that only a wait for it makes
 * known.
 */
public final class AsyncSanitizer implements AsyncChecker {
  /** What a barrier's arrivals have released. */
  private static final class Releases {
    VectorClock soFar = VectorClock.NOTHING;
    VectorClock inCompletedPhases = VectorClock.NOTHING;
    long phase;

    /** The key and the stamp of an mbarrier's initialization. */
    long initializer;

    long initialization;
  }

  private final Sanitizer sanitizer;
  private final HappensBefore order;
  private final List<Sanitizer> cluster;

  /** One map for the whole cluster. */
  private final Map<PhasedBarrier, Releases> releases;

  /** By key, the last use of this block's shared memory by an operation or by another block. */
  private final Map<Long, Long> lastUses = new LinkedHashMap<>();

  private @Nullable Operation lastOperation;
  private boolean exited;

  AsyncSanitizer(Sanitizer sanitizer, List<Sanitizer> cluster) {
    this.sanitizer = sanitizer;
    this.cluster = cluster;
    order = sanitizer.order;
    releases = cluster.isEmpty() ? new HashMap<>() : cluster.get(0).async.releases;
  }

  void start() {
    releases.clear();
    lastUses.clear();
    lastOperation = null;
    exited = false;
  }

  @Override
  public Operation start(int channel, int lane) {
    return new Operation(
        channel, order.key(lane) | HappensBefore.channelBits(channel), order.tick());
  }

  @Override
  public void access(Operation operation, Page page, int offset, int bytes, boolean writes) {
    long stamp = AccessStamp.of(operation.time(), sanitizer.context.pc(), writes, false);
    if (page.space == Space.SHARED) {
      AsyncSanitizer owner = sanitizer.ownerOf(page).async;
      if (!operation.equals(owner.lastOperation)) owner.noteUse(operation.key(), stamp);
      owner.lastOperation = operation;
    }
    sanitizer.check(
        page,
        writes,
        shadow -> sanitizer.races.check(shadow, page, offset, bytes, operation, stamp));
  }

  void noteRemoteAccess(Page page, int lane, boolean writes) {
    sanitizer.ownerOf(page).async.noteUse(order.key(lane), stampNow(writes));
  }

  private long stampNow(boolean writes) {
    return AccessStamp.of(order.now(), sanitizer.context.pc(), writes, false);
  }

  private void noteUse(long key, long stamp) {
    if (exited) {
      throw new LaneFault(
          Kind.EARLY_EXIT,
          HappensBefore.laneOf(key),
          "the thread uses the shared memory of a block that has exited");
    }
    lastUses.put(key, stamp);
  }

  /** Checks that nothing can still use the block's shared memory, now that its threads are gone. */
  public void exit() {
    exited = true;
    if (lastUses.isEmpty()) return;
    VectorClock seen = order.seen();
    lastUses.forEach(
        (key, stamp) -> {
          if (HappensBefore.covers(seen, key, AccessStamp.time(stamp))) return;
          String user =
              HappensBefore.isProduct(key)
                  ? "a wgmma"
                  : HappensBefore.isAsynchronous(key) ? "an asynchronous copy" : "another block";
          throw new LaneFault(
                  Kind.EARLY_EXIT,
                  0,
                  "the block exits without waiting for " + user + " that uses its shared memory")
              .against(RaceDetector.party(key, stamp));
        });
  }

  @Override
  public boolean areOrderedAlike(int lane, int other) {
    return order.knowSame(lane, other);
  }

  @Override
  public void complete(Operation operation, Lanes waiters) {
    order.acquire(waiters, completionOf(operation));
  }

  @Override
  public void complete(Operation operation, PhasedBarrier barrier) {
    release(barrier, completionOf(operation));
  }

  private static VectorClock completionOf(Operation operation) {
    return VectorClock.NOTHING.with(operation.key(), operation.time() + 1);
  }

  private Releases releasesAt(PhasedBarrier barrier) {
    Releases at = releases.computeIfAbsent(barrier, unused -> new Releases());
    if (at.phase != barrier.phase()) {
      at.phase = barrier.phase();
      at.inCompletedPhases = at.soFar;
    }
    return at;
  }

  private void release(PhasedBarrier barrier, VectorClock clock) {
    Releases at = releasesAt(barrier);
    at.soFar = at.soFar.join(clock);
  }

  @Override
  public void initialize(PhasedBarrier barrier, Page page, int offset, int lane) {
    long stamp = stampNow(true);
    sanitizer.check(
        page,
        true,
        shadow ->
            sanitizer.races.check(shadow, page, offset, Long.BYTES, lane, stamp, false, false));
    Releases at = releasesAt(barrier);
    at.initializer = order.key(lane);
    at.initialization = stamp;
  }

  @Override
  public void use(PhasedBarrier barrier, Page page, int offset, int lane) {
    Releases at = releasesAt(barrier);
    if (!order.precedes(at.initializer, AccessStamp.time(at.initialization), lane)) {
      throw new LaneFault(
              Kind.RACE,
              lane,
              "race: nothing orders this use of an mbarrier after its initialization")
          .touching(sanitizer.races.memory(page, offset >> 2, 1), SimulationException.Action.READ)
          .against(RaceDetector.party(at.initializer, at.initialization));
    }
  }

  @Override
  public void arrive(PhasedBarrier barrier, int rank, int lane, MemoryOrder semantics) {
    AsyncSanitizer owner = cluster.get(rank).async;
    // Nothing could show the owner that a relaxed arrival is over.
    if (!equals(owner) && (semantics.releases() || owner.exited))
      owner.noteUse(order.key(lane), stampNow(true));
    release(barrier, semantics.releases() ? order.past(lane) : order.fenced(lane));
  }

  @Override
  public void arrive(PhasedBarrier barrier, Lanes lanes, MemoryOrder semantics) {
    release(barrier, semantics.releases() ? order.past(lanes) : order.fenced(lanes));
    if (semantics.releases()) return;
    // Even a relaxed arrival tells the others that these lanes have left their memory.
    for (Sanitizer block : cluster) {
      for (int lane = lanes.first(); lane >= 0; lane = lanes.after(lane))
        block.async.lastUses.remove(order.key(lane));
    }
  }

  @Override
  public void pass(PhasedBarrier barrier, Lanes lanes, MemoryOrder semantics) {
    VectorClock released = releasesAt(barrier).inCompletedPhases;
    if (semantics.acquires()) {
      order.acquire(lanes, released);
    } else {
      order.observe(lanes, released);
    }
  }

  @Override
  public void proxyFence(Lanes lanes, Space space) {
    order.proxyFence(lanes, space);
  }
}
