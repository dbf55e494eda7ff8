package dev.jptx.simulator.sanitizer;

import static dev.jptx.simulator.sanitizer.VectorClock.joinInto;
import static dev.jptx.simulator.sanitizer.VectorClock.joinOf;

import dev.jptx.simulator.async.AsyncChecker;
import dev.jptx.simulator.memory.MemoryOrder;
import dev.jptx.simulator.memory.Page;
import dev.jptx.simulator.program.GridShape;
import dev.jptx.simulator.steps.Access;
import dev.jptx.simulator.steps.Lanes;
import dev.jptx.simulator.syntax.Space;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What each thread of the running block is ordered after. A block has one time, which ticks
 * whenever one of its threads synchronizes; an access bears its thread's key and that time.
 */
final class HappensBefore {
  /** A key is a block's number and then a thread, a warp, or the whole block. */
  private static final int PART_BITS = 11;

  private static final int WHOLE_BLOCK = (1 << PART_BITS) - 1;

  /**
   * Above the block, a key may have a channel. It then stands for a thread's asynchronous
   * operations of one kind, or for those of its accesses that a proxy fence follows.
   */
  private static final int CHANNEL_SHIFT = 43;

  private static final long FIRST_CHANNEL = 1L << CHANNEL_SHIFT;
  private static final long FENCED_SHARED = FIRST_CHANNEL;
  private static final long FENCED_GLOBAL = 2 * FIRST_CHANNEL;
  private static final long FIRST_ASYNCHRONOUS = 3 * FIRST_CHANNEL;

  /** The keys from here up are those of {@link #writerOf}. */
  private static final long WRITERS = 1L << 62;

  /** Each thread's vector clock, which omits its own accesses and the block's barriers. */
  private final VectorClock[] known;

  /** A thread's clock when it came to a barrier that is for part of the block. */
  private final VectorClock[] offered;

  /** Every fence and ordered access counts here. */
  private final Handoffs inBlock;

  /** Null if no scope is a block, since {@link #inBlock} then serves the grid too. */
  private final @Nullable Handoffs betweenBlocks;

  /** Beside {@link #betweenBlocks}: what this block has released at each global address. */
  private final Map<Long, VectorClock> releasedInBlock = new HashMap<>();

  private final Lanes everyLane;
  private long base;
  private long time;
  private long lastBarrier;

  HappensBefore(int threads, boolean hasBlockScope) {
    known = new VectorClock[threads];
    offered = new VectorClock[threads];
    inBlock = new Handoffs(known);
    betweenBlocks = hasBlockScope ? new Handoffs(known) : null;
    everyLane = Lanes.firstOf(threads, threads);
  }

  static long blockOf(long key) {
    return (key & (FIRST_CHANNEL - 1)) >>> PART_BITS;
  }

  /** What to add to a thread's key for its operations of one of {@link AsyncChecker}'s channels. */
  static long channelBits(int channel) {
    return FIRST_ASYNCHRONOUS + channel * FIRST_CHANNEL;
  }

  static boolean isAsynchronous(long key) {
    return key >= FIRST_ASYNCHRONOUS;
  }

  static boolean isProduct(long key) {
    return (key & -FIRST_CHANNEL) == channelBits(AsyncChecker.PRODUCTS);
  }

  static int laneOf(long key) {
    return (int) key & WHOLE_BLOCK;
  }

  /** 0 within a warp, 1 within a block, 2 between blocks. */
  static int distance(long a, long b) {
    return (a ^ b) < Lanes.WARP ? 0 : (a ^ b) <= WHOLE_BLOCK ? 1 : 2;
  }

  private static long warpOf(long key) {
    return (key & ~WHOLE_BLOCK) + GridShape.MAX_THREADS + laneOf(key) / Lanes.WARP;
  }

  void start(long block) {
    base = block << PART_BITS;
    time = 0;
    lastBarrier = 0;
    Arrays.fill(known, VectorClock.NOTHING);
    inBlock.start();
    if (betweenBlocks != null) betweenBlocks.start();
    releasedInBlock.clear();
  }

  long key(int lane) {
    return base + lane;
  }

