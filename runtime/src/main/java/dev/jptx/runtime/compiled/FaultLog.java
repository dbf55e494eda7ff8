package dev.jptx.runtime.compiled;

import static dev.jptx.runtime.device.ApiAccess.api;

import dev.jptx.format.StatusLayout;
import dev.jptx.runtime.device.WorkQueue;
import dev.jptx.runtime.driver.Crash;
import dev.jptx.runtime.driver.Driver;
import dev.jptx.runtime.driver.Geometry;
import dev.jptx.runtime.report.Reporter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.Objects;

/**
 * The faults of a stream's replays. A graph's launches write to the same status blocks at each
 * replay, so a kernel follows it that moves the claimed blocks to this ring, and notes in the
 * replay's own status block where they lie. It holds no reference to the device.
 */
final class FaultLog {
  private static final int ENTRIES = WorkQueue.DEPTH;
  private static final int THREADS = 128;
  private static final int PARAMETER_BYTES = 40;

  /** In a replay's status block: the number after its last entry, and how many it has. */
  private static final int END = 16;

  private static final int COUNT = 24;

  /** Likewise, the first number for which the ring had no room. */
  private static final int LIMIT = 32;

  /** A thread for each block. The ring is followed by the number of its next entry. */
  private static final String PTX =
      """
      .version 6.3
      .target sm_70
      .address_size 64
      .visible .entry log_faults(
        .param .u64 p_blocks, .param .u64 p_ring, .param .u64 p_replay, .param .u64 p_limit,
        .param .u32 p_count, .param .u32 p_tag)
      {
        .reg .pred %p, %fits;
        .reg .b32 %block, %id, %count, %tag, %left;
        .reg .b64 %from, %to, %ring, %replay, %limit, %number, %word, %zero;
        mov.u32 %block, %ctaid.x;
        mov.u32 %id, %tid.x;
        mad.lo.u32 %id, %block, THREADS, %id;
        ld.param.u32 %count, [p_count];
        setp.ge.u32 %p, %id, %count;
        @%p ret;
        ld.param.u64 %from, [p_blocks];
        cvta.to.global.u64 %from, %from;
        mad.wide.u32 %from, %id, SIZE, %from;
        ld.global.u32 %tag, [%from];
        setp.eq.u32 %p, %tag, 0;
        @%p ret;
        ld.param.u64 %ring, [p_ring];
        ld.param.u64 %replay, [p_replay];
        ld.param.u64 %limit, [p_limit];
        ld.param.u32 %tag, [p_tag];
        cvta.to.global.u64 %ring, %ring;
        cvta.to.global.u64 %replay, %replay;
        atom.global.add.u64 %number, [%ring+RING_BYTES], 1;
        add.u64 %word, %number, 1;
        red.global.max.u32 [%replay], %tag;
        red.global.max.u64 [%replay+END], %word;
        red.global.add.u64 [%replay+COUNT], 1;
        red.global.max.u64 [%replay+LIMIT], %limit;
        setp.lt.u64 %fits, %number, %limit;
        rem.u64 %number, %number, ENTRIES;
        mad.lo.u64 %to, %number, SIZE, %ring;
        mov.u64 %zero, 0;
        mov.u32 %left, SIZE;
      move:
        ld.global.u64 %word, [%from];
        st.global.u64 [%from], %zero;
        @%fits st.global.u64 [%to], %word;
        add.u64 %from, %from, 8;
        add.u64 %to, %to, 8;
        sub.u32 %left, %left, 8;
        setp.ne.u32 %p, %left, 0;
        @%p bra move;
        ret;
      }
      """;

  private final Driver driver;
  private final Geometry geometry = new Geometry();
  private final ByteBuffer parameters =
      ByteBuffer.allocate(PARAMETER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
  private volatile long ring;

  /** The entries below this number have been read, and those below the next can be overwritten. */
  private long read;

  private volatile long free;

  /** A command of a graph that can fail. */
  record Origin(int command, Reporter kernel) {}

  /** Reads the faults of one graph, whose commands it knows by their tags. */
  record Source(FaultLog log, Map<Integer, Origin> byTag) {
    void read(long ticket, ByteBuffer replay, StatusBlocks.Failures failed) {
      long end = replay.getLong(END);
      long first = end - replay.getLong(COUNT);
      long kept = Math.max(first, Math.min(end, replay.getLong(LIMIT)));
      for (long number = first; number < kept; number++) {
        ByteBuffer block = log.entry(number);
        Origin origin = Objects.requireNonNull(byTag.get(block.getInt(StatusLayout.TAG)));
        failed.add(ticket, origin.command, StatusBlocks.fault(origin.kernel, block));
      }
      if (kept < end) {
        String problem =
            "%s of its launches failed, after %s others whose faults were not yet read";
        failed.add(
            ticket,
            StatusBlocks.WHOLE,
            api().failure("a graph", problem.formatted(end - kept, ENTRIES), null));
      }
      log.read = Math.max(log.read, end);
    }
  }

  FaultLog(Driver driver) {
    this.driver = driver;
    geometry.blockX = THREADS;
    geometry.blockY = 1;
    geometry.blockZ = 1;
    geometry.gridY = 1;
    geometry.gridZ = 1;
  }

  static Driver.Entry load(Driver driver) {
    return driver.load(ptx()).entry("log_faults");
  }

  static String ptx() {
    String ptx = PTX;
    Map<String, Integer> constants =
        Map.of(
            "THREADS", THREADS,
            "SIZE", StatusLayout.SIZE,
            "ENTRIES", ENTRIES,
            "RING_BYTES", ENTRIES * StatusLayout.SIZE,
            "END", END,
            "COUNT", COUNT,
            "LIMIT", LIMIT);
    for (Map.Entry<String, Integer> constant : constants.entrySet()) {
      ptx = ptx.replace(constant.getKey(), constant.getValue().toString());
    }
    return ptx;
  }

  /** Comes before the first {@link #queueLogger}. The ring stays, as status blocks do. */
  void allocate(DriverBackend device) {
    if (ring == 0) {
      ring = device.obtain((long) ENTRIES * StatusLayout.SIZE + Long.BYTES, true);
    }
  }

  /** Queues the kernel for a graph's status blocks, behind the replay that is being submitted. */
  void queueLogger(DriverQueue queue, long blocks, int count, long replay) {
    geometry.gridX = (count - 1) / THREADS + 1;
    parameters.putLong(blocks).putLong(ring).putLong(replay).putLong(free + ENTRIES);
    parameters.putInt(count).putInt(StatusBlocks.tag(queue.current().ticket)).rewind();
    try {
      queue.device.faultLogger().launch(queue.state.stream, geometry, parameters);
    } catch (Crash impossible) {
      throw new AssertionError("a GPU reports a crash only to a wait", impossible);
    }
  }

  private ByteBuffer entry(long number) {
    ByteBuffer block = ByteBuffer.allocate(StatusLayout.SIZE).order(ByteOrder.LITTLE_ENDIAN);
    driver.read(
        ring + number % ENTRIES * StatusLayout.SIZE,
        StatusLayout.SIZE,
        StatusLayout.SIZE,
        (piece, at) -> block.put(0, piece, 0, StatusLayout.SIZE));
    return block;
  }

  /** Comes after all the finished replays have been read, which is not in order. */
  void freeRead() {
    free = read;
  }
}
