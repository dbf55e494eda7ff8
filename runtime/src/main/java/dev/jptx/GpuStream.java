package dev.jptx;

import dev.jptx.runtime.device.Backend;
import dev.jptx.runtime.device.Cleanups;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.device.Require;
import dev.jptx.runtime.device.WorkQueue;
import dev.jptx.runtime.graph.Recording;
import dev.jptx.runtime.jfr.Trace;
import dev.jptx.runtime.launch.LinkedKernel;
import dev.jptx.runtime.range.RangeTarget;
import dev.jptx.runtime.range.chain.Chain;
import dev.jptx.runtime.range.chain.IndexSpace;
import dev.jptx.spi.KernelHandle;
import dev.jptx.spi.KernelStub;
import dev.jptx.spi.LaunchTarget;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs launches and copies in order, alongside the device's other streams. Build a launcher on it
 * to launch on it. Thread-safe.
 *
 * <p>Work waits for that of other streams where one of the two writes elements that the other uses.
 * A failed launch is thrown by a read of what it could have written, directly or through later
 * work, and by {@link #synchronize} and {@link #close} of this stream or the device.
 */
public final class GpuStream implements LaunchTarget, AutoCloseable {
  final WorkQueue queue;
  private final Device device;
  private final Backend backend;
  private final RangeTarget ranges;
  private final Cleaner.@Nullable Cleanable cleanable;

  GpuStream(Device device, WorkQueue queue) {
    this.device = device;
    this.queue = queue;
    this.backend = queue.backend;
    this.ranges = new RangeTarget(this, queue);
    this.cleanable =
        queue.role == WorkQueue.Role.DEFAULT
            ? null
            : Cleanups.register(this, queue, GpuStream::abandon);
  }

  private static void abandon(WorkQueue queue) {
    queue.backend.unlessClosed(() -> queue.close(false));
  }

  /** The device that this stream belongs to. */
  public Device device() {
    return device;
  }

  /**
   * The {@code int}s from {@code from} up to {@code to}, as {@code IntStream.range} gives them, for
   * a chain that runs on this stream.
   */
  public IntRange range(int from, int to) {
    return new IntRange(ranges, Chain.of(IndexSpace.of(from, to)));
  }

  /**
   * The {@code long}s from {@code from} up to {@code to}, as {@code LongStream.range} gives them,
   * for a chain that runs on this stream.
   */
  public LongRange range(long from, long to) {
    return new LongRange(ranges, Chain.of(IndexSpace.of(from, to)));
  }

  /** The pairs of a row and a column, each counted from 0, for a chain that runs on this stream. */
  public Range2d range2d(int rows, int columns) {
    return new Range2d(ranges, Chain.of(IndexSpace.plane(rows, columns)));
  }

  /**
   * The triples of a layer, a row and a column, each counted from 0, for a chain that runs on this
   * stream.
   */
  public Range3d range3d(int layers, int rows, int columns) {
    return new Range3d(ranges, Chain.of(IndexSpace.volume(layers, rows, columns)));
  }

  /**
   * Queues a copy that fills {@code target}, an array of numbers, from the start of {@code source}.
   */
  public void copy(PinnedBuffer source, DeviceArray<?> target) {
    Require.present(source, "source");
    Region array = Require.present(target, "target").numbers();
    Region host = source.roomFor(target);
    queueCopy(Trace.TO_DEVICE, host, array, array, on -> on.upload(source.start(array), array));
  }

  /** Queues a copy of {@code source}, an array of numbers, to the start of {@code target}. */
  public void copy(DeviceArray<?> source, PinnedBuffer target) {
    Region array = Require.present(source, "source").numbers();
    Region host = Require.present(target, "target").roomFor(source);
    queueCopy(Trace.TO_HOST, array, host, array, on -> on.download(array, target.start(array)));
  }

  /** Queues a copy between arrays of this device, of one type and length, that do not overlap. */
  public <A> void copy(DeviceArray<A> source, DeviceArray<A> target) {
    DeviceArray.requireAlike(source, target);
    Region from = source.region;
    queueCopy(
        Trace.BETWEEN_ARRAYS, from, target.region, from, on -> on.transfer(from, target.region));
  }

  private void queueCopy(
      String direction, Region source, Region target, Region array, Consumer<WorkQueue> copy) {
    run(() -> queue.tracedCopy(direction, source, target, array, copy));
  }

  /**
   * Calls {@code work}, and records the launches, ranges, algorithms and copies that it queues on
   * this stream from the calling thread. None of them runs until {@link GpuGraph#launch}. Each
   * replay finds the arrays that {@code work} allocates as good as new; those that it also closes
   * belong to the graph.
   *
   * @throws IllegalStateException if {@code work} makes a call that waits, uses another stream of
   *     the device or an event, or changes a field that one of its kernels has read
   */
  public GpuGraph capture(Runnable work) {
    Require.present(work, "work");
    run(() -> {});
    return new GpuGraph(this, Recording.capture(queue, work));
  }

  /** Whether the calling thread is inside a {@link #capture} on this device, and so cannot wait. */
  public boolean isCapturing() {
    return backend.recorder() != null;
  }

  /** Marks the point that this stream has reached once the work queued so far is done. */
  public GpuEvent record() {
    backend.requireNoCapture("an event");
    GpuEvent[] event = new GpuEvent[1];
    run(
        () ->
            queue.submit(
                () -> event[0] = new GpuEvent(backend, queue.record(), queue.vectorClock())));
    return event[0];
  }

  /**
   * Holds the work queued from now on until {@code event} has happened. For an event of another
   * device, the calling thread does the waiting.
   */
  public void waitFor(GpuEvent event) {
    backend.requireNoCapture("a wait for an event");
    if (Require.present(event, "event").backend == backend) {
      run(() -> queue.submit(() -> event.run(point -> queue.waitFor(point, event.vectorClock))));
    } else {
      run(event::synchronize);
    }
  }

  /**
   * Waits for the work queued so far, that of other libraries included.
   *
   * @throws KernelException if a launch on this stream failed
   */
  public void synchronize() {
    backend.requireNoCapture("a wait for a stream");
    run(queue::synchronize);
  }

  /**
   * The {@code CUstream}, for other libraries. It is valid until this stream is closed, so keep the
   * stream reachable. That of a device's default stream is 0.
   *
   * @throws UnsupportedOperationException unless the device is a GPU
   */
  public long handle() {
    backend.requireNoCapture("another library's work");
    run(() -> {});
    return queue.handle();
  }

  /**
   * Keeps the device from closing, and this stream from being garbage collected, during the
   * operation.
   */
  void run(Runnable operation) {
    backend.enter();
    try {
      queue.requireOpen();
      operation.run();
    } finally {
      backend.leave();
      Reference.reachabilityFence(this);
    }
  }

  @Override
  public KernelHandle link(KernelStub stub) {
    return new LinkedKernel(this, queue, stub);
  }

  /**
   * Waits for the queued work, and refuses more. Closing again does nothing. The default stream
   * only waits: it closes with its device.
   *
   * @throws KernelException if a launch failed; the stream is closed all the same
   */
  @Override
  public void close() {
    backend.requireNoCapture("closing a stream");
    if (cleanable == null) {
      backend.unlessClosed(queue::synchronize);
    } else {
      backend.unlessClosed(() -> queue.close(true));
      cleanable.clean();
    }
  }

  @Override
  public String toString() {
    return (cleanable == null ? "the default stream of " : "a stream of ") + backend.name;
  }
}