  long now() {
    return time;
  }

  long lastBarrier() {
    return lastBarrier;
  }

  /** Whether what {@code key} did at {@code then} is the lane's own, or before a block barrier. */
  boolean plainlyPrecedes(long key, long then, int lane) {
    return (then < lastBarrier && (key ^ base) <= WHOLE_BLOCK) || key == base + lane;
  }

  boolean precedes(long key, long then, int lane) {
    if (plainlyPrecedes(key, then, lane)) return true;
    return hasAcquired(lane) && covers(known[lane], key, then);
  }

  static boolean covers(VectorClock clock, long key, long then) {
    if (isAsynchronous(key)) return clock.isAfter(key, then);
    return clock.isAfter(key | WHOLE_BLOCK, then)
        || clock.isAfter(warpOf(key), then)
        || clock.isAfter(key, then);
  }

  /** Whether a proxy fence lies between what {@code key} did at {@code then} and the lane. */
  boolean isProxyFenced(long key, long then, int lane, Space space) {
    return covers(known[lane], key | fencedBits(space), then);
  }

  /** Lanes that fence together share what they are ordered after, which can only hide a fault. */
  void proxyFence(Lanes lanes, Space space) {
    acquire(lanes, past(lanes).tagged(FIRST_CHANNEL, fencedBits(space)));
  }

  private static long fencedBits(Space space) {
    return space == Space.SHARED ? FENCED_SHARED : FENCED_GLOBAL;
  }

  /** A time of its own, for an asynchronous operation. */
  long tick() {
    return ++time;
  }

  boolean knowSame(int lane, int other) {
    return known[lane].equals(known[other]);
  }

  void acquire(Lanes lanes, VectorClock released) {
    joinInto(known, lanes, released);
  }

  /** Like {@link #acquire}, but only from the lanes' next fence on. */
  void observe(Lanes lanes, VectorClock released) {
    inBlock.observe(lanes, released);
  }

  VectorClock fenced(int lane) {
    return inBlock.fenced(lane);
  }

  VectorClock fenced(Lanes lanes) {
    return inBlock.fenced(lanes);
  }

  /** All that some thread of the block has learnt of. */
  VectorClock seen() {
    VectorClock seen = joinOf(known, everyLane).join(inBlock.observed(everyLane));
    return betweenBlocks == null ? seen : seen.join(betweenBlocks.observed(everyLane));
  }

  /** All that the lanes have done or are ordered after. */
  VectorClock past(Lanes lanes) {
    VectorClock clock = joinOf(known, lanes).with(base + WHOLE_BLOCK, lastBarrier);
    time++;
    for (int lane = lanes.first(); lane >= 0; lane = lanes.after(lane)) {
      boolean whole = lanes.warp(lane / Lanes.WARP) == -1;
      clock = clock.with(whole ? warpOf(key(lane)) : key(lane), time);
      if (whole) lane += Lanes.WARP - 1;
    }
    return clock;
  }

  boolean hasAcquired(int lane) {
    return !known[lane].equals(VectorClock.NOTHING);
  }

  /** A barrier of the whole block. Threads that have exited count as having come to it. */
  void blockBarrier() {
    lastBarrier = ++time;
    barrier(everyLane, VectorClock.NOTHING);
  }

  /** A barrier of the lanes in a mask, of the warp that starts at lane {@code first}. */
  void warpBarrier(int first, int mask) {
    time++;
    long[] words = new long[everyLane.wordCount()];
    words[first / 64] = (Integer.toUnsignedLong(mask) << first) & everyLane.word(first / 64);
    Lanes lanes = new Lanes(words);
    VectorClock members = VectorClock.NOTHING;
    if (mask == -1) {
      members = members.with(warpOf(key(first)), time);
    } else {
      for (int lane = lanes.first(); lane >= 0; lane = lanes.after(lane))
        members = members.with(key(lane), time);
    }
    barrier(lanes, members);
  }

  /** A lane comes to a barrier for part of the block. */
  void offer(Lanes lanes) {
    for (int lane = lanes.first(); lane >= 0; lane = lanes.after(lane)) offered[lane] = past(lane);
  }

