package dev.jptx.simulator;

import java.util.Arrays;

/**
 * What each thread of the running block is ordered after. A block has one time, which ticks
 * whenever one of its threads synchronizes; an access bears its thread's key and that time.
 */
final class HappensBefore {
  /** A key is a block's number and then a thread, a warp, or the whole block. */
  private static final int PART_BITS = 11;

  private static final int WHOLE_BLOCK = (1 << PART_BITS) - 1;

  /** What each thread knows, apart from its own past and the block's barriers. */
  private final Clock[] known;

  /** What a thread's relaxed reads have seen, which its next fence acquires. */
  private final Clock[] observed;

  /** What a thread knew at its last fence, which its relaxed writes release. */
  private final Clock[] fenced;

  /** What a thread knew when it came to a barrier that is for part of the block. */
  private final Clock[] offered;

  private long base;
  private long time;
  private long lastBarrier;

  HappensBefore(int threads) {
    known = new Clock[threads];
    observed = new Clock[threads];
    fenced = new Clock[threads];
    offered = new Clock[threads];
  }

  static long blockOf(long key) {
    return key >>> PART_BITS;
  }

  static int laneOf(long key) {
    return (int) key & WHOLE_BLOCK;
  }

  /** 0 within a warp, 1 within a block, 2 between blocks. */
  static int distance(long a, long b) {
    return (a ^ b) < Lanes.WARP ? 0 : (a ^ b) <= WHOLE_BLOCK ? 1 : 2;
  }

  private static long warpOf(long key) {
    return (key & ~WHOLE_BLOCK) + Launch.MAX_THREADS + laneOf(key) / Lanes.WARP;
  }

  void start(long block) {
    base = block << PART_BITS;
    time = 0;
    lastBarrier = 0;
    Arrays.fill(known, Clock.NOTHING);
    Arrays.fill(observed, Clock.NOTHING);
    Arrays.fill(fenced, Clock.NOTHING);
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
    Clock clock = known[lane];
    return hasAcquired(lane)
        && (then < clock.get(key | WHOLE_BLOCK)
            || then < clock.get(warpOf(key))
            || then < clock.get(key));
  }

  boolean hasAcquired(int lane) {
    return !known[lane].equals(Clock.NOTHING);
  }

  /** A barrier of the whole block. Threads that have exited count as having come to it. */
  void blockBarrier() {
    lastBarrier = ++time;
    Clock all = Clock.NOTHING;
    for (int lane = 0; lane < known.length; lane++) {
      if (lane == 0 || !known[lane].equals(known[lane - 1])) all = all.join(known[lane]);
    }
    Arrays.fill(known, all);
  }

  /** A barrier of the lanes in a mask, of the warp that starts at lane {@code first}. */
  void warpBarrier(int first, int mask) {
    time++;
    int end = Math.min(first + Lanes.WARP, known.length);
    Clock all = Clock.NOTHING;
    for (int lane = first; lane < end; lane++) {
      if ((mask >>> lane & 1) == 0) continue;
      all = all.join(known[lane]);
      if (mask != -1) all = all.with(key(lane), time);
    }
    if (mask == -1) all = all.with(warpOf(key(first)), time);
    for (int lane = first; lane < end; lane++) {
      if ((mask >>> lane & 1) != 0) known[lane] = all;
    }
  }

  void offer(Lanes lanes) {
    for (int lane = lanes.first(); lane >= 0; lane = lanes.after(lane)) offered[lane] = past(lane);
  }

  /** Completes a barrier for part of the block: those who waited learn what all have offered. */
  void handOver(Lanes members, Lanes waiters) {
    Clock all = Clock.NOTHING;
    for (int lane = members.first(); lane >= 0; lane = members.after(lane))
      all = all.join(offered[lane]);
    for (int lane = waiters.first(); lane >= 0; lane = waiters.after(lane))
      known[lane] = known[lane].join(all);
  }

  void fence(Lanes lanes, Order order) {
    for (int lane = lanes.first(); lane >= 0; lane = lanes.after(lane)) {
      if (order.acquires()) {
        known[lane] = known[lane].join(observed[lane]);
        observed[lane] = Clock.NOTHING;
      }
      if (order.releases()) fenced[lane] = past(lane);
    }
  }

  /** An ordered read of a location at which {@code released} was left. */
  void read(int lane, Order order, Clock released) {
    Clock[] into = order.acquires() ? known : observed;
    into[lane] = into[lane].join(released);
  }

  /** What an ordered write leaves at its location. */
  Clock write(int lane, Order order) {
    return order.releases() ? past(lane) : fenced[lane];
  }

  private Clock past(int lane) {
    return known[lane].with(base + WHOLE_BLOCK, lastBarrier).with(key(lane), ++time);
  }
}
