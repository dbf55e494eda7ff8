package dev.jptx.simulator.sanitizer;

import dev.jptx.simulator.SimulationException;
import dev.jptx.simulator.SimulationException.Kind;
import dev.jptx.simulator.async.AsyncChecker.Operation;
import dev.jptx.simulator.memory.Page;
import dev.jptx.simulator.memory.VariableLayout;
import dev.jptx.simulator.program.DecodedEntry;
import dev.jptx.simulator.steps.Access;
import dev.jptx.simulator.steps.Atomic;
import dev.jptx.simulator.steps.LaneFault;
import dev.jptx.simulator.syntax.Space;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** Checks each access of a block against the {@link ShadowPage} of its words, and adds it there. */
final class RaceDetector {
  /**
   * Accesses of one kind that a word keeps. With block barriers alone two suffice: an access that
   * races with any of many races with one of two from different threads.
   */
  private static final int KEPT_ACCESSES = 2;

  private static final int FINE_KEPT_ACCESSES = 32;
  private static final int FINE_KEPT_ORDERED_ACCESSES = 8;
  private static final int MAX_REDUNDANT_WORDS = 1 << 16;

  /** The threads of this block that stored what another thread had, and when the first did. */
  private record RedundantStores(BitSet lanes, long time) {}

  private final HappensBefore order;
  private final VariableLayout layout;
  private final boolean fine;
  private final boolean hasBlockScope;
  private final Map<Long, RedundantStores> redundantStores = new HashMap<>();
  private boolean redundantStoresLost;

  /** While an asynchronous operation is checked, the bits that its key has beyond its thread's. */
  private long channel;

  RaceDetector(DecodedEntry program, HappensBefore order) {
    this.order = order;
    layout = program.layout();
    fine = program.finelyOrdered();
    hasBlockScope = program.hasBlockScope();
  }

  void start() {
    redundantStores.clear();
    redundantStoresLost = false;
  }

  /**
   * Whether a plain read of these shared bytes needs no check and no record, which is so for most
   * reads of a tile: each word was written before the last barrier, and already holds all the reads
   * since then that it can keep.
   */
  boolean canSkipRead(ShadowPage shadow, int offset, int bytes) {
    if (fine) return false;
    long barrier = order.lastBarrier();
    for (int word = offset >> 2; 4 * word < offset + bytes; word++) {
      long[] chunk = shadow.chunk(word);
      if (ShadowPage.room(chunk) < 2 * (1 + KEPT_ACCESSES)) return false;
      int start = ShadowPage.start(chunk, word);
      long write = chunk[start + 1];
      if (!AccessStamp.alike(write, AccessStamp.WRITES | AccessStamp.BYTES)
          || AccessStamp.time(write) >= barrier) return false;
      for (int i = 1; i <= KEPT_ACCESSES; i++) {
        long read = chunk[start + 2 * i + 1];
        if (!AccessStamp.alike(read, AccessStamp.BYTES) || AccessStamp.time(read) < barrier)
          return false;
      }
    }
    return true;
  }

  /**
   * @param reads whether the access needs what the memory holds
   * @param silent whether it is a store of what the memory holds already
   */
  void check(
      ShadowPage shadow,
      Page page,
      int offset,
      int bytes,
      int lane,
      long stamp,
      boolean reads,
      boolean silent) {
    for (int at = offset, end = offset + bytes; at < end; at = (at | 3) + 1) {
      long touched = stamp | bytesOfWord(at, end);
      if ((stamp & AccessStamp.WRITES) != 0 && !silent && !redundantStores.isEmpty())
        redundantStores.remove(wordKey(page, at >> 2, touched));
      long written = checkWord(shadow, page, at >> 2, lane, touched, silent);
      long missing = touched & ~written & AccessStamp.BYTES;
      if (missing != 0 && reads && page.space == Space.SHARED) {
        throw new LaneFault(
                Kind.UNWRITTEN_SHARED, lane, "a read of shared memory that nothing wrote")
            .touching(memory(page, at >> 2, missing), SimulationException.Action.READ);
      }
    }
  }

