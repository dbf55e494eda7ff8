package dev.jptx.simulator;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One run of a kernel. The calling thread starts alone, and is joined by a thread for each other
 * core once the launch proves long enough. Blocks are handed out in order, so one may wait for an
 * earlier.
 */
final class Launch implements Runnable {
  static final int MAX_THREADS = 1024;
  private static final int MAX_BLOCK_Z = 64;
  private static final int MAX_GRID_YZ = 65535;
  private static final int MAX_SHARED_BYTES = 227 << 10;

  /** Enough to hide the cost of dispatch, and few enough for the rows in use to stay in cache. */
  private static final int LANES_PER_PASS = 512;

  private static final long NANOS_ALONE = 500_000;

  final Heap heap;
  final Entry entry;
  final Program program;
  final Dim3 grid;
  final Dim3 block;
  final int sharedBytes;
  final ByteBuffer parameters;
  final int blocksPerPass;

  private final int cores = Runtime.getRuntime().availableProcessors();
  private final Thread caller = Thread.currentThread();
  private final List<Thread> helpers = new ArrayList<>();
  private final AtomicLong nextBlock = new AtomicLong();
  private final long startTime;
  private boolean alone = true;
  private volatile @Nullable Throwable failure;

  Launch(Heap heap, Entry entry, Dim3 grid, Dim3 block, int sharedBytes, ByteBuffer parameters) {
    this.heap = heap;
    this.entry = entry;
    this.program = entry.program();
    this.grid = grid;
    this.block = block;
    this.sharedBytes = sharedBytes;
    this.parameters =
        Page.zeros(parameters.remaining())
            .put(0, parameters, parameters.position(), parameters.remaining());
    checkLimits();
    long fitting = Math.min(LANES_PER_PASS / block.volume(), grid.volume() / cores);
    blocksPerPass = program.cooperative() ? 1 : (int) Math.max(1, fitting);
    startTime = System.nanoTime();
  }

  private void checkLimits() {
    if (parameters.limit() != entry.parameterBytes())
      throw refusal(
          "it takes " + entry.parameterBytes() + " bytes of parameters, not " + parameters.limit());
    if (!grid.isWithin(Integer.MAX_VALUE, MAX_GRID_YZ, MAX_GRID_YZ)) {
      throw refusal(
          "a grid must not be empty, and has at most "
              + MAX_GRID_YZ
              + " blocks in y and z, not "
              + grid);
    }
    if (!block.isWithin(MAX_THREADS, MAX_THREADS, MAX_BLOCK_Z) || block.volume() > MAX_THREADS) {
      throw refusal(
          "a block has 1 to "
              + MAX_THREADS
              + " threads, at most "
              + MAX_BLOCK_Z
              + " of them in z, not "
              + block);
    }
    Dim3 required = entry.routine().requiredBlock();
    // Comparing the records would cost a cold process tens of milliseconds.
    if (required != null
        && (block.volume() != required.volume()
            || !block.isWithin(required.x(), required.y(), required.z()))) {
      throw refusal(".reqntid requires blocks of " + required + ", not " + block);
    }
    Dim3 maximum = entry.routine().maximumBlock();
    if (maximum != null && block.volume() > maximum.volume())
      throw refusal(".maxntid allows " + maximum.volume() + " threads in a block, not " + block);
    int available = MAX_SHARED_BYTES - program.layout().staticSharedBytes();
    if (sharedBytes < 0 || sharedBytes > available)
      throw refusal(
          "it can have 0 to " + available + " bytes of dynamic shared memory, not " + sharedBytes);
  }

  private IllegalArgumentException refusal(String reason) {
    return new IllegalArgumentException("cannot launch " + entry.name() + ": " + reason);
  }

  /** Runs the grid, and returns or throws only when every worker has stopped. */
  void complete() throws InterruptedException {
    run();
    boolean interrupted = false;
    for (Thread helper : helpers) {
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
  }

  @Override
  public void run() {
    try {
      Worker worker = new Worker(this);
      long blocks = grid.volume();
      while (!isStopped()) {
        long first = nextBlock.getAndAdd(blocksPerPass);
        if (first >= blocks) return;
        poll();
        worker.runPass(first, (int) Math.min(blocksPerPass, blocks - first));
      }
    } catch (RuntimeException | Error thrown) {
      stop(thrown);
    }
  }

  boolean isStopped() {
    return failure != null;
  }

  /** Lets the calling thread notice an interrupt, or that it could use help. */
  void poll() {
    if (!Thread.currentThread().equals(caller)) return;
    if (!isStopped() && Thread.interrupted())
      stop(new InterruptedException(entry.name() + " was interrupted"));
    if (alone && System.nanoTime() - startTime > NANOS_ALONE) {
      alone = false;
      long passesLeft = (grid.volume() - nextBlock.get() + blocksPerPass - 1) / blocksPerPass;
      while (helpers.size() < Math.min(cores - 1, passesLeft)) {
        Thread helper = new Thread(this, "jptx-simulator");
        helper.setDaemon(true);
        helpers.add(helper);
        helper.start();
      }
    }
  }

  /** Keeps the first reason to stop. */
  private synchronized void stop(Throwable reason) {
    if (failure == null) failure = reason;
  }
}
