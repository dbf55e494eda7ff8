package dev.jptx.runtime.compiled;

import dev.jptx.KernelException;
import dev.jptx.runtime.device.Command;
import dev.jptx.runtime.device.LaunchedCode;
import dev.jptx.runtime.device.ModuleMemory;
import dev.jptx.runtime.device.QueuedWork;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.driver.Crash;
import dev.jptx.runtime.driver.Driver;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Commands as one CUDA graph, with the parameters that they had when it was made. It is used under
 * its queue's lock. The heap frees its parts, also if it is never closed.
 */
public final class DriverGraph {
  private final DriverQueue queue;
  private final Driver.Graph graph;
  private final Region lifetime;
  private final int commands;
  private final @Nullable Region statusBlocks;
  private final FaultLog.Source faults;
  private final List<GraphBuilder.Printer> printers;
  private final List<Map.Entry<Table, Table.Copy>> tables;
  private final @Nullable LaunchedCode code;

  /** Keeps every kernel's class, and so its module, while a replay runs. */
  private record Entries(List<LoadedEntry> all) implements LaunchedCode {
    @Override
    public KernelException blame(Crash crash) {
      return all.get(all.size() - 1).blame(crash);
    }
  }

  /** Runs as the work being submitted, which keeps the commands' memory. */
  public DriverGraph(DriverQueue queue, List<Command> commands) {
    GraphBuilder builder = new GraphBuilder(queue, commands);
    try {
      builder.build();
      if (builder.statusBlocks != null) {
        queue.state.faultLog.allocate(queue.device);
        queue.device.faultLogger();
      }
      graph = queue.device.driver.instantiate(builder.nodes);
    } catch (RuntimeException | Error e) {
      if (builder.statusBlocks != null) {
        builder.statusBlocks.close();
      }
      throw e;
    }
    this.queue = queue;
    this.commands = commands.size();
    lifetime = queue.device.heap.adopt(new ModuleMemory(graph::destroy));
    statusBlocks = builder.statusBlocks;
    faults = new FaultLog.Source(queue.state.faultLog, builder.fallible);
    printers = builder.printers;
    tables = List.copyOf(builder.tables.entrySet());
    code = builder.entries.isEmpty() ? null : new Entries(builder.entries);
  }

  /** Keeps its static tables for the work being submitted. False if one of them has changed. */
  public boolean tryToKeepTables() {
    for (int i = 0; i < tables.size(); i++) { // An iterator would be an allocation.
      if (!tables.get(i).getKey().tryToKeep(tables.get(i).getValue(), queue)) {
        return false;
      }
    }
    return true;
  }

  /** Runs as the work being submitted, which has been ordered. */
  public void launch() {
    QueuedWork work = queue.current();
    work.code = code;
    queue.use(lifetime, "a graph", "its code");
    if (!printers.isEmpty()) {
      queue.makeRoomForText(printers.size());
      for (int i = 0; i < printers.size(); i++) {
        queue.expectText(printers.get(i).tag(), printers.get(i).kernel());
      }
    }
    long status = 0;
    if (statusBlocks != null) {
      queue.use(statusBlocks, "a graph", "its status");
      status = queue.state.statuses.assign(queue.device, queue, null, faults);
    }
    graph.launch(queue.state.stream);
    work.accepted = true;
    if (statusBlocks != null) {
      queue.state.faultLog.queueLogger(queue, statusBlocks.address(), commands, status);
    }
  }

  /** Frees it once its replays are over. */
  public void close() {
    lifetime.close();
    if (statusBlocks != null) {
      statusBlocks.close();
    }
  }
}
