package dev.jptx.simulator.execution;

import dev.jptx.simulator.Dim3;
import dev.jptx.simulator.Profile;
import dev.jptx.simulator.memory.Allocation;
import dev.jptx.simulator.memory.GlobalMemory;
import dev.jptx.simulator.memory.Page;
import dev.jptx.simulator.memory.VariableLayout;
import dev.jptx.simulator.program.DecodedEntry;
import dev.jptx.simulator.program.GridShape;
import dev.jptx.simulator.program.Preset;
import dev.jptx.simulator.sanitizer.GlobalShadows;
import dev.jptx.simulator.sanitizer.StoreRoots;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One run of a kernel. The calling thread starts alone, and is joined by a thread for each other
 * core once the launch proves long enough. Blocks are handed out in order, so one may wait for an
 * earlier.
 */
public final class GridRun implements Runnable {
  private static final int MAX_BLOCK_Z = 64;
  private static final int MAX_GRID_YZ = 65535;
  private static final int MAX_CLUSTER_BLOCKS = 8;

  /** Enough to hide the cost of dispatch, and few enough for the rows in use to stay in cache. */
  private static final int LANES_PER_PASS = 512;

  private static final long NANOS_ALONE = 500_000;
  private static final long NANOS_STALLED = 100_000;

  /** How many workers there may be when all wait for blocks that have not started. */
  private static final int MAX_WAITING_WORKERS = 32;

  final GlobalMemory heap;
  final DecodedEntry program;
  final GridShape shape;
  final ByteBuffer parameters;
  private final int blocksPerWorker;
  private final int blocksPerPass;
  final StallTracker stalls = new StallTracker();

  /** Null unless the launch is sanitized. */
  final @Nullable GlobalShadows shadows;

  /** In a dry run, the copy-on-write view of each allocation that it has touched. */
  private final @Nullable Map<Allocation, Allocation> views;

  private final boolean profiled;
  private final List<Profiler> profilers = new ArrayList<>();

  private final int cores = Runtime.getRuntime().availableProcessors();
  private final Thread caller = Thread.currentThread();
  private final List<Thread> helpers = new CopyOnWriteArrayList<>();
  private final AtomicLong nextBlock = new AtomicLong();
  private final long startTime;
  private boolean alone = true;
  private volatile @Nullable Throwable failure;

  /**
   * Checks the launch against the hardware's and the entry's limits.
   *
   * @param storeRoots null unless the launch is to be sanitized
   * @param dryRun whether to discard its writes
   */
  public GridRun(
      GlobalMemory heap,
      DecodedEntry program,
      GridShape shape,
      ByteBuffer parameters,
      @Nullable StoreRoots storeRoots,
      boolean profiled,
      boolean dryRun) {
    this.heap = heap;
    this.program = program;
    this.shape = shape;
    this.profiled = profiled;
    this.views = dryRun ? new ConcurrentHashMap<>() : null;
    this.parameters =
        Page.zeros(parameters.remaining())
            .put(0, parameters, parameters.position(), parameters.remaining());
    checkLimits();
    long fitting = Math.min(LANES_PER_PASS / shape.threadsPerBlock(), shape.blocks() / cores);
    // The sanitizer and the profiler take a lane's number for its place in a block.
    blocksPerWorker =
        program.cooperative() || storeRoots != null || profiled ? 1 : (int) Math.max(1, fitting);
    blocksPerPass = blocksPerWorker * shape.blocksPerCluster();
    shadows = storeRoots == null ? null : newShadows(storeRoots);
    startTime = System.nanoTime();
  }

  private GlobalShadows newShadows(StoreRoots roots) {
    List<Long> pointers = new ArrayList<>();
    for (Preset pointer : roots.pointers()) pointers.add(valueOf(pointer));
    return new GlobalShadows(heap, pointers, roots.loaded());
  }

  private void checkLimits() {
    Dim3 grid = shape.grid();
    Dim3 block = shape.block();
    int sharedBytes = shape.sharedBytes();
    if (parameters.limit() != program.layout().parameterBytes())
      throw refusal(
          "it takes "
              + program.layout().parameterBytes()
              + " bytes of parameters, not "
              + parameters.limit());
    if (!isWithin(grid, Integer.MAX_VALUE, MAX_GRID_YZ, MAX_GRID_YZ)) {
      throw refusal(
          "a grid must not be empty, and has at most "
              + MAX_GRID_YZ
              + " blocks in y and z, not "
              + grid);
    }
    if (!isWithin(block, GridShape.MAX_THREADS, GridShape.MAX_THREADS, MAX_BLOCK_Z)
        || shape.threadsPerBlock() > GridShape.MAX_THREADS) {
      throw refusal(
          "a block has 1 to "
              + GridShape.MAX_THREADS
              + " threads, at most "
              + MAX_BLOCK_Z
              + " of them in z, not "
              + block);
    }
    Dim3 required = program.entry().requiredBlock();
    // Comparing the records would cost a cold process tens of milliseconds.
    if (required != null
        && (shape.threadsPerBlock() != GridShape.volume(required)
            || !isWithin(block, required.x(), required.y(), required.z()))) {
      throw refusal(".reqntid requires blocks of " + required + ", not " + block);
    }
    Dim3 maximum = program.entry().maximumBlock();
    if (maximum != null && shape.threadsPerBlock() > GridShape.volume(maximum))
      throw refusal(
          ".maxntid allows " + GridShape.volume(maximum) + " threads in a block, not " + block);
    checkCluster();
    int available = VariableLayout.MAX_SHARED_BYTES - program.layout().staticSharedBytes();
    if (sharedBytes < 0 || sharedBytes > available)
      throw refusal(
          "it can have 0 to " + available + " bytes of dynamic shared memory, not " + sharedBytes);
  }

