package dev.jptx.runtime.graph;

import dev.jptx.runtime.compiled.DriverGraph;
import dev.jptx.runtime.compiled.DriverQueue;
import dev.jptx.runtime.device.Backend;
import dev.jptx.runtime.device.Command;
import dev.jptx.runtime.device.WorkQueue;
import dev.jptx.runtime.driver.Geometry;
import dev.jptx.runtime.jfr.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The implementation of a graph, under its queue's lock. A CUDA graph has the host's data in its
 * parameters, so after that has changed, a GPU too gets the commands one by one for a while.
 */
public final class RecordedGraph {
  /** Making a CUDA graph costs several replays, so the host's data must first stay for so many. */
  private static final int STEADY_REPLAYS = 16;

  private static final Geometry NO_BLOCKS = new Geometry();

  private final WorkQueue queue;
  private final Backend backend;
  private final List<Command> commands;
  private final List<Command.WithHostData> hostReaders = new ArrayList<>();
  private final Set<Temporaries> temporaries;
  private Footprint footprint;
  private long hostChanges;
  private int steadyReplays;
  private @Nullable DriverGraph compiled;
  private boolean closed;

  RecordedGraph(WorkQueue queue, List<Command> commands, Set<Temporaries> temporaries) {
    this.queue = queue;
    this.backend = queue.backend;
    this.commands = commands;
    this.temporaries = temporaries;
    for (Command command : commands) {
      if (command instanceof Command.WithHostData launch) {
        hostReaders.add(launch);
      }
    }
    hostChanges = readHostData();
    footprint = new Footprint(commands);
    footprint.requireUsable(queue);
    compile();
  }

  private long readHostData() {
    long changes = 0;
    try {
      for (int i = 0; i < hostReaders.size(); i++) { // An iterator would be an allocation.
        changes += hostReaders.get(i).reread();
      }
    } finally {
      for (int i = 0; i < hostReaders.size(); i++) {
        hostReaders.get(i).endReading();
      }
    }
    return changes;
  }

  /** It takes a ticket, so that what another thread closes meanwhile stays for the driver. */
  private void compile() {
    if (queue instanceof DriverQueue gpu && queue.lags && !commands.isEmpty()) {
      queue.submit(
          () -> {
            footprint.use(queue);
            compiled = new DriverGraph(gpu, commands);
          });
    }
  }

  private void dropCompiled() {
    if (compiled != null) {
      compiled.close();
      compiled = null;
    }
    steadyReplays = 0;
  }

  public void launch() {
    backend.enter();
    queue.lock.lock();
    try {
      if (closed) {
        throw new IllegalStateException("the graph is closed");
      }
      queue.requireOpen();
      Object event = Trace.beginLaunch();
      followHostData();
      if (backend.recorder() instanceof Recording outer) {
        footprint.requireUsable(queue);
        outer.addReplay(queue, commands, temporaries);
        return;
      }
      if (!tryAsOne()) {
        footprint.requireUsable(queue);
        commands.forEach(command -> queue.submit(command, true, false));
      }
      Trace.endLaunch(event, backend.name, "graph", "", NO_BLOCKS, true);
    } finally {
      queue.lock.unlock();
      backend.leave();
    }
  }

  private void followHostData() {
    long changes = readHostData();
    if (changes != hostChanges) {
      hostChanges = changes;
      footprint = new Footprint(commands);
      dropCompiled();
    }
  }

  /** Submits the whole replay as one piece of work, if there is a CUDA graph that is up to date. */
  private boolean tryAsOne() {
    if (compiled == null && queue.lags && ++steadyReplays > STEADY_REPLAYS) {
      steadyReplays = 0;
      compile();
    }
    DriverGraph graph = compiled;
    if (graph == null) {
      return false;
    }
    queue.begin();
    try {
      if (graph.tryToKeepTables()) {
        footprint.declare(queue);
        queue.order();
        graph.launch();
        return true;
      }
    } finally {
      queue.end();
    }
    dropCompiled();
    return false;
  }

  /** Frees what it holds once the queued replays are over. */
  public void close() {
    queue.lock.lock();
    try {
      closed = true;
      dropCompiled();
      temporaries.forEach(Temporaries::release);
      temporaries.clear();
      commands.clear();
      hostReaders.clear();
      footprint = new Footprint(commands);
    } finally {
      queue.lock.unlock();
    }
  }
}
