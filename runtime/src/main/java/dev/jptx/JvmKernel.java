package dev.jptx;

import dev.jptx.spi.JvmBody;
import dev.jptx.spi.KernelStub;
import java.util.Arrays;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Runs a kernel's Java method once for each thread of the grid, on all cores. */
record JvmKernel(Backend backend, KernelStub stub, Metadata metadata) implements LoadedKernel {
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final int BATCHES_PER_CORE = 16;
  private static final Executor WORKERS = workers();

  private static Executor workers() {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            CORES, CORES, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), JvmWorker::new);
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  @Override
  public void run(Shape shape, Arguments arguments) {
    JvmBinding binding = new JvmBinding(backend, metadata, arguments);
    Failure failure = new Run(shape, stub.bind(binding)).complete();
    if (failure == null) {
      binding.copyOut();
    } else {
      Throwable cause = failure.cause();
      cause.setStackTrace(kernelFrames(cause.getStackTrace()));
      backend.defer(new KernelException(metadata.name, failure.block(), failure.thread(), cause));
    }
  }

  /** Leaves what the other devices report: no library above the user's code, and no launcher. */
  private StackTraceElement[] kernelFrames(StackTraceElement[] trace) {
    int end = trace.length;
    while (end > 0 && !isKernel(trace[end - 1])) {
      end--;
    }
    return Arrays.stream(trace, 0, end > 0 ? end : trace.length)
        .dropWhile(JvmKernel::isLibrary)
        .map(
            frame ->
                new StackTraceElement(
                    frame.getClassName(),
                    frame.getMethodName(),
                    frame.getFileName(),
                    frame.getLineNumber()))
        .toArray(StackTraceElement[]::new);
  }

  private boolean isKernel(StackTraceElement frame) {
    return frame.getClassName().equals(metadata.className)
        && frame.getMethodName().equals(metadata.method);
  }

  private static boolean isLibrary(StackTraceElement frame) {
    return "java.base".equals(frame.getModuleName())
        || frame.getClassName().matches("dev\\.jptx\\.\\w+Array");
  }

  private record Failure(Dim3 block, Dim3 thread, Throwable cause) {}

  /** One launch. Each worker takes batches of blocks until none is left or a thread has failed. */
  private static final class Run implements Runnable {
    private final Shape shape;
    private final JvmBody body;
    private final AtomicLong nextBlock = new AtomicLong();
    private final AtomicReference<Failure> failure = new AtomicReference<>();
    private final Semaphore finished = new Semaphore(0);

    Run(Shape shape, JvmBody body) {
      this.shape = shape;
      this.body = body;
    }

    @Nullable Failure complete() {
      int workers = (int) Math.min(CORES, shape.blocks());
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
      long blocks = shape.blocks();
      long batch = Math.max(1, blocks / CORES / BATCHES_PER_CORE);
      try {
        for (long first; (first = nextBlock.getAndAdd(batch)) < blocks; ) {
          for (long block = first; block < Math.min(blocks, first + batch); block++) {
            if (failure.get() != null) {
              return;
            }
            worker.runBlock(block, body);
          }
        }
      } catch (Throwable thrown) {
        Dim3 block = new Dim3(worker.blockX, worker.blockY, worker.blockZ);
        Dim3 thread = new Dim3(worker.threadX, worker.threadY, worker.threadZ);
        failure.compareAndSet(null, new Failure(block, thread, thrown));
      } finally {
        finished.release();
      }
    }
  }
}
