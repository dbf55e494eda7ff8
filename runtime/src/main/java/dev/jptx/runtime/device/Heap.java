package dev.jptx.runtime.device;

import java.lang.ref.Cleaner;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * Frees each of a device's allocations once: when it is closed or unreachable, and is not in use.
 */
public final class Heap {
  private static final int LONGEST_BACKLOG = 64;

  private final Backend backend;
  private final Map<Memory, Ownership> live = new ConcurrentHashMap<>();
  private final Lock lock = new ReentrantLock();

  /** What is to be freed as soon as it is idle, and whether a pool may then keep it. */
  private final Map<Memory, Boolean> backlog = new ConcurrentHashMap<>();

  /** Held, as a reader, while memory is being freed. That can wait for the whole GPU. */
  private final ReadWriteLock freeing = new ReentrantReadWriteLock();

  /**
   * An allocation's owner and its cleanup. The cleaner holds {@code cleaning} only weakly, so this
   * keeps it reachable.
   */
  private record Ownership(
      WeakReference<Region> owner, Runnable cleaning, Cleaner.Cleanable cleanable) {}

  Heap(Backend backend) {
    this.backend = backend;
  }

  /** Gives the owner of memory that the garbage collector alone would not free. */
  public Region adopt(Memory memory) {
    Region owner = new Region(backend, memory);
    Runnable cleaning = () -> clean(memory);
    Cleaner.Cleanable cleanable = Cleanups.register(owner, cleaning, Runnable::run);
    live.put(memory, new Ownership(new WeakReference<>(owner), cleaning, cleanable));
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
  public void retire(Memory memory, boolean reuse) {
    if (memory.exposed) {
      backend.catchUp();
    }
    lock.lock();
    try {
      if (!memory.retired) {
        memory.retired = true;
        backlog.put(memory, reuse);
      }
      Ownership ownership = live.remove(memory);
      if (ownership != null) {
        ownership.cleanable().clean();
      }
    } finally {
      lock.unlock();
    }
    freeIfIdle(memory); // Otherwise, whatever makes it idle frees it.
  }

  /** Frees what has become idle. */
  void sweep() {
    if (!backlog.isEmpty()) {
      backlog.keySet().forEach(this::freeIfIdle);
    }
  }

  /** Does nothing to memory that has not been retired. */
  void freeIfIdle(Memory memory) {
    if (backlog.containsKey(memory) && memory.isIdle()) {
      freeing.readLock().lock();
      try {
        Boolean reuse = backlog.remove(memory);
        if (reuse != null) {
          memory.free(reuse);
        }
      } finally {
        freeing.readLock().unlock();
      }
    }
  }

  /** Keeps a program that never waits from piling up closed arrays. */
  public void limitBacklog() {
    if (backlog.size() > LONGEST_BACKLOG) {
      finishBacklog();
    }
  }

  /** Waits for the work that holds closed memory, and frees that. */
  private void finishBacklog() {
    List.copyOf(backlog.keySet()).forEach(Memory::catchUp);
    sweep();
  }

  /** Also waits for what other threads are freeing, so that the room is there. */
  @SuppressWarnings("LockNotBeforeTry") // Getting the lock is all that it is for.
  public void makeRoom() {
    finishBacklog();
    freeing.writeLock().lock();
    freeing.writeLock().unlock();
  }

  /**
   * The cleaner alone comes too late: it waits for a collection, and running out of GPU memory does
   * not trigger one.
   */
  public void freeForgotten() {
    System.gc();
    live.forEach(
        (memory, ownership) -> {
          if (ownership.owner().refersTo(null)) {
            retire(memory, false);
          }
        });
    finishBacklog();
  }

  /** For a device that is closing, and frees everything at once. */
  void forgetAll() {
    for (Ownership ownership : live.values()) {
      ownership.cleanable().clean();
    }
    live.clear();
    backlog.clear();
  }
}