  private void checkCluster() {
    Dim3 grid = shape.grid();
    Dim3 cluster = shape.cluster();
    if (!isWithin(cluster, MAX_CLUSTER_BLOCKS, MAX_CLUSTER_BLOCKS, MAX_CLUSTER_BLOCKS)
        || shape.blocksPerCluster() > MAX_CLUSTER_BLOCKS)
      throw refusal("a cluster has 1 to " + MAX_CLUSTER_BLOCKS + " blocks, not " + cluster);
    if (grid.x() % cluster.x() != 0 || grid.y() % cluster.y() != 0 || grid.z() % cluster.z() != 0)
      throw refusal("the grid " + grid + " is not made of whole clusters of " + cluster);
  }

  /** Whether each extent is from 1 to its limit. */
  private static boolean isWithin(Dim3 extent, int x, int y, int z) {
    return Math.min(extent.x(), Math.min(extent.y(), extent.z())) >= 1
        && extent.x() <= x
        && extent.y() <= y
        && extent.z() <= z;
  }

  private IllegalArgumentException refusal(String reason) {
    return new IllegalArgumentException("cannot launch " + program.entry().name() + ": " + reason);
  }

  int lanesPerPass() {
    return (int) shape.threadsPerBlock() * blocksPerWorker;
  }

  /** The memory that holds all these bytes for this launch, or null. */
  @Nullable Allocation find(long address, long bytes) {
    Allocation allocation = heap.find(address, bytes);
    return views == null || allocation == null
        ? allocation
        : views.computeIfAbsent(allocation, Allocation::copyOnWrite);
  }

  /** The value of a preset that is the same for all threads. */
  long valueOf(Preset preset) {
    if (preset instanceof Preset.Argument argument)
      return Page.get(parameters, argument.offset(), argument.bytes());
    if (preset instanceof Preset.Global global)
      return heap.addressOf(program.module(), global.variable());
    return ((Preset.Constant) preset).value();
  }

  /** A worker's profiler; null unless the launch is profiled. */
  synchronized @Nullable Profiler newProfiler() {
    if (!profiled) return null;
    Profiler profiler = new Profiler(program);
    profilers.add(profiler);
    return profiler;
  }

  /** Runs the grid, and returns or throws only when every worker has stopped. */
  public Profile complete() throws InterruptedException {
    run();
    boolean interrupted = false;
    // A helper may start more.
    for (int i = 0; i < helpers.size(); i++) {
      Thread helper = helpers.get(i);
      while (helper.isAlive()) {
        try {
          helper.join();
        } catch (InterruptedException interrupt) {
          interrupted = true;
          stop(interrupt);
        }
      }
    }
    Throwable thrown = failure;
    if (thrown instanceof InterruptedException interrupt) throw interrupt;
    if (interrupted) caller.interrupt();
    if (thrown instanceof RuntimeException exception) throw exception;
    if (thrown instanceof Error error) throw error;
    return profiled ? Profiler.merge(program, profilers) : new Profile(List.of());
  }

  @Override
  public void run() {
    try {
      ClusterRun cluster = new ClusterRun(this);
      long blocks = shape.blocks();
      while (!isStopped()) {
        long first = nextBlock.getAndAdd(blocksPerPass);
        if (first >= blocks) return;
        poll(false);
        cluster.runPass(first, (int) Math.min(blocksPerPass, blocks - first));
      }
    } catch (RuntimeException | Error thrown) {
      stop(thrown);
    } finally {
      stalls.addWorkers(-1);
    }
  }

  boolean isStopped() {
    return failure != null;
  }

  /**
   * Yields a spinning worker's core. On the calling thread, it also notices an interrupt, and
   * starts the other workers once the launch has proved long.
   */
  @SuppressWarnings("ThreadPriorityCheck") // The yield affects only speed.
  void poll(boolean waiting) {
    if (waiting) Thread.yield();
    if (!Thread.currentThread().equals(caller)) return;
    if (!isStopped() && Thread.interrupted())
      stop(new InterruptedException(program.entry().name() + " was interrupted"));
    if (alone && System.nanoTime() - startTime > NANOS_ALONE) {
      alone = false;
      growWorkersTo(cores);
    }
  }

  /**
   * Parks a spinning block until some worker changes memory. False for a deadlock: all running
   * blocks spin, and no more can start.
   */
  boolean awaitChange(long block, long epoch) {
    stalls.stall(block, epoch);
    try {
      while (stalls.epoch() == epoch && !isStopped()) {
        if (isDeadlocked(block)) return false;
        LockSupport.parkNanos(NANOS_STALLED);
        poll(false);
      }
      return true;
    } finally {
      stalls.resume(block);
    }
  }

  private synchronized boolean isDeadlocked(long block) {
    return stalls.allStalledFrom(block)
        && !growWorkersTo(Math.min(2 * stalls.workers(), MAX_WAITING_WORKERS));
  }

  /** Starts workers up to that number, while blocks are left for them. False if none started. */
  private synchronized boolean growWorkersTo(int workers) {
    long passesLeft = (shape.blocks() - nextBlock.get() + blocksPerPass - 1) / blocksPerPass;
    long count = Math.min(workers - stalls.workers(), passesLeft);
    for (int i = 0; i < count; i++) {
      Thread helper = new Thread(this, "jptx-simulator");
      helper.setDaemon(true);
      stalls.addWorkers(1);
      helper.start();
      helpers.add(helper);
    }
    return count > 0;
  }

  /** Keeps the first reason to stop. */
  private synchronized void stop(Throwable reason) {
    if (failure == null) failure = reason;
  }
}
