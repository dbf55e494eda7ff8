package dev.jptx.runtime.jvm;

import dev.jptx.runtime.metadata.Shape;
import dev.jptx.spi.JvmBody;

/**
 * A launch whose threads never wait for each other. The grid is cut into rows along x that ignore
 * the borders of blocks, so that the JIT gets long loops. Workers take batches of rows until none
 * is left or one has failed.
 */
final class JvmRowRun extends JvmRun {
  private static final int BATCHES = 16 * JvmWorkers.CORES;
  private static final int WIDEST_ROW = 1 << 16;
  private static final int NARROWEST_STEADY_ROW = 1 << 10;

  private final long threadsX;
  private final long threadsY;
  private final int width;
  private final long rowsAlongX;
  private final long rows;
  private final long batchRows;
  private final Pace pace;
  private final long size;

  /** Runs only the first so many {@code threads} along each axis. */
  JvmRowRun(Shape shape, long[] threads, JvmBinding binding, JvmBody body, Pace pace) {
    super(shape, binding, body);
    this.pace = pace;
    threadsX = threads[0];
    threadsY = threads[1];
    long lines = threadsY * threads[2];
    // Without loops a thread has little to do, so a short row would be mostly overhead.
    int narrowest = pace.isSteady ? NARROWEST_STEADY_ROW : 1;
    double even = Math.ceil((double) lines * (double) threadsX / BATCHES);
    width = (int) Math.max(narrowest, Math.min(WIDEST_ROW, even));
    size = (long) ((double) lines * (double) threadsX);
    rowsAlongX = (threadsX + width - 1) / width;
    rows = rowsAlongX * lines;
    batchRows = Math.max(1, rows / BATCHES);
  }

  @Override
  boolean isExpectedBrief() {
    return pace.isBrief(size);
  }

  /** Any thread may lead a launch that is sure to end soon. */
  @Override
  void lead() {
    JvmLoop loop = JvmLoop.ofKernel(pace, size);
    loop.run(
        (rows + batchRows - 1) / batchRows,
        batch -> {
          JvmWorker.current().serve(this, () -> runBatch(batch));
          return !hasFailed();
        });
    if (loop.finish() instanceof Error error) {
      throw error;
    }
  }

  private void runBatch(long batch) {
    JvmWorker worker = JvmWorker.current();
    // Without barriers, no thread can rely on another's writes to shared memory.
    worker.shared = new JvmShared(this);
    worker.cursor = new JvmShared.Cursor();
    long end = Math.min(rows, (batch + 1) * batchRows);
    try {
      for (long row = batch * batchRows; row < end && !hasFailed(); row++) {
        runRow(worker, row);
      }
    } catch (Throwable thrown) {
      fail(thrown);
    }
  }

  private void runRow(JvmWorker worker, long row) throws Throwable {
    long line = row / rowsAlongX;
    worker.firstX = row % rowsAlongX * width;
    worker.globalY = (int) (line % threadsY);
    worker.globalZ = (int) (line / threadsY);
    body.run(worker, (int) Math.min(width, threadsX - worker.firstX));
  }
}
