package dev.jptx.runtime.graph;

import dev.jptx.runtime.device.Command;
import dev.jptx.runtime.device.Recorder;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.device.WorkQueue;
import dev.jptx.runtime.statics.ClassInitializer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One thread's capture. Nothing reaches the device's queues or the driver's capture meanwhile. */
public final class Recording implements Recorder {
  private final WorkQueue queue;
  private final int initializers = ClassInitializer.running().size();
  private final List<Command> commands = new ArrayList<>();
  private final Set<Region> allocated = new HashSet<>();
  private final Temporaries own = new Temporaries();
  private final Set<Temporaries> temporaries = new HashSet<>(Set.of(own));
  private final HostDataWatch hostData = new HostDataWatch();

  private Recording(WorkQueue queue) {
    this.queue = queue;
  }

  /** Runs the code, and gives a graph of what it has queued. */
  public static RecordedGraph capture(WorkQueue queue, Runnable code) {
    queue.backend.requireNoCapture("another capture");
    Recording recording = new Recording(queue);
    try {
      recording.cover(code);
      return queue.backend.call(recording::finish);
    } catch (Throwable e) {
      recording.temporaries.forEach(Temporaries::release);
      throw e;
    }
  }

  /** A class's initializer may start a capture of its own, inside another. */
  private void cover(Runnable code) {
    Recorder outer = queue.backend.recorders.put(Thread.currentThread(), this);
    try {
      code.run();
    } finally {
      queue.backend.recorders.compute(Thread.currentThread(), (thread, own) -> outer);
    }
  }

  private RecordedGraph finish() {
    queue.lock.lock();
    try {
      queue.requireOpen();
      hostData.requireUnchanged();
      return new RecordedGraph(queue, commands, temporaries);
    } finally {
      queue.lock.unlock();
    }
  }

  /** An initializer that the captured code happens to start runs once, so it is not recorded. */
  @Override
  public boolean coversCaller() {
    return ClassInitializer.running().size() <= initializers;
  }

  @Override
  public void add(WorkQueue target, Command command) {
    requireOwn(target);
    command.declare(
        (region, mode, user, name) -> queue.requireUsable(region, user, name, false, false));
    append(command);
  }

  /** Records the commands of another graph, which has checked them. */
  void addReplay(WorkQueue target, List<Command> replayed, Set<Temporaries> used) {
    requireOwn(target);
    for (Temporaries arrays : used) {
      if (temporaries.add(arrays)) {
        arrays.retain();
      }
    }
    replayed.forEach(this::append);
  }

  private void requireOwn(WorkQueue target) {
    if (target != queue) {
      throw new IllegalStateException(
          "this thread is capturing another stream of the device, so this work would run out of"
              + " order; make the launcher, the range or the Algorithms on the stream that captures");
    }
    queue.requireOpen();
  }

  private void append(Command command) {
    if (command instanceof Command.WithHostData launch) {
      hostData.add(launch);
    }
    commands.add(command);
  }

  @Override
  public void allocated(Region array, boolean zeroed) {
    allocated.add(array);
    commands.add(new Command.Reset(array, zeroed));
  }

  @Override
  public boolean adopt(Region array) {
    boolean isTemporary = allocated.remove(array);
    if (isTemporary) {
      own.add(array);
    }
    return isTemporary;
  }
}
