package dev.jptx;

import dev.jptx.spi.JvmBody;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One launch on all cores. The grid is cut into rows along x that ignore the borders of blocks, so
 * that the JIT gets long loops. Workers take batches of rows until none is left or one has failed.
 */
final class JvmRun implements Runnable {
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final int BATCHES = 16 * CORES;
  private static final int WIDEST_ROW = 1 << 14;
  private static final Executor WORKERS = workers();

  record Failure(Dim3 block, Dim3 thread, Throwable cause) {}

  private final Shape shape;
  private final JvmBody body;
  private final int width;
  private final long rowsAlongX;
  private final long rows;
  private final AtomicLong nextRow = new AtomicLong();
  private final AtomicReference<Failure> failure = new AtomicReference<>();
  private final Semaphore finished = new Semaphore(0);

  JvmRun(Shape shape, JvmBody body) {
    this.shape = shape;
    this.body = body;
    long lines = shape.threadsY() * shape.threadsZ();
    width =
        (int) Math.min(WIDEST_ROW, Math.ceil((double) lines * (double) shape.threadsX() / BATCHES));
    rowsAlongX = (shape.threadsX() + width - 1) / width;
    rows = rowsAlongX * lines;
  }

  private static Executor workers() {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            CORES, CORES, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), JvmWorker::new);
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  @Nullable Failure complete() {
    int workers = (int) Math.min(CORES, rows);
    for (int i = 0; i < workers; i++) {
      WORKERS.execute(this);
    }
    finished.acquireUninterruptibly(workers);
    return failure.get();
  }

  @Override
  public void run() {
    JvmWorker worker = JvmWorker.current();
    worker.shape = shape;
    long batch = Math.max(1, rows / BATCHES);
    try {
      for (long first; (first = nextRow.getAndAdd(batch)) < rows; ) {
        for (long row = first; row < Math.min(rows, first + batch); row++) {
          if (failure.get() != null) {
            return;
          }
          runRow(worker, row);
        }
      }
    } catch (Throwable thrown) {
      Dim3 block = new Dim3(Gpu.blockIdxX(), Gpu.blockIdxY(), Gpu.blockIdxZ());
      Dim3 thread = new Dim3(Gpu.threadIdxX(), Gpu.threadIdxY(), Gpu.threadIdxZ());
      failure.compareAndSet(null, new Failure(block, thread, thrown));
    } finally {
      finished.release();
    }
  }

  private void runRow(JvmWorker worker, long row) throws Throwable {
    long line = row / rowsAlongX;
    worker.firstX = row % rowsAlongX * width;
    worker.globalY = (int) (line % shape.threadsY());
    worker.globalZ = (int) (line / shape.threadsY());
    body.run(worker, (int) Math.min(width, shape.threadsX() - worker.firstX));
  }
}
