package dev.jptx.runtime.compiled;

import dev.jptx.Dim3;
import dev.jptx.KernelException;
import dev.jptx.format.StatusLayout;
import dev.jptx.runtime.device.WorkQueue;
import dev.jptx.runtime.driver.Crash;
import dev.jptx.runtime.driver.Driver;
import dev.jptx.runtime.report.Reporter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A stream's status blocks, as {@code docs/formats.md} specifies them. A block holds one fault, so
 * each launch has its own until it retires. They lie in a ring, by ticket. A ring that proves too
 * small is followed by a larger one, and stays, since a waiting thread may be reading it.
 */
final class StatusBlocks {
  /** In place of a command's index, for work that has failed as a whole. */
  static final int WHOLE = -1;

  private static final int GROWTH = 4;
  private static final byte[] CLEAR = new byte[StatusLayout.SIZE];

  private final Driver driver;
  private volatile @Nullable Ring newest;

  /** The last ticket that was given a block, and the last that got one of an older ring. */
  private volatile long lastTicket;

  private volatile long lastOfOlder;

  interface Failures {
    /** The part is the index of a command in a graph, or {@link #WHOLE}. */
    void add(long ticket, int part, KernelException failure);
  }

  private static final class Ring {
    final long address;
    final long[] tickets;

    /** What reads a ticket's block: one of the two. */
    final @Nullable Reporter[] kernels;

    final FaultLog.@Nullable Source[] graphs;
    final @Nullable Ring older;

    Ring(long address, int size, @Nullable Ring older) {
      this.address = address;
      this.tickets = new long[size];
      this.kernels = new Reporter[size];
      this.graphs = new FaultLog.Source[size];
      this.older = older;
    }

    int slot(long ticket) {
      return (int) ticket & (tickets.length - 1);
    }

    long address(int slot) {
      return address + (long) slot * StatusLayout.SIZE;
    }
  }

  StatusBlocks(Driver driver) {
    this.driver = driver;
  }

  /** Never 0, and different for all launches that can be queued together. */
  static int tag(long ticket) {
    return ((int) ticket & 0x3fffffff) | 0x40000000;
  }

  /** The address of a clear block for the launch or the replay being submitted. */
  long assign(
      DriverBackend device,
      WorkQueue queue,
      @Nullable Reporter kernel,
      FaultLog.@Nullable Source graph) {
    long ticket = queue.current().ticket;
    long retired = queue.retired(); // First, so that the blocks it has freed are seen as free.
    Ring ring = newest;
    if (ring == null) {
      ring = new Ring(device.obtain(StatusLayout.SIZE, true), 1, null);
      newest = ring;
    } else if (ring.tickets[ring.slot(ticket)] > retired) {
      int size = GROWTH * ring.tickets.length;
      long address = driver.allocate((long) size * StatusLayout.SIZE, true);
      if (address == 0) {
        queue.collect();
      } else {
        lastOfOlder = lastTicket;
        ring = new Ring(address, size, ring);
        newest = ring;
      }
    }
    ring.tickets[ring.slot(ticket)] = ticket;
    ring.kernels[ring.slot(ticket)] = kernel;
    ring.graphs[ring.slot(ticket)] = graph;
    lastTicket = ticket;
    return ring.address(ring.slot(ticket));
  }

  /**
   * Waits for the stream. True if the same wait has shown that no ticket from {@code first} to
   * {@code last} has failed, as it can for a few.
   */
  boolean awaitClear(Driver.Stream stream, long first, long last) throws Crash {
    long end = Math.min(last, lastTicket);
    Ring ring = newest;
    if (ring == null || end < first) {
      stream.await();
      return true;
    }
    boolean wraps = end - first != ring.slot(end) - ring.slot(first);
    int count = wraps ? ring.tickets.length : (int) (end - first + 1);
    if (first <= lastOfOlder || count * StatusLayout.SIZE > Driver.Stream.PROBE_BYTES) {
      stream.await();
      return false;
    }
    return stream.awaitZeros(ring.address(wraps ? 0 : ring.slot(first)), count, StatusLayout.SIZE);
  }

  /** Gives the faults of the finished tickets up to {@code last}, and clears their blocks. */
  void read(long last, Failures failed) {
    for (Ring ring = newest; ring != null; ring = ring.older) {
      for (Map.Entry<Integer, ByteBuffer> claimed : claimed(ring, last).entrySet()) {
        int slot = claimed.getKey();
        Reporter kernel = ring.kernels[slot];
        try {
          if (kernel != null) {
            failed.add(ring.tickets[slot], WHOLE, fault(kernel, claimed.getValue()));
          } else {
            Objects.requireNonNull(ring.graphs[slot])
                .read(ring.tickets[slot], claimed.getValue(), failed);
          }
        } finally { // Cleared last, so that a driver error cannot lose the fault.
          driver.write(ring.address(slot), CLEAR.length, 1, (piece, at) -> piece.put(0, CLEAR));
        }
      }
    }
  }

  private Map<Integer, ByteBuffer> claimed(Ring ring, long last) {
    int low = 0;
    int high = ring.tickets.length;
    while (low < high && !isDue(ring, low, last)) {
      low++;
    }
    while (low < high && !isDue(ring, high - 1, last)) {
      high--;
    }
    if (low == high) {
      return Map.of();
    }
    Map<Integer, ByteBuffer> blocks = new TreeMap<>();
    int first = low;
    driver.read(
        ring.address(low),
        (long) (high - low) * StatusLayout.SIZE,
        StatusLayout.SIZE,
        (piece, at) -> {
          for (int start = 0; start < piece.limit(); start += StatusLayout.SIZE) {
            int slot = first + (int) ((at + start) / StatusLayout.SIZE);
            if (isDue(ring, slot, last)
                && piece.getInt(start + StatusLayout.TAG) == tag(ring.tickets[slot])) {
              ByteBuffer block = ByteBuffer.allocate(StatusLayout.SIZE);
              block.order(ByteOrder.LITTLE_ENDIAN).put(0, piece, start, StatusLayout.SIZE);
              blocks.put(slot, block);
            }
          }
        });
    return blocks;
  }

  private static boolean isDue(Ring ring, int slot, long last) {
    return ring.tickets[slot] != 0 && ring.tickets[slot] <= last;
  }

  /** Frees the block of a ticket that retires, if it has one. */
  void release(long ticket) {
    for (Ring ring = newest; ring != null; ring = ring.older) {
      if (ring.tickets[ring.slot(ticket)] == ticket) {
        ring.tickets[ring.slot(ticket)] = 0;
        ring.kernels[ring.slot(ticket)] = null;
        ring.graphs[ring.slot(ticket)] = null;
        return;
      }
    }
  }

  /** For the stream's next queue, whose tickets start again. */
  void restart() {
    lastTicket = 0;
    lastOfOlder = 0;
  }

  static KernelException fault(Reporter kernel, ByteBuffer block) {
    return kernel.fault(
        block.getInt(StatusLayout.FAULT_NUMBER),
        position(block, StatusLayout.BLOCK),
        position(block, StatusLayout.THREAD),
        number -> block.getLong(StatusLayout.VALUES + Long.BYTES * number));
  }

  private static Dim3 position(ByteBuffer block, int at) {
    return new Dim3(block.getInt(at), block.getInt(at + 4), block.getInt(at + 8));
  }
}
