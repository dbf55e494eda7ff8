package dev.jptx.runtime.jvm;

import dev.jptx.Dim3;
import dev.jptx.runtime.metadata.Shape;
import dev.jptx.spi.JvmBody;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A launch whose threads may wait for each other. Blocks start in order, one for each core, and a
 * worker runs a block's threads one after another. Only when one of them has to wait does another
 * worker take over the rest: a barrier costs a worker for each thread, and an atomic none.
 */
final class JvmBlockRun extends JvmRun {
  /** Like a GPU, it holds only so many threads that wait for later blocks. */
  private static final int MOST_EXTRA_THREADS = 4096;

  private final AtomicLong nextBlock = new AtomicLong();
  private final AtomicInteger extraThreads = new AtomicInteger();

  JvmBlockRun(Shape shape, JvmBinding binding, JvmBody body) {
    super(shape, binding, body);
  }

  private long blocks() {
    return (long) shape.gridX * shape.gridY * shape.gridZ;
  }

  @Override
  boolean isExpectedBrief() {
    return false;
  }

  @Override
  void lead() {
    JvmWorkers.offer((int) Math.min(JvmWorkers.CORES, blocks()) - 1, () -> join(this::work));
    work();
  }

  private void work() {
    for (long index; !hasFailed() && (index = nextBlock.getAndIncrement()) < blocks(); ) {
      if (!runThreads(new JvmBlock(this, index))) {
        return;
      }
    }
  }

  /** Has another worker run the threads that the block has not started. */
  void handOver(JvmBlock block) {
    startWorker(
        () -> {
          if (runThreads(block)) {
            work();
          }
        });
  }

  /** Starts the next block beside one that seems to wait for it, if there is room. */
  boolean admitAnother() {
    if (nextBlock.get() >= blocks() || extraThreads.get() >= MOST_EXTRA_THREADS) {
      return false;
    }
    startWorker(this::work);
    extraThreads.addAndGet(shape.threadsPerBlock());
    return true;
  }

  /** Tells whether the caller ended the block, and so is the one to start the next. */
  private boolean runThreads(JvmBlock block) {
    JvmWorker worker = JvmWorker.current();
    worker.shared = block.shared;
    for (int thread; (thread = block.startThread()) >= 0; ) {
      JvmLane lane = null;
      try {
        lane = new JvmLane(block, thread);
        run(worker, lane);
      } catch (OutOfMemoryError full) {
        abort(full); // The thread must still end, or the others would wait for it.
      }
      if (block.endThread(thread)) {
        if (block.hasSuccessor()) {
          extraThreads.addAndGet(-shape.threadsPerBlock());
        }
        return !block.hasSuccessor();
      }
      if (lane != null && lane.hasHandedOver()) {
        break;
      }
    }
    return false;
  }

  private void run(JvmWorker worker, JvmLane lane) {
    Dim3 block = lane.block.index;
    int line = lane.thread / shape.blockX;
    worker.lane = lane;
    worker.firstX = (long) block.x() * shape.blockX + lane.thread % shape.blockX;
    worker.globalY = block.y() * shape.blockY + line % shape.blockY;
    worker.globalZ = block.z() * shape.blockZ + line / shape.blockY;
    try {
      if (!hasFailed()) {
        body.run(worker, 1);
      }
    } catch (Throwable thrown) {
      fail(thrown);
    }
  }
}
