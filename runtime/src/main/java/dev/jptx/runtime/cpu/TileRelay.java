package dev.jptx.runtime.cpu;

import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * One pass over numbered tiles, each of which needs a result of the one before. A thread leaves an
 * early tile to the one that is behind, which may have lost its core. It waits only when it is so
 * far ahead that the tiles would take much memory.
 */
public final class TileRelay {
  /** Room for one tile after another. Each gets these calls, not always from one thread. */
  public interface Tile {
    /** Does what needs no other tile. */
    void start(long number);

    /** Takes over from the tile before. These calls come in order, one at a time. */
    void follow();

    void finish();
  }

  static final int MOST_AHEAD = 256;
  private static final long NAP_NANOS = 50_000;

  private final Supplier<Tile> maker;
  private final BooleanSupplier abandoned;

  /** A stack, so that a thread mostly gets the one that is in its cache. */
  private final Deque<Tile> spare = new ConcurrentLinkedDeque<>();

  private final Map<Long, Tile> early = new HashMap<>();
  private volatile long followed;
  private volatile boolean broken;

  /** Once {@code abandoned} holds, some numbers may never come. */
  public TileRelay(Supplier<Tile> maker, BooleanSupplier abandoned) {
    this.maker = maker;
    this.abandoned = abandoned;
  }

  /** Takes each number from 0 on once. All tiles are finished when all calls have returned. */
  public void run(long number) {
    while (number - followed > MOST_AHEAD) {
      if (broken || abandoned.getAsBoolean()) {
        return;
      }
      LockSupport.parkNanos(NAP_NANOS);
    }
    try {
      relay(number);
    } catch (RuntimeException | Error e) {
      broken = true;
      throw e;
    }
  }

  private void relay(long number) {
    Tile own = spare.poll();
    own = own == null ? maker.get() : own;
    own.start(number);
    for (Tile tile : follow(number, own)) {
      tile.finish();
      spare.push(tile);
    }
  }

  private synchronized List<Tile> follow(long number, Tile own) {
    early.put(number, own);
    List<Tile> ready = new ArrayList<>();
    for (Tile tile; (tile = early.remove(followed + ready.size())) != null; ) {
      tile.follow();
      ready.add(tile);
    }
    followed += ready.size();
    return ready;
  }
}
