package dev.jptx;

import dev.jptx.runtime.device.Backend;
import dev.jptx.runtime.device.Cleanups;
import dev.jptx.runtime.device.Require;
import dev.jptx.runtime.device.WorkQueue;
import dev.jptx.runtime.driver.Event;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A point in a {@link GpuStream}, and the time at which the stream got there. Thread-safe. Waiting
 * for it throws no fault; reading the affected data does.
 */
public final class GpuEvent implements AutoCloseable {
  final Backend backend;

  /** See {@link WorkQueue#vectorClock}. */
  final Map<WorkQueue, Long> vectorClock;

  private final Event event;
  private final Cleaner.Cleanable cleanable;
  private volatile boolean closed;

  GpuEvent(Backend backend, Event event, Map<WorkQueue, Long> vectorClock) {
    this.backend = backend;
    this.vectorClock = vectorClock;
    this.event = event;
    this.cleanable = Cleanups.register(this, event::release);
  }

  /** Whether the work before it is done. Never waits. */
  public boolean isDone() {
    return call(Event::isDone);
  }

  /** Waits for the work before it. */
  public void synchronize() {
    backend.requireNoCapture("a wait for an event");
    run(Event::await);
  }

  /**
   * Waits for both events, and gives the time from {@code start}, an event of the same device, to
   * this one. A GPU measures it on its own clock; other devices use the host's.
   */
  public Duration since(GpuEvent start) {
    if (Require.present(start, "start").backend != backend) {
      throw new IllegalArgumentException(
          "start belongs to another device, %s, whose clock differs".formatted(start.backend.name));
    }
    start.synchronize();
    synchronize();
    return Duration.ofNanos(start.call(first -> call(last -> last.nanosSince(first))));
  }

  void run(Consumer<Event> operation) {
    call(
        pending -> {
          operation.accept(pending);
          return pending;
        });
  }

  private <T> T call(Function<Event, T> operation) {
    try {
      return backend.call(() -> operation.apply(open()));
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private Event open() {
    if (closed) {
      throw new IllegalStateException("the event is closed");
    }
    return event;
  }

  /** Frees the event. Streams that already wait for it still do. Closing again does nothing. */
  @Override
  public void close() {
    closed = true;
    cleanable.clean();
  }
}
