package dev.jptx.simulator;

import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Knows when all the workers of a launch spin in vain. A worker that has changed memory advances
 * the epoch before it stalls or leaves, so those who stalled in the present epoch have seen it all.
 */
final class Standstill {
  private final AtomicLong epoch = new AtomicLong();
  private final TreeMap<Long, Long> epochsByStalledBlock = new TreeMap<>();
  private int workers = 1;

  long epoch() {
    return epoch.get();
  }

  void advance() {
    epoch.incrementAndGet();
  }

  synchronized int workers() {
    return workers;
  }

  synchronized void addWorkers(int count) {
    workers += count;
  }

  synchronized void stall(long block, long since) {
    epochsByStalledBlock.put(block, since);
  }

  synchronized void resume(long block) {
    epochsByStalledBlock.remove(block);
  }

  /** Whether all have stalled in the present epoch, and this is the earliest of their blocks. */
  synchronized boolean isLedBy(long block) {
    if (epochsByStalledBlock.size() < workers || epochsByStalledBlock.firstKey() != block)
      return false;
    for (long since : epochsByStalledBlock.values()) {
      if (since != epoch()) return false;
    }
    return true;
  }
}
