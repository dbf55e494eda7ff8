package dev.jptx.simulator.sanitizer;

import dev.jptx.simulator.async.AsyncChecker;
import dev.jptx.simulator.memory.MemoryOrder;
import dev.jptx.simulator.program.GridShape;
import dev.jptx.simulator.steps.Lanes;
import dev.jptx.simulator.syntax.Space;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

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

  /** Beyond so many in a block, a place's order counts for all addresses, which can hide a race. */
  private static final int MAX_PLACES = 1 << 16;

  /** Each thread's vector clock, which omits its own accesses and the block's barriers. */
  private final VectorClock[] known;

  /** What a thread's relaxed reads have seen, which its next fence acquires. */
  private final VectorClock[] observed;

  /** A thread's clock at its last fence, which its relaxed writes release. */
  private final VectorClock[] fenced;

  /** A thread's clock when it came to a barrier that is for part of the block. */
  private final VectorClock[] offered;

  /** The clocks at the {@code fence.sc} that precede a thread, its own and others'. */
  private final VectorClock[] fencedInBlock;

  /** What the relaxed reads that barriers order before a thread have seen. */
  private final VectorClock[] observedInBlock;

  /** By thread and address: a release carries over to the thread's later writes there. */
  private final Map<Long, VectorClock> releases = new HashMap<>();

  /** By thread and address: an acquire also takes what the thread's earlier reads saw there. */
  private final Map<Long, VectorClock> relaxedReads = new HashMap<>();

  private final Lanes everyLane;
  private boolean hasFences;
  private long base;
  private long time;
  private long lastBarrier;

  HappensBefore(int threads) {
    known = new VectorClock[threads];
    observed = new VectorClock[threads];
    fenced = new VectorClock[threads];
    offered = new VectorClock[threads];
    fencedInBlock = new VectorClock[threads];
    observedInBlock = new VectorClock[threads];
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
    Arrays.fill(observed, VectorClock.NOTHING);
    Arrays.fill(fenced, VectorClock.NOTHING);
    Arrays.fill(fencedInBlock, VectorClock.NOTHING);
    Arrays.fill(observedInBlock, VectorClock.NOTHING);
    releases.clear();
    relaxedReads.clear();
    hasFences = false;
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
    if (isAsynchronous(key)) return then < clock.get(key);
    return then < clock.get(key | WHOLE_BLOCK)
        || then < clock.get(warpOf(key))
        || then < clock.get(key);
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
    joinInto(observed, lanes, released);
  }

  VectorClock fenced(int lane) {
    return fenced[lane].join(fencedInBlock[lane]);
  }

  /** What the lanes' last fences have released. */
  VectorClock fenced(Lanes lanes) {
    return joinOf(fenced, lanes).join(joinOf(fencedInBlock, lanes));
  }

  /** All that some thread of the block has learnt of. */
  VectorClock seen() {
    return joinOf(known, everyLane).join(joinOf(observed, everyLane));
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

  /**
   * All {@code fence.sc} have one order, which cannot contradict causality. So such a fence pairs
   * with another thread's relaxed access if a barrier lies between them.
   */
  private void shareFences(Lanes members, Lanes waiters) {
    if (hasFences) joinInto(fencedInBlock, waiters, joinOf(fencedInBlock, members));
    if (!relaxedReads.isEmpty()) {
      VectorClock all = joinOf(observed, members).join(joinOf(observedInBlock, members));
      joinInto(observedInBlock, waiters, all);
    }
  }

  private static VectorClock joinOf(VectorClock[] clocks, Lanes lanes) {
    VectorClock all = VectorClock.NOTHING;
    int[] runs = lanes.runs();
    for (int r = 0; r < runs.length; r += 2) {
      for (int lane = runs[r]; lane < runs[r + 1]; lane++) {
        if (lane == runs[r] || !clocks[lane].equals(clocks[lane - 1])) all = all.join(clocks[lane]);
      }
    }
    return all;
  }

  private static void joinInto(VectorClock[] clocks, Lanes lanes, VectorClock more) {
    VectorClock before = VectorClock.NOTHING;
    VectorClock after = more;
    for (int lane = lanes.first(); lane >= 0; lane = lanes.after(lane)) {
      if (!clocks[lane].equals(before)) {
        before = clocks[lane];
        after = more.join(before);
      }
      clocks[lane] = after;
    }
  }

  private static void fill(VectorClock[] clocks, Lanes lanes, VectorClock clock) {
    int[] runs = lanes.runs();
    for (int r = 0; r < runs.length; r += 2) Arrays.fill(clocks, runs[r], runs[r + 1], clock);
  }

  void fence(Lanes lanes, MemoryOrder order) {
    boolean sequential = order == MemoryOrder.SEQUENTIAL;
    for (int lane = lanes.first(); lane >= 0; lane = lanes.after(lane)) {
      if (order.acquires()) {
        known[lane] = known[lane].join(observed[lane]);
        observed[lane] = VectorClock.NOTHING;
      }
      if (sequential) known[lane] = known[lane].join(observedInBlock[lane]);
      if (order.releases()) fenced[lane] = past(lane);
      if (sequential) fencedInBlock[lane] = fencedInBlock[lane].join(fenced[lane]);
    }
    hasFences |= sequential;
  }

  /** An ordered read of a location at which {@code released} was left. */
  void read(int lane, long address, MemoryOrder order, VectorClock released) {
    if (order.acquires()) {
      known[lane] = known[lane].join(released).join(at(relaxedReads, lane, address));
    } else if (!released.equals(VectorClock.NOTHING)) {
      observed[lane] = observed[lane].join(released);
      if (relaxedReads.size() < MAX_PLACES) {
        relaxedReads.merge(place(lane, address), released, VectorClock::join);
      } else {
        known[lane] = known[lane].join(released);
      }
    }
  }

  /** What an ordered write leaves at its location. */
  VectorClock write(int lane, long address, MemoryOrder order) {
    if (!order.releases()) return fenced(lane).join(at(releases, lane, address));
    VectorClock released = past(lane);
    if (releases.size() < MAX_PLACES) {
      releases.put(place(lane, address), released);
    } else {
      fenced[lane] = released;
    }
    return released;
  }

  private static VectorClock at(Map<Long, VectorClock> clocks, int lane, long address) {
    return clocks.isEmpty()
        ? VectorClock.NOTHING
        : clocks.getOrDefault(place(lane, address), VectorClock.NOTHING);
  }

  private static long place(int lane, long address) {
    return address * GridShape.MAX_THREADS + lane;
  }

  /** The lane's load observes the write to a word that {@code key} made at {@code then}. */
  void observe(int lane, long word, long key, long then) {
    if (!precedes(key, then, lane) && !hasObserved(lane, word, key, then))
      known[lane] = known[lane].with(writerOf(word, key), then + 1);
  }

  /** Whether a load that observed that write precedes the lane. */
  boolean hasObserved(int lane, long word, long key, long then) {
    return then < known[lane].get(writerOf(word, key));
  }

  /** A key for one thread's writes to one word. A collision could only hide a race. */
  private static long writerOf(long word, long key) {
    return ((word * 0x9E37_79B9_7F4A_7C15L + key) & (WRITERS - 1)) | WRITERS;
  }

  VectorClock past(int lane) {
    return known[lane].with(base + WHOLE_BLOCK, lastBarrier).with(key(lane), ++time);
  }
}
