package dev.jptx.simulator.async;

import dev.jptx.simulator.memory.Page;
import dev.jptx.simulator.steps.Lanes;
import dev.jptx.simulator.syntax.Routine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The asynchronous work of one running block. */
public final class AsyncState {
  /** A lane that found something incomplete. */
  public record Stall(int lane, Awaited awaited) {}

  final int rank;
  final ClusterBarrier clusterBarrier;
  final RegisterPool registerPool;
  final Products products;

  /** By their offset in the block's shared memory. */
  final Map<Integer, Mbarrier> mbarriers = new HashMap<>();

  /** The last stall at each instruction. */
  final Map<Integer, Stall> stalls = new HashMap<>();

  private final List<AsyncState> cluster;
  private final Map<Integer, BulkGroups> bulkGroups = new TreeMap<>();

  private AsyncState(
      List<AsyncState> cluster,
      ClusterBarrier clusterBarrier,
      Routine entry,
      Lanes threads,
      int rows) {
    this.cluster = cluster;
    this.clusterBarrier = clusterBarrier;
    rank = cluster.size();
    registerPool = new RegisterPool(entry, threads.count());
    products = new Products(rows, threads.warpCount());
  }

  /** The blocks of a cluster that is about to start, by rank. */
  public static List<AsyncState> ofCluster(int blocks, Routine entry, int threads, int rows) {
    Lanes all = Lanes.firstOf(threads, threads);
    ClusterBarrier barrier = new ClusterBarrier(blocks, all);
    List<AsyncState> cluster = new ArrayList<>();
    while (cluster.size() < blocks) cluster.add(new AsyncState(cluster, barrier, entry, all, rows));
    return cluster;
  }

  int clusterSize() {
    return cluster.size();
  }

  /** The block that a page of shared memory belongs to. */
  AsyncState ownerOf(Page page) {
    return page.remoteRank == Page.OWN ? this : cluster.get(page.remoteRank);
  }

  BulkGroups bulkGroupsOf(int lane) {
    return bulkGroups.computeIfAbsent(lane, unused -> new BulkGroups());
  }

  public @Nullable Stall stallAt(int pc) {
    return stalls.get(pc);
  }

  /** The barrier of the cluster no longer waits for these lanes. */
  public void exit(AsyncContext context, Lanes lanes) {
    clusterBarrier.exit(context, rank, lanes);
  }

  /** Completes the stores that no thread waited for, once all have exited. */
  public void finish(AsyncContext context) {
    for (BulkGroups groups : bulkGroups.values()) groups.drain(context);
  }
}
