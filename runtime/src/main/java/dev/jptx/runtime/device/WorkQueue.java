package dev.jptx.runtime.device;

import dev.jptx.KernelException;
import dev.jptx.runtime.compiled.DriverQueue;
import dev.jptx.runtime.device.Retirement.Prefix;
import dev.jptx.runtime.driver.Event;
import dev.jptx.runtime.jfr.Trace;
import java.nio.ByteBuffer;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The implementation of a stream. This class runs work at once, as the JVM does; see {@link
 * DriverQueue}.
 *
 * <p>Work is submitted between {@link #begin} and {@link #end}, under the lock, and gets a ticket.
 * It declares each {@link #access}, calls {@link #order}, and goes to the device. A ticket is then
 * <i>queued</i>, later known to be <i>finished</i>, and <i>retired</i> once {@link Faults} has its
 * outcome. A wait needs the lock only if there is text to print.
 */
public class WorkQueue implements Command.Accesses {
  /** The most tickets that a GPU's queue has before they retire. CUDA's own is about as deep. */
  public static final int DEPTH = 1024;

  private static final long NAP_NANOS = 50_000;
  private static final int LONGEST_CLOCK = 32;

  /** What a queue is used for. */
  public enum Role {
    DEFAULT,
    STREAM,
    /** One blocking launch at a time. */
    PRIVATE
  }

  public final Backend backend;
  public final Role role;
  public final ReentrantLock lock = new ReentrantLock();

  /** Whether work can still be running after it was submitted. */
  public final boolean lags;

  /** The work that has not retired, by its ticket modulo the length. */
  private final QueuedWork[] ring;

  /** The last ticket of each other queue that this one already waits for. Under the lock. */
  private final Map<WorkQueue, long[]> awaited = new HashMap<>();

  private final Object identity = new Object();
  private long ticket;
  private final AtomicLong queued = new AtomicLong();
  private final AtomicLong finished = new AtomicLong();
  private volatile long retired;

  /** Under {@link Retirement#lock}. */
  private long inspected;

  /** The fault that taints the results of the last blocking launch. */
  protected volatile @Nullable LaunchFault outcome;

  private volatile boolean closed;
  private volatile boolean released;

  public WorkQueue(Backend backend, Role role, boolean lags) {
    this.backend = backend;
    this.role = role;
    this.lags = lags;
    this.ring = new QueuedWork[lags ? DEPTH : 1];
  }

  /** Waits for the work so far. */
  protected void await() {}

  /** Waits for the work so far, which includes ticket {@code last}, and prints its output. */
  protected void awaitReports(long last) {}

  protected boolean hasOutput() {
    return false;
  }

  /** Finds the faults of the finished work up to {@code last}, which is about to retire. */
  protected void inspect(long last) {}

  /** Frees what the work of a ticket that retires has held. */
  protected void release(long number) {}

  /** Holds later work back until all that has been submitted to the other queue is over. */
  protected void waitFor(WorkQueue other) {}

  protected void waitFor(Event event) {}

  /** Gives up what the queue holds, under the lock. Its work is over. */
  protected void release() {}

  public long handle() {
    throw new UnsupportedOperationException("Device.jvm() has no CUstream; only a GPU has");
  }

  public Event record() {
    return Event.now();
  }

  /** Room for the copies of a blocking launch, which has the queue to itself. It may be empty. */
  public ByteBuffer staging() {
    return ByteBuffer.allocate(0);
  }

  public void upload(ByteBuffer source, Region target) {
    target.memory.writeBytes(target.offset, source);
  }

  public void download(Region source, ByteBuffer target) {
    source.memory.readBytes(source.offset, target);
  }

  public void transfer(Region source, Region target) {
    target.memory.copyFrom(target.offset, source.memory, source.offset, target.extent());
  }

  public void zero(Region array) {
    array.memory.zero(array.offset, array.extent());
  }

  @SuppressWarnings("LockNotBeforeTry") // The caller's try follows.
  public final QueuedWork begin() {
    lock.lock();
    try {
      requireOpen();
      if (ticket - retired == ring.length) {
        collect();
      }
      int slot = slot(ticket + 1);
      if (ring[slot] == null) {
        ring[slot] = new QueuedWork();
      }
      ring[slot].begin(++ticket);
      return ring[slot];
    } catch (RuntimeException | Error e) {
      lock.unlock();
      throw e;
    }
  }

  private int slot(long work) {
    return (int) work & (ring.length - 1);
  }

  /** That of a ticket that has not retired. */
  protected final QueuedWork work(long number) {
    return ring[slot(number)];
  }

  /** The work being submitted. */
  public final QueuedWork current() {
    return work(ticket);
  }

  /** Keeps a region's memory until the work being submitted is over, or refuses it by name. */
  public final void use(Region region, String user, String name) {
    if (region.backend == backend) {
      region.memory.noteUse(this, ticket);
    }
    requireUsable(region, user, name, current().replayed, current().blocking);
  }

  /** The refusals of {@link #use}, for work that is a replay's, or blocking, or neither. */
  public final void requireUsable(
      Region region, String user, String name, boolean replayed, boolean blocking) {
    if (region.backend != backend) {
      throw new IllegalArgumentException(
          "%s: %s belongs to another device, %s; bring it over with DeviceArray.copy"
              .formatted(user, name, region.backend.name));
    }
    if (region.isClosed(replayed)) {
      throw new IllegalStateException(
          "%s: %s is closed, or is a slice of a closed array".formatted(user, name));
    }
    region.memory.requireNoRunaway();
    if (region.memory.borrowed && !blocking) {
      throw new IllegalArgumentException(
          "%s: %s is a borrowed Java array, which only a launch can take; copy it to the device"
              .formatted(user, name));
    }
  }

  /** A {@link #use} of memory that some work may write. */
  @Override
  public final void access(Region region, RangeAccess.Mode mode, String user, String name) {
    use(region, user, name);
    current().add(region, mode);
  }

  /** Puts the work being submitted behind the other queues' work that it conflicts with. */
  public final void order() {
    QueuedWork work = current();
    backend.hazards.enter(this, work);
    for (; work.ordered < work.predecessors.size(); work.ordered++) {
      WorkQueue other = work.predecessors.get(work.ordered);
      long earlier = work.predecessorTicket(work.ordered);
      // Another thread is still submitting it. Taking its lock could deadlock, since its next work
      // may wait for ours.
      while (other.queued.get() < earlier) {
        LockSupport.parkNanos(NAP_NANOS);
      }
      if (!other.hasFinished(earlier) && awaited(other)[0] < earlier) {
        long last = other.queued.get();
        waitFor(other);
        awaited(other)[0] = last;
      }
    }
    if (work.ordered > 0) {
      backend.hazards.ordered(work);
    }
  }

  private long[] awaited(WorkQueue other) {
    if (!awaited.containsKey(other) && Integer.bitCount(awaited.size()) == 1) { // As it doubles.
      awaited.keySet().removeIf(WorkQueue::isReleased);
    }
    return awaited.computeIfAbsent(other, any -> new long[1]);
  }

  /**
   * The last ticket of this queue, and of some others, that comes before an event recorded now.
   * Leaving a queue out only makes later work wait for more than it needs. Under the lock.
   */
  public final Map<WorkQueue, Long> vectorClock() {
    Map<WorkQueue, Long> clock = new HashMap<>();
    awaited.entrySet().stream()
        .filter(known -> !known.getKey().hasFinished(known.getValue()[0]))
        .limit(LONGEST_CLOCK)
        .forEach(known -> clock.put(known.getKey(), known.getValue()[0]));
    clock.put(this, ticket);
    return clock;
  }

  /** Holds later work back until an event with that {@link #vectorClock}. Under the lock. */
  public final void waitFor(Event event, Map<WorkQueue, Long> clock) {
    waitFor(event);
    clock.forEach((other, last) -> awaited(other)[0] = Math.max(awaited(other)[0], last));
  }

  public final void end() {
    queued.setRelease(ticket);
    try {
      if (!lags) {
        collect();
      }
    } finally {
      lock.unlock();
    }
  }

  public final void submit(Runnable work) {
    begin();
    try {
      work.run();
    } finally {
      end();
    }
  }

  /** Runs a command that is a replay's, or blocking, or neither. */
  public final void submit(Command command, boolean replayed, boolean blocking) {
    QueuedWork work = begin();
    try {
      work.replayed = replayed;
      work.blocking = blocking;
      command.declare(this);
      if (!command.isEmpty()) {
        order();
        command.run(this);
        work.accepted = true;
      }
    } finally {
      end();
    }
  }

  /** Submits the command or, if the calling thread is capturing a graph, records it. */
  public final void enqueue(Command command) {
    Recorder recorder = backend.recorder();
    if (recorder == null) {
      submit(command, false, false);
    } else {
      recorder.add(this, command);
    }
  }

  /** Enqueues a copy: an {@link #upload}, a {@link #download} or a {@link #transfer}. */
  public final void copy(Region source, Region target, Consumer<WorkQueue> copy) {
    enqueue(new Command.Copy(source, target, copy));
  }

  /** A {@link #copy} of that array, of which Flight Recorder is told if it runs. */
  public final void tracedCopy(
      String direction, Region source, Region target, Region array, Consumer<WorkQueue> copy) {
    if (Trace.isOn() && backend.recorder() == null) {
      Trace.copy(backend.name, direction, array.bytes(), true, () -> copy(source, target, copy));
    } else {
      copy(source, target, copy);
    }
  }

  /** Raises a counter of tickets, which other threads may have raised further. */
  protected static void advance(AtomicLong counter, long last) {
    counter.accumulateAndGet(last, Math::max);
  }

  protected final long queued() {
    return queued.get();
  }

  public final long retired() {
    return retired;
  }

  final boolean hasFinished(long work) {
    return work <= (lags ? finished : queued).get();
  }

  final boolean hasRetired(long work) {
    return work <= retired;
  }

  final boolean isClosed() {
    return closed;
  }

  public final boolean isReleased() {
    return released;
  }

  public final void requireOpen() {
    if (closed) {
      throw new IllegalStateException("the stream is closed");
    }
  }

  protected final LaunchFault faultOf(Thread submitter, KernelException failure) {
    return new LaunchFault(failure, identity, submitter);
  }

  /** Fails the work being submitted. */
  public final void fail(KernelException failure) {
    current().fault = faultOf(Thread.currentThread(), failure);
  }

  /** Fails earlier work, unless it has failed already. */
  public final void fail(long number, KernelException failure) {
    backend.retirement.lock.lock();
    try {
      if (hasRetired(number)) { // Only its printing has failed.
        backend.faults.enlist(faultOf(Thread.currentThread(), failure), Thread.currentThread());
      } else if (work(number).fault == null) {
        work(number).fault = faultOf(work(number).submitter(), failure);
      }
    } finally {
      backend.retirement.lock.unlock();
    }
  }

  /** Waits for the work so far, without ever taking a lock. */
  final void catchUp() {
    long last = queued.get();
    if (!released) {
      await();
    }
    advance(finished, last);
    backend.heap.sweep();
  }

  /** Waits for the work so far, prints its output and retires it. It throws no fault. */
  public final void collect() {
    long last = queued.get();
    if (!released) {
      awaitReports(last);
    }
    backend.retirement.retire(new Prefix(this, last));
    backend.heap.sweep();
  }

  /** Finds the faults of finished work, and pushes its predecessors, which are finished too. */
  final void inspectOnce(long last, Deque<Prefix> predecessors) {
    if (last > inspected) {
      advance(finished, last);
      inspect(last);
      while (inspected < last) {
        QueuedWork work = work(++inspected);
        for (int i = 0; i < work.ordered; i++) {
          predecessors.push(new Prefix(work.predecessors.get(i), work.predecessorTicket(i)));
        }
      }
    }
  }

  /** Retires inspected work, or stops at a predecessor that must retire first and returns that. */
  final @Nullable Prefix tryToRetire(long last) {
    while (retired < last) {
      long next = retired + 1;
      QueuedWork work = work(next);
      for (; work.ordered > 0; work.ordered--) {
        WorkQueue other = work.predecessors.get(work.ordered - 1);
        long earlier = work.predecessorTicket(work.ordered - 1);
        if (!other.hasRetired(earlier)) {
          return new Prefix(other, earlier);
        }
      }
      LaunchFault carried = backend.faults.propagate(work);
      if (work.blocking) {
        outcome = carried;
      }
      work.clear();
      release(next);
      retired = next;
    }
    return null;
  }

  /** Waits for the work so far, and throws the stream's faults that are due to the caller. */
  public final void synchronize() {
    collect();
    backend.faults.throwPending(identity);
  }

  /** As {@link #collect}, but without a call to the driver if nothing is outstanding. */
  public final void settle() {
    if (!hasRetired(queued.get()) || hasOutput()) {
      collect();
    }
  }

  /** Waits for a blocking launch that has the queue to itself, and throws only what reached it. */
  public final void finishBlockingLaunch() {
    settle();
    LaunchFault fault = outcome;
    outcome = null;
    if (fault != null) {
      backend.faults.throwNow(fault);
    }
  }

  /** Refuses more work, and waits. A fault that is not to be thrown stays for the device. */
  public final void close(boolean throwFault) {
    lock.lock();
    try {
      closed = true;
    } finally {
      lock.unlock();
    }
    collect();
    lock.lock();
    try {
      if (!released) {
        released = true;
        awaited.clear();
        release();
        backend.remove(this);
      }
    } finally {
      lock.unlock();
    }
    if (throwFault) {
      backend.faults.throwPending(identity);
    }
  }
}
