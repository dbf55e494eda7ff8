package dev.jptx.runtime.device;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Retires a device's finished work in the order of its hazards. Predecessors may lead through any
 * number of queues, so nothing here recurses.
 */
final class Retirement {
  /** A queue's work up to a ticket. */
  record Prefix(WorkQueue queue, long last) {}

  /** Held while work retires. */
  final Lock lock = new ReentrantLock();

  void retire(Prefix finished) {
    Deque<Prefix> stack = new ArrayDeque<>(1);
    stack.push(finished);
    lock.lock();
    try {
      while (!stack.isEmpty()) {
        Prefix top = stack.element();
        inspectWithPredecessors(top);
        Prefix earlier = top.queue.tryToRetire(top.last);
        if (earlier == null) {
          stack.pop();
        } else {
          stack.push(earlier);
        }
      }
    } finally {
      lock.unlock();
    }
  }

  /** Going backwards, it reads each queue's reports in one piece, however the queues took turns. */
  private static void inspectWithPredecessors(Prefix first) {
    Deque<Prefix> stack = new ArrayDeque<>(0);
    for (Prefix next = first; next != null; next = stack.poll()) {
      next.queue.inspectOnce(next.last, stack);
    }
  }
}
