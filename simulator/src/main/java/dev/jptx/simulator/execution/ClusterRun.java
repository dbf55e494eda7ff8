package dev.jptx.simulator.execution;

import dev.jptx.simulator.async.AsyncState;
import dev.jptx.simulator.program.DecodedEntry;
import dev.jptx.simulator.sanitizer.Sanitizer;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs the blocks of a cluster by turns on one core, so that they can share memory without locks. A
 * launch without clusters has clusters of one worker.
 */
final class ClusterRun {
  /** A cluster that keeps changing memory may still be waiting for a wait to give up. */
  private static final int ROUNDS_PER_TIMEOUT = 1024;

  /** By rank. Each worker adds its own. */
  final List<AddressSpaces> memories = new ArrayList<>();

  final List<Sanitizer> sanitizers = new ArrayList<>();

  private final GridRun launch;
  private final Worker[] workers;
  private boolean idle;

  ClusterRun(GridRun launch) {
    this.launch = launch;
    workers = new Worker[launch.shape.blocksPerCluster()];
    for (int rank = 0; rank < workers.length; rank++) workers[rank] = new Worker(launch, this);
  }

  /** Whether the last round changed no memory. */
  boolean isIdle() {
    return idle;
  }

  /**
   * Runs blocks to their end, or until the launch is stopped. Here blocks are numbered cluster by
   * cluster.
   */
  void runPass(long first, int blocks) {
    start(first, blocks);
    idle = false;
    for (long round = 1; !launch.isStopped(); round++) {
      boolean changed = false;
      Worker running = null;
      for (Worker worker : workers) {
        if (worker.isRunning()) changed |= worker.runRound();
        if (running == null && worker.isRunning()) running = worker;
      }
      if (running == null) return;
      idle = !changed || round % ROUNDS_PER_TIMEOUT == 0;
      long epoch = launch.stalls.epoch();
      if (allSpinIn(epoch) && !launch.awaitChange(first, epoch)) throw running.endlessSpin();
    }
  }

  private void start(long first, int blocks) {
    DecodedEntry program = launch.program;
    if (!program.asynchronous()) {
      workers[0].start(first, blocks, null);
      return;
    }
    List<AsyncState> states =
        AsyncState.ofCluster(
            workers.length, program.entry(), launch.lanesPerPass(), program.rows());
    for (int rank = 0; rank < workers.length; rank++)
      workers[rank].start(launch.shape.blockOf(first / workers.length, rank), 1, states.get(rank));
  }

  private boolean allSpinIn(long epoch) {
    for (Worker worker : workers) {
      if (worker.isRunning() && !worker.spinsIn(epoch)) return false;
    }
    return true;
  }
}
