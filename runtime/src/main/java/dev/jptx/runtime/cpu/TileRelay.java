package dev.jptx.runtime.cpu;

import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;

/**
 * One pass over numbered tiles, each of which needs a result of the one before. No thread waits for
 * another, which may have lost its core: it leaves an early tile to the thread that is behind.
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

  private final Supplier<Tile> maker;

  /** A stack, so that a thread mostly gets the one that is in its cache. */
  private final Deque<Tile> spare = new ConcurrentLinkedDeque<>();

  private final Map<Long, Tile> early = new HashMap<>();
  private long followed;

  public TileRelay(Supplier<Tile> maker) {
    this.maker = maker;
  }

  /** Takes each number from 0 on once. All tiles are finished when all calls have returned. */
  public void run(long number) {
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
    for (Tile tile; (tile = early.remove(followed)) != null; followed++) {
      tile.follow();
      ready.add(tile);
    }
    return ready;
  }
}
