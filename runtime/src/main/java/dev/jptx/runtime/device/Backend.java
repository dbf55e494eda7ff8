package dev.jptx.runtime.device;

import dev.jptx.runtime.driver.Recycler;
import dev.jptx.runtime.element.Element;
import dev.jptx.runtime.element.Layouts;
import dev.jptx.runtime.metadata.KernelFiles;
import dev.jptx.spi.KernelStub;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The implementation of a device, and the rules of order, faults and lifetime that all devices
 * share.
 *
 * <p>It has no lock. Every public operation runs between {@link #enter} and {@link #leave}, which
 * only keep {@link #close} out. Each {@link WorkQueue} has a lock for submitting, and memory stays
 * while it is in use, as {@link Memory} describes. Locks nest in the order queue, table, heap; or
 * queue, retirement, faults.
 */
public abstract class Backend {
  private static final long LARGEST_ARRAY_BYTES = 1L << 40;
  private static final int MOST_BLOCKING_LAUNCHES = 8;

  public final String name;
  public final Layouts layouts = new Layouts();
  public final Heap heap = new Heap(this);

  final Hazards hazards = new Hazards();
  protected final Faults faults = new Faults();
  final Retirement retirement = new Retirement();

  private final Set<WorkQueue> queues = Collections.synchronizedSet(new LinkedHashSet<>());

  /** For blocking launches, so that each has its fault to itself and none holds up a stream. */
  public final Recycler<WorkQueue> privateQueues =
      new Recycler<>(MOST_BLOCKING_LAUNCHES, () -> open(WorkQueue.Role.PRIVATE));

  /** Of the threads that are capturing a graph. */
  public final Map<Thread, Recorder> recorders = new ConcurrentHashMap<>();

  private final Gate gate = new Gate();
  private final KernelCache kernels = new KernelCache(this);

  protected Backend(String name) {
    this.name = name;
  }

  protected abstract Region newRegion(Element element, long length, boolean zeroed);

  /** Memory that someone else owns. */
  public abstract Region wrap(Element element, long address, long length);

  /** Makes whole pages of a direct buffer fit for queued copies. */
  public abstract Region pin(ByteBuffer pages);

  protected abstract WorkQueue newQueue(WorkQueue.Role role);

  protected abstract KernelCache.Code load(KernelStub stub, KernelFiles files);

  /** Frees all that the device holds. No other thread is in one of its operations. */
  protected abstract void dispose();

  public final void enter() {
    if (!gate.tryEnter()) {
      throw new IllegalStateException("the device " + name + " is closed");
    }
  }

  @SuppressWarnings("ReachabilityFenceUsage") // Every caller calls this in a finally block.
  public final void leave() {
    gate.leave();
    Reference.reachabilityFence(this);
  }

  public final <T> T call(Supplier<T> operation) {
    enter();
    try {
      return operation.get();
    } finally {
      leave();
    }
  }

  public final void run(Runnable operation) {
    enter();
    try {
      operation.run();
    } finally {
      leave();
    }
  }

  /** For freeing things, which closing the device does too. */
  public final void unlessClosed(Runnable operation) {
    if (gate.tryEnter()) {
      try {
        operation.run();
      } finally {
        leave();
      }
    }
  }

  public final WorkQueue open(WorkQueue.Role role) {
    WorkQueue queue = newQueue(role);
    queues.add(queue);
    return queue;
  }

  /** Every queue that may still have work, oldest first. */
  public final List<WorkQueue> queues() {
    return List.copyOf(queues);
  }

  final void remove(WorkQueue queue) {
    queues.remove(queue);
  }

  /** Null unless the calling thread is capturing a graph. */
  public final @Nullable Recorder recorder() {
    Recorder recorder = recorders.isEmpty() ? null : recorders.get(Thread.currentThread());
    return recorder != null && recorder.coversCaller() ? recorder : null;
  }

  /** Refuses what no graph can hold, if the calling thread is capturing one. */
  public final void requireNoCapture(String what) {
    if (recorder() != null) {
      throw new IllegalStateException(
          what + " cannot be part of a graph; do that before or after the capture");
    }
  }

  public final Region allocate(Element element, long length) {
    return allocate(element, length, true);
  }

  /** For a caller that fills it all. */
  public final Region reserve(Element element, long length) {
    return allocate(element, length, false);
  }

  private Region allocate(Element element, long length, boolean zeroed) {
    enter();
    try {
      Region array = newRegion(element, legal(element, length), zeroed);
      Recorder recorder = recorder();
      if (recorder != null) {
        recorder.allocated(array, zeroed);
      }
      return array;
    } finally {
      leave();
    }
  }

  public static long legal(Element element, long length) {
    if (length < 0 || length > LARGEST_ARRAY_BYTES / element.size()) {
      throw new IllegalArgumentException(
          "an array takes from 0 bytes to 1 TiB, so its length cannot be " + length);
    }
    return length;
  }

  public final LoadedKernel kernel(KernelStub stub) {
    return call(() -> kernels.get(stub));
  }

  /** Waits for every stream. The faults that it does not throw stay with their streams. */
  public final void synchronize() {
    requireNoCapture("a wait for the device");
    for (WorkQueue queue : queues()) {
      if (queue.role != WorkQueue.Role.PRIVATE) {
        queue.collect();
      }
    }
    faults.throwPending();
  }

  /** Waits for all queued work, takes no lock, and reports nothing. */
  final void catchUp() {
    queues().forEach(WorkQueue::catchUp);
  }

  public final void close() {
    requireNoCapture("closing the device");
    if (!gate.shut()) {
      return;
    }
    List<RuntimeException> failures = new ArrayList<>();
    try {
      for (WorkQueue queue : queues()) {
        try {
          queue.settle();
        } catch (RuntimeException e) {
          failures.add(e);
        }
      }
      RuntimeException unreported = faults.takeUnreported();
      if (unreported != null) {
        failures.add(0, unreported);
      }
    } finally {
      queues.clear();
      kernels.clear();
      heap.forgetAll();
      dispose();
    }
    if (!failures.isEmpty()) {
      failures.subList(1, failures.size()).forEach(failures.get(0)::addSuppressed);
      throw failures.get(0);
    }
  }
}
