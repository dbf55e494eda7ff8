package dev.jptx.runtime.device;

/**
 * Finds the data hazards between a device's queues: read after write, write after read, and write
 * after write. Its monitor guards every {@link Memory.Use}'s ranges, and puts all work in one
 * order, so no two pieces of work can each follow the other.
 */
final class Hazards {
  /** How much work has entered. */
  private long sequence;

  /**
   * A write that is ordered behind all earlier accesses to its elements. Later work on those
   * elements follows the write, and so need not also follow what came before it.
   */
  static final class LastWrite {
    private long sequence;
    private long from;
    private long to;
  }

  /** Gives the work its predecessors, and notes its accesses for the work to come. */
  synchronized void enter(WorkQueue queue, QueuedWork work) {
    work.sequence = ++sequence;
    for (int i = 0; i < work.accessCount(); i++) {
      RangeAccess access = work.access(i);
      boolean writes = access.mode.writes();
      LastWrite last = access.memory().lastWrite;
      long implied = last.from <= access.from && access.to <= last.to ? last.sequence : 0;
      for (Memory.Use use : access.memory().uses()) {
        if (use.queue == queue) {
          use.sequence = sequence;
          (writes ? use.writes : use.reads)
              .put(access.from, access.to, work.ticket, queue.retired());
        } else if (use.sequence >= implied && !use.queue.hasRetired(use.ticket)) {
          long earlier = lastConflict(use, access.from, access.to, writes);
          if (!use.queue.hasRetired(earlier)) {
            work.follow(use.queue, earlier);
          }
        }
      }
    }
  }

  /** Comes once the work waits for all its predecessors, which the driver may refuse. */
  synchronized void ordered(QueuedWork work) {
    for (int i = 0; i < work.accessCount(); i++) {
      RangeAccess access = work.access(i);
      if (access.mode.writes()) {
        LastWrite last = access.memory().lastWrite;
        last.sequence = work.sequence;
        last.from = access.from;
        last.to = access.to;
      }
    }
  }

  /** The last ticket of that queue that reads or writes any of the region, or 0. */
  synchronized long lastAccess(Memory.Use use, Region region) {
    return lastConflict(use, region.offset, region.end(), true);
  }

  private static long lastConflict(Memory.Use use, long from, long to, boolean writes) {
    return Math.max(use.writes.last(from, to), writes ? use.reads.last(from, to) : 0);
  }
}
