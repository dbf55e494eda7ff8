package dev.jptx.runtime.device;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one launch or copy until it retires. Its queue reuses it, and its lists are
 * walked by index, so that a launch allocates nothing.
 */
public final class QueuedWork {
  public long ticket;

  /** Its place among the work of all queues, which {@link Hazards} gives it. */
  long sequence;

  /** The {@link LaunchFault#clock} when it was submitted. */
  long time;

  /** Whether the device took it. What was refused has touched nothing. */
  public boolean accepted;

  /** Whether its submitter waits for it, and then throws its fault. */
  public boolean blocking;

  /** Whether it is a graph's replay, or a part of one. */
  public boolean replayed;

  public @Nullable LaunchFault fault;

  /** If it is a whole replay, the accesses of each command. Other replays share them. */
  List<QueuedWork> parts = List.of();

  /** The faults of those parts, by index. */
  @Nullable Map<Integer, LaunchFault> faultsOfParts;

  /** The entry to blame if the GPU crashes. It keeps the kernel's class, and so its module. */
  public @Nullable LaunchedCode code;

  /** The other queues whose work it conflicts with, and the last such ticket of each. */
  final List<WorkQueue> predecessors = new ArrayList<>();

  /** How many of them it waits for: all, unless the driver refused. Retiring counts it down. */
  int ordered;

  private long[] predecessorTickets = {};
  private final List<RangeAccess> accesses = new ArrayList<>();
  private int accessCount;

  /** Whose accesses it has: its own, or those that the replays of a graph share. */
  private QueuedWork accessor = this;

  private @Nullable Thread submitter;

  void begin(long ticket) {
    this.ticket = ticket;
    time = LaunchFault.clock();
    submitter = Thread.currentThread();
  }

  public Thread submitter() {
    return Objects.requireNonNull(submitter);
  }

  /** Makes it a whole replay, at a cost that does not grow with the graph. */
  public void replay(QueuedWork whole, List<QueuedWork> parts) {
    accessor = whole;
    this.parts = parts;
  }

  public void failPart(int index, LaunchFault failure) {
    if (faultsOfParts == null) {
      faultsOfParts = new HashMap<>();
    }
    faultsOfParts.put(index, failure);
  }

  public void add(Region region, RangeAccess.Mode mode) {
    add(region.memory, region.offset, region.end(), mode);
  }

  public void add(Memory memory, long from, long to, RangeAccess.Mode mode) {
    if (from < to) {
      if (accessCount == accesses.size()) {
        accesses.add(new RangeAccess());
      }
      accesses.get(accessCount++).set(memory, from, to, mode);
    }
  }

  public int accessCount() {
    return accessor.accessCount;
  }

  public RangeAccess access(int index) {
    return accessor.accesses.get(index);
  }

  void follow(WorkQueue queue, long earlier) {
    int index = predecessors.indexOf(queue);
    if (index < 0) {
      index = predecessors.size();
      predecessors.add(queue);
      if (index == predecessorTickets.length) {
        predecessorTickets = Arrays.copyOf(predecessorTickets, 2 * index + 1);
      }
      predecessorTickets[index] = 0;
    }
    predecessorTickets[index] = Math.max(predecessorTickets[index], earlier);
  }

  long predecessorTicket(int index) {
    return predecessorTickets[index];
  }

  /** Lets go of all that is the user's. */
  void clear() {
    while (accessCount > 0) {
      accesses.get(--accessCount).clear();
    }
    predecessors.clear();
    ordered = 0;
    accepted = false;
    blocking = false;
    replayed = false;
    accessor = this;
    parts = List.of();
    faultsOfParts = null;
    fault = null;
    code = null;
    submitter = null;
  }
}