  /** Checks an access of an asynchronous operation, which goes through the other proxy. */
  void check(ShadowPage shadow, Page page, int offset, int bytes, Operation operation, long stamp) {
    channel = HappensBefore.channelBits(operation.channel());
    boolean reads = (stamp & AccessStamp.WRITES) == 0;
    check(shadow, page, offset, bytes, HappensBefore.laneOf(operation.key()), stamp, reads, false);
    channel = 0;
  }

  /**
   * Applies the manual's observation order, ahead of an ordered access's check. A read observes the
   * last ordered store and all atomics since, and whatever follows the read follows those, even
   * with no fence. So the thread that draws the last ticket may reset the counter.
   *
   * <p>An atomic whose result is unused observes nothing here: its thread cannot know that it came
   * last, so another schedule has the race.
   */
  void observe(Access access, ShadowPage shadow, Page page, int offset, int lane) {
    if (access instanceof Atomic atomic && !atomic.resultUsed) return;
    for (int at = offset, end = offset + access.target.bytes(); at < end; at = (at | 3) + 1) {
      long write = AccessStamp.WRITES | AccessStamp.ORDERED | bytesOfWord(at, end);
      long[] chunk = shadow.chunk(at >> 2);
      int start = ShadowPage.start(chunk, at >> 2);
      for (int i = start; i < start + ShadowPage.room(chunk) && chunk[i + 1] != 0; i += 2) {
        long old = chunk[i + 1];
        if (!AccessStamp.alike(old, write) || (old & AccessStamp.OVERWRITTEN) != 0) continue;
        if (!access.reads) {
          chunk[i + 1] |= AccessStamp.OVERWRITTEN;
        } else if (access.writes) {
          // Whatever races with the old write races with this one, which can stand for both.
          chunk[i] = order.key(lane);
        } else {
          order.observe(lane, page.start + (at & ~3), chunk[i], AccessStamp.time(old));
        }
      }
    }
  }

  /** A bit for each byte of its word that lies from {@code at} up to {@code end}. */
  private static int bytesOfWord(int at, int end) {
    return ~(-1 << Math.min(end - at, 4)) << (at & 3) & AccessStamp.BYTES;
  }

  private boolean isObserved(Page page, int word, long key, long old, int lane) {
    return (old & AccessStamp.WRITES) != 0
        && (old & AccessStamp.ORDERED) != 0
        && order.hasObserved(lane, page.start + 4L * word, key, AccessStamp.time(old));
  }

  /** Gives the bytes of the word that had been written before. */
  private long checkWord(
      ShadowPage shadow, Page page, int word, int lane, long stamp, boolean silent) {
    long[] chunk = shadow.chunk(word);
    int start = ShadowPage.start(chunk, word);
    int limit = start + ShadowPage.room(chunk);
    long written = 0;
    int kept = start;
    int alike = 0;
    int end = start;
    for (; end < limit && chunk[end + 1] != 0; end += 2) {
      long key = chunk[end];
      long old = chunk[end + 1];
      if ((old & AccessStamp.WRITES) != 0) written |= old;
      if ((old & stamp & AccessStamp.BYTES) != 0) {
        boolean conflict = AccessStamp.conflict(old, stamp);
        // Two ordered accesses cannot race, so skip the vector clock.
        boolean ordered =
            (old & stamp & AccessStamp.ORDERED) != 0
                ? order.plainlyPrecedes(key, AccessStamp.time(old), lane)
                : precedes(key, old, lane) || isObserved(page, word, key, old, lane);
        if (!ordered) {
          if (conflict
              && (HappensBefore.isAsynchronous(key | channel)
                  || !isBenign(page, chunk, word, lane, stamp, old, silent)))
            throw race(page, word, lane, stamp, key, old);
        } else if (channel != 0 && lacksProxyFence(page, key, old, lane)) {
          throw between(
              new LaneFault(
                  Kind.MISSING_FENCE,
                  lane,
                  "no fence.proxy.async lies between this asynchronous "
                      + noun(stamp)
                      + " and a thread's write"),
              page,
              word,
              stamp,
              key,
              old);
        } else if (AccessStamp.subsumes(stamp, old)) {
          old &= ~(stamp & AccessStamp.BYTES);
          if ((old & AccessStamp.BYTES) == 0) continue;
        }
      }
      if (AccessStamp.alike(old, stamp)) alike++;
      chunk[kept] = key;
      chunk[kept + 1] = old;
      kept += 2;
    }
    for (int i = kept; i < end; i += 2) chunk[i + 1] = 0;
    if (alike >= keptAccesses(stamp)) {
      keepIfFarther(chunk, start, kept, order.key(lane) | channel, stamp);
      return written;
    }
    if (kept == limit) {
      chunk = shadow.grow(word);
      kept += ShadowPage.start(chunk, word) - start;
    }
    chunk[kept] = order.key(lane) | channel;
    chunk[kept + 1] = stamp;
    return written;
  }