  /** Completes a barrier for part of the block: the waiters are ordered after all members. */
  void countedBarrier(Lanes members, Lanes waiters) {
    joinInto(known, waiters, joinOf(offered, members));
    shareFences(members, waiters);
  }

  private void barrier(Lanes lanes, VectorClock more) {
    fill(known, lanes, joinOf(known, lanes).join(more));
    shareFences(lanes, lanes);
  }

  private void shareFences(Lanes members, Lanes waiters) {
    inBlock.share(members, waiters);
    if (betweenBlocks != null) betweenBlocks.share(members, waiters);
  }

  private static void fill(VectorClock[] clocks, Lanes lanes, VectorClock clock) {
    int[] runs = lanes.runs();
    for (int r = 0; r < runs.length; r += 2) Arrays.fill(clocks, runs[r], runs[r + 1], clock);
  }

  void fence(Lanes lanes, MemoryOrder order) {
    Handoffs wide = order.isForBlock() ? null : betweenBlocks;
    for (int lane = lanes.first(); lane >= 0; lane = lanes.after(lane)) {
      inBlock.acquireAtFence(lane, order);
      if (wide != null) wide.acquireAtFence(lane, order);
      if (!order.releases()) continue;
      VectorClock past = past(lane);
      inBlock.releaseAtFence(lane, order, past);
      if (wide != null) wide.releaseAtFence(lane, order, past);
    }
  }

  /** An ordered read. */
  void read(int lane, MemoryOrder order, ShadowPage shadow, Page page, int offset) {
    long address = page.start + offset;
    if (betweenBlocks == null || page.space != Space.GLOBAL) {
      inBlock.read(lane, address, order, shadow.released(offset));
    } else {
      inBlock.read(lane, address, order, releasedInBlock(address));
      betweenBlocks.read(lane, address, order.betweenBlocks(), shadow.released(offset));
    }
  }

  /** An ordered write. A store starts a new release sequence, and an atomic continues one. */
  void write(int lane, Access access, ShadowPage shadow, Page page, int offset) {
    long address = page.start + offset;
    MemoryOrder order = access.target.order();
    VectorClock past = order.releases() ? past(lane) : VectorClock.NOTHING;
    VectorClock clock = inBlock.write(lane, address, order, past);
    if (betweenBlocks != null && page.space == Space.GLOBAL) {
      releaseInBlock(address, access.reads ? releasedInBlock(address).join(clock) : clock);
      clock = betweenBlocks.write(lane, address, order.betweenBlocks(), past);
    }
    shadow.release(offset, access.reads ? shadow.released(offset).join(clock) : clock);
  }

  private void releaseInBlock(long address, VectorClock clock) {
    if (releasedInBlock.size() == Handoffs.MAX_PLACES) return;
    if (clock.equals(VectorClock.NOTHING)) {
      releasedInBlock.remove(address);
    } else {
      releasedInBlock.put(address, clock);
    }
  }

  private VectorClock releasedInBlock(long address) {
    return releasedInBlock.size() == Handoffs.MAX_PLACES
        ? VectorClock.EVERYTHING
        : releasedInBlock.getOrDefault(address, VectorClock.NOTHING);
  }

  /** The lane's load observes the write to a word that {@code key} made at {@code then}. */
  void observe(int lane, long word, long key, long then) {
    if (!precedes(key, then, lane) && !hasObserved(lane, word, key, then))
      known[lane] = known[lane].with(writerOf(word, key), then + 1);
  }

  /** Whether a load that observed that write precedes the lane. */
  boolean hasObserved(int lane, long word, long key, long then) {
    return known[lane].isAfter(writerOf(word, key), then);
  }

  /** A key for one thread's writes to one word. A collision could only hide a race. */
  private static long writerOf(long word, long key) {
    return ((word * 0x9E37_79B9_7F4A_7C15L + key) & (WRITERS - 1)) | WRITERS;
  }

  VectorClock past(int lane) {
    return known[lane].with(base + WHOLE_BLOCK, lastBarrier).with(key(lane), ++time);
  }
}
