package dev.jptx;

import java.lang.ref.Cleaner;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Frees each of a device's allocations once: when it is closed or forgotten, and is not in use. */
final class Heap {
  static final Cleaner CLEANER = Cleaner.create();
  private static final int LONGEST_BACKLOG = 64;

  private final Backend backend;
  private final Map<Memory, Tenure> live = new ConcurrentHashMap<>();
  private final Lock lock = new ReentrantLock();

  /** What is to be freed as soon as it is idle. */
  private final List<Retired> backlog = new ArrayList<>();

  private volatile int backlogSize;

  private record Tenure(WeakReference<Region> owner, Cleaner.Cleanable cleanable) {}

  private record Retired(Memory memory, boolean reuse) {}

  Heap(Backend backend) {
    this.backend = backend;
  }

  /** Gives the owner of memory that the garbage collector alone would not free. */
  Region adopt(Memory memory) {
    Region owner = new Region(backend, memory);
    Cleaner.Cleanable cleanable = CLEANER.register(owner, () -> clean(memory));
    live.put(memory, new Tenure(new WeakReference<>(owner), cleanable));
    return owner;
  }

  private void clean(Memory memory) {
    if (live.containsKey(memory)) {
      backend.unlessClosed(() -> forget(memory));
    }
  }

  private void forget(Memory memory) {
    retire(memory, false);
    memory.catchUp();
  }

  /** Frees the memory now or later. It waits only if another library may be using the memory. */
  void retire(Memory memory, boolean reuse) {
    if (memory.exposed) {
      backend.catchUp();
    }
    lock.lock();
    try {
      if (!memory.retired) {
        memory.retired = true;
        backlog.add(new Retired(memory, reuse));
        backlogSize = backlog.size();
      }
      Tenure tenure = live.remove(memory);
      if (tenure != null) {
        tenure.cleanable().clean();
      }
    } finally {
      lock.unlock();
    }
    sweep();
  }

  /** Frees what has become idle. */
  void sweep() {
    if (backlogSize == 0) {
      return;
    }
    lock.lock();
    try {
      for (int i = backlog.size() - 1; i >= 0; i--) {
        if (backlog.get(i).memory().isIdle()) {
          Retired idle = backlog.remove(i);
          idle.memory().free(idle.reuse());
        }
      }
    } finally {
      backlogSize = backlog.size();
      lock.unlock();
    }
  }

  /** Keeps a program that never waits from piling up closed arrays. */
  void limitBacklog() {
    if (backlogSize > LONGEST_BACKLOG) {
      finishBacklog();
    }
  }

  /** Waits for the work that holds closed memory, and frees that. */
  void finishBacklog() {
    List<Retired> waiting;
    lock.lock();
    try {
      waiting = List.copyOf(backlog);
    } finally {
      lock.unlock();
    }
    waiting.forEach(retired -> retired.memory().catchUp());
    sweep();
  }

  /** The cleaner alone comes too late: it waits for a collection, and a full GPU starts none. */
  void freeForgotten() {
    System.gc();
    live.forEach(
        (memory, tenure) -> {
          if (tenure.owner().refersTo(null)) {
            retire(memory, false);
          }
        });
    finishBacklog();
  }

  /** For a device that is closing, and frees everything at once. */
  void forgetAll() {
    live.values().forEach(tenure -> tenure.cleanable().clean());
    live.clear();
    backlog.clear();
    backlogSize = 0;
  }
}