  private boolean lacksProxyFence(Page page, long key, long old, int lane) {
    return (old & AccessStamp.WRITES) != 0
        && !HappensBefore.isAsynchronous(key)
        && !order.isProxyFenced(key, AccessStamp.time(old), lane, page.space);
  }

  private boolean precedes(long key, long stamp, int lane) {
    long time = AccessStamp.time(stamp);
    return time != AccessStamp.PENDING && order.precedes(key, time, lane);
  }

  private int keptAccesses(long stamp) {
    if (!fine) return KEPT_ACCESSES;
    return (stamp & AccessStamp.ORDERED) != 0 ? FINE_KEPT_ORDERED_ACCESSES : FINE_KEPT_ACCESSES;
  }

  /**
   * Replaces the last kept access of this kind if this thread is farther from the first than any
   * other is, so that other warps and blocks are represented.
   */
  private static void keepIfFarther(long[] chunk, int start, int end, long key, long stamp) {
    int first = start;
    while (!AccessStamp.alike(chunk[first + 1], stamp)) first += 2;
    int distance = HappensBefore.distance(chunk[first], key);
    int last = first;
    for (int i = first + 2; i < end; i += 2) {
      if (!AccessStamp.alike(chunk[i + 1], stamp)) continue;
      if (HappensBefore.distance(chunk[first], chunk[i]) >= distance) return;
      last = i;
    }
    chunk[last] = key;
    chunk[last + 1] = stamp;
  }

  /**
   * Threads may store one value side by side, and a thread that is ordered after any of those
   * stores may read it.
   */
  private boolean isBenign(
      Page page, long[] chunk, int word, int lane, long stamp, long old, boolean silent) {

    if ((stamp & AccessStamp.WRITES) == 0) {
      if (!AccessStamp.isPlainWrite(old)) return false;
      return hasPlainWrite(chunk, word, lane, stamp & old, true)
          || (AccessStamp.time(old) != AccessStamp.PENDING
              && mayFollowRedundantStore(page, chunk, word, lane, old));
    }
    if (!silent || !AccessStamp.isPlainWrite(stamp)) return false;
    if ((old & AccessStamp.WRITES) == 0)
      return hasPlainWrite(chunk, word, lane, stamp & old, false);
    if (!AccessStamp.isPlainWrite(old)) return false;

    long key = wordKey(page, word, stamp);
    RedundantStores redundant = redundantStores.get(key);
    if (redundant == null) {
      redundant = new RedundantStores(new BitSet(), order.now());
      if (redundantStores.size() < MAX_REDUNDANT_WORDS) {
        redundantStores.put(key, redundant);
      } else {
        redundantStoresLost = true;
      }
    }
    redundant.lanes.set(lane);
    return true;
  }

  private static long wordKey(Page page, int word, long stamp) {
    return (page.start + 4L * word) << 4 | (stamp & AccessStamp.BYTES);
  }

