package dev.jptx.runtime.device;

import dev.jptx.KernelException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Propagates a device's faults through its data, and decides which call throws them. Thread-safe.
 * It holds no reference to the device, so it can still report after that is garbage collected.
 *
 * <p>A fault taints what its launch could write, and what later work computes from that. A thread
 * is <i>told</i> of a fault when the exception is thrown to it. Work that it submits after that
 * does not propagate the fault, and what that work writes is clean.
 */
public final class Faults {
  /** For each stream. Beyond that, a thread's further failures count as its last. */
  private static final int MOST_PENDING = 1024;

  /** The faults that a wait for their stream may still have to throw, oldest first. */
  private final Map<Object, List<LaunchFault>> pending = new LinkedHashMap<>();

  /**
   * Updates the taint for finished work, after all the work that it conflicts with. Returns the
   * fault that taints its results.
   */
  @Nullable LaunchFault propagate(QueuedWork work) {
    boolean clean = work.fault == null && work.faultsOfParts == null;
    for (int i = 0; i < work.accessCount(); i++) {
      clean &= work.access(i).memory().taint == null;
    }
    if (clean || !work.accepted) {
      return null;
    }
    for (int i = 0; i < work.parts.size(); i++) {
      spread(
          work, work.parts.get(i), work.faultsOfParts == null ? null : work.faultsOfParts.get(i));
    }
    return work.parts.isEmpty() || work.fault != null ? spread(work, work, work.fault) : null;
  }

  /** The {@code part} is the work itself, or one command of a replay. */
  private synchronized @Nullable LaunchFault spread(
      QueuedWork work, QueuedWork part, @Nullable LaunchFault own) {
    LaunchFault inherited = null;
    for (int i = 0; i < part.accessCount() && inherited == null; i++) {
      RangeAccess access = part.access(i);
      if (access.mode.reads()) {
        inherited =
            within(access.memory(), access.from, access.to).stream()
                .filter(fault -> !fault.wasKnownTo(work.submitter(), work.time))
                .findFirst()
                .orElse(null);
      }
    }
    LaunchFault carried =
        own == null || (inherited != null && isSequel(work, own, inherited))
            ? inherited
            : work.blocking ? own : enlist(own, work.submitter());
    for (int i = 0; i < part.accessCount(); i++) {
      RangeAccess access = part.access(i);
      if (access.mode.writes()) {
        mark(
            access.memory(),
            access.from,
            access.to,
            old -> keeps(work, access, old, carried),
            carried);
      }
    }
    return carried;
  }

  /** A launch that fails on the data of the thread's last failure is part of that failure. */
  private static boolean isSequel(QueuedWork work, LaunchFault own, LaunchFault inherited) {
    return inherited.stream.equals(own.stream)
        && inherited.wasSubmittedBy(work.submitter())
        && !inherited.isKnownTo(work.submitter());
  }

  private static boolean keeps(
      QueuedWork work, RangeAccess access, LaunchFault old, @Nullable LaunchFault carried) {
    return access.mode != RangeAccess.Mode.OVERWRITE
        && (carried == null ? !old.wasKnownTo(work.submitter(), work.time) : !old.isReported());
  }

  /**
   * Adds the fault to those that a wait for its stream throws. If there are too many, it may return
   * an earlier fault that represents this one.
   */
  public synchronized LaunchFault enlist(LaunchFault fault, Thread submitter) {
    List<LaunchFault> faults = pending.computeIfAbsent(fault.stream, any -> new ArrayList<>());
    if (faults.size() == MOST_PENDING) {
      faults.removeIf(LaunchFault::isReported);
    }
    if (faults.size() == MOST_PENDING) {
      LaunchFault last = faults.get(MOST_PENDING - 1);
      return last.wasSubmittedBy(submitter) ? last : fault;
    }
    if (!faults.contains(fault)) {
      faults.add(fault);
    }
    return fault;
  }

  /** Throws the faults that taint the region, unless the calling thread has been told of them. */
  void beforeRead(Region region) {
    throwWithin(region, fault -> !fault.isKnownTo(Thread.currentThread()));
  }

  /** Throws the faults that taint the region, unless some thread has been told of them. */
  void beforeOverwrite(Region region) {
    throwWithin(region, fault -> !fault.isReported());
  }

  void afterOverwrite(Region region) {
    if (region.memory.taint != null) {
      synchronized (this) {
        mark(region.memory, region.offset, region.end(), old -> false, null);
      }
    }
  }

  private void throwWithin(Region region, Predicate<LaunchFault> due) {
    if (region.memory.taint != null) {
      synchronized (this) {
        throwAny(within(region.memory, region.offset, region.end()), due);
      }
    }
  }

  /**
   * Throws the stream's faults that no thread has been told of, and the caller's own that it has
   * not been told of.
   */
  synchronized void throwPending(Object stream) {
    List<LaunchFault> faults = pending.get(stream);
    if (faults != null) {
      Thread caller = Thread.currentThread();
      throwAny(faults, f -> !f.isReported() || (f.wasSubmittedBy(caller) && !f.isKnownTo(caller)));
    }
  }

  /** The same for the first stream that has any. */
  synchronized void throwPending() {
    List.copyOf(pending.keySet()).forEach(this::throwPending);
  }

  /** Throws the outcome of a blocking launch. */
  synchronized void throwNow(LaunchFault fault) {
    throwAny(List.of(fault), any -> true);
  }

  /** For a device that is closing: all the faults that no thread has been told of. */
  synchronized @Nullable KernelException takeUnreported() {
    if (pending.isEmpty()) {
      return null;
    }
    return tell(pending.values().stream().flatMap(List::stream).toList(), f -> !f.isReported());
  }

  private void throwAny(List<LaunchFault> faults, Predicate<LaunchFault> due) {
    KernelException failure = tell(faults, due);
    if (failure != null) {
      throw failure;
    }
  }

  private @Nullable KernelException tell(List<LaunchFault> faults, Predicate<LaunchFault> due) {
    Set<LaunchFault> chosen = new LinkedHashSet<>(faults);
    chosen.removeIf(due.negate());
    KernelException failure = LaunchFault.tell(chosen);
    for (Object stream : chosen.stream().map(fault -> fault.stream).distinct().toList()) {
      pending.computeIfPresent(
          stream,
          (any, listed) -> {
            listed.removeIf(fault -> !fault.isPending());
            return listed.isEmpty() ? null : listed;
          });
    }
    return failure;
  }

  private static List<LaunchFault> within(Memory memory, long from, long to) {
    Taint taint = memory.taint;
    return taint == null ? List.of() : taint.within(from, to);
  }

  private static void mark(
      Memory memory,
      long from,
      long to,
      Predicate<LaunchFault> stays,
      @Nullable LaunchFault fault) {
    Taint taint = memory.taint;
    taint = taint == null ? new Taint() : taint;
    taint.replace(from, to, old -> old != null && stays.test(old) ? old : fault);
    memory.taint = taint.isEmpty() ? null : taint;
  }
}