  /** Whether some bytes have a plain write that is, or is not, ordered before the lane. */
  private boolean hasPlainWrite(long[] chunk, int word, int lane, long bytes, boolean ordered) {
    int start = ShadowPage.start(chunk, word);
    for (int i = start; i < start + ShadowPage.room(chunk); i += 2) {
      long old = chunk[i + 1];
      if (AccessStamp.isPlainWrite(old)
          && (old & bytes & AccessStamp.BYTES) != 0
          && precedes(chunk[i], old, lane) == ordered) {
        return true;
      }
    }
    return false;
  }

  /** Whether the lane may be ordered after a store like {@code old} for which there was no room. */
  private boolean mayFollowRedundantStore(Page page, long[] chunk, int word, int lane, long old) {
    RedundantStores redundant = redundantStores.get(wordKey(page, word, old));
    if (redundant != null) {
      return order.hasAcquired(lane)
          || redundant.lanes.get(lane)
          || order.plainlyPrecedes(order.key(redundant.lanes.nextSetBit(0)), redundant.time, lane);
    }
    int start = ShadowPage.start(chunk, word);
    int alike = 0;
    for (int i = start; i < start + ShadowPage.room(chunk); i += 2) {
      if (AccessStamp.alike(chunk[i + 1], old)) alike++;
    }
    return redundantStoresLost || (alike >= keptAccesses(old) && order.hasAcquired(lane));
  }

  /** Gives the lane's pending copy to these bytes the current time. */
  void completeCopy(ShadowPage shadow, int offset, int bytes, int lane) {
    for (int word = offset >> 2; word < (offset + bytes) >> 2; word++) {
      long[] chunk = shadow.chunk(word);
      int start = ShadowPage.start(chunk, word);
      for (int i = start; i < start + ShadowPage.room(chunk); i += 2) {
        if (chunk[i] == order.key(lane) && AccessStamp.time(chunk[i + 1]) == AccessStamp.PENDING)
          chunk[i + 1] = AccessStamp.withTime(chunk[i + 1], order.now());
      }
    }
  }

  private LaneFault race(Page page, int word, int lane, long stamp, long key, long old) {
    String access = (channel == 0 ? "" : "asynchronous ") + noun(stamp);
    LaneFault fault;
    if (HappensBefore.isProduct(key)) {
      fault =
          new LaneFault(
              Kind.PENDING_PRODUCT,
              lane,
              "this " + access + " comes before the wait for a wgmma that reads the tile");
    } else if (HappensBefore.isAsynchronous(key) || AccessStamp.time(old) == AccessStamp.PENDING) {
      fault =
          new LaneFault(
              Kind.PENDING_COPY,
              lane,
              "this " + access + " comes before the wait for an asynchronous copy");
    } else {
      boolean beyondScope = hasBlockScope && HappensBefore.distance(key, order.key(lane)) == 2;
      fault =
          new LaneFault(
              Kind.RACE,
              lane,
              "race: nothing orders this "
                  + access
                  + " after another thread's "
                  + noun(old)
                  + (beyondScope ? "; a fence for one block orders nothing for another" : ""));
    }
    return between(fault, page, word, stamp, key, old);
  }

  private LaneFault between(LaneFault fault, Page page, int word, long stamp, long key, long old) {
    return fault
        .touching(memory(page, word, stamp & old), AccessStamp.action(stamp))
        .against(party(key, old));
  }

  static LaneFault.Party party(long key, long stamp) {
    return new LaneFault.Party(
        HappensBefore.blockOf(key),
        HappensBefore.laneOf(key),
        AccessStamp.pc(stamp),
        AccessStamp.action(stamp));
  }

  private static String noun(long stamp) {
    return ((stamp & AccessStamp.ORDERED) != 0 ? "atomic " : "")
        + ((stamp & AccessStamp.WRITES) != 0 ? "write" : "read");
  }

  SimulationException.Memory memory(Page page, int word, long bytes) {
    int offset = 4 * word + Long.numberOfTrailingZeros(bytes);
    VariableLayout.Slot slot = page.space == Space.SHARED ? layout.slotAt(page.start) : null;
    return slot == null
        ? new SimulationException.Global(page.start + offset)
        : new SimulationException.Shared(slot.name(), offset);
  }
}
