package dev.jptx.runtime.compiled;

import dev.jptx.DeviceException;
import dev.jptx.KernelException;
import dev.jptx.format.Keys;
import dev.jptx.format.OutputLayout;
import dev.jptx.runtime.device.WorkQueue;
import dev.jptx.runtime.driver.Driver;
import dev.jptx.runtime.metadata.Recipe;
import dev.jptx.runtime.report.Reporter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/** Where threads leave what they print, as {@code docs/formats.md} specifies. */
final class OutputBuffer {
  private static final String SIZE_PROPERTY = "jptx.output.mib";
  private static final int DEFAULT_MIB = 32;
  private static final int MOST_MIB = 8192;

  /** How many times more than so far the launches between two drains can print. */
  private static final int HEADROOM = 8;

  final long address;
  private final Driver driver;
  private final long room;

  /** The launches since the last drain, in order. */
  private final List<Reporter> kernels = new ArrayList<>();

  private long[] tickets = new long[WorkQueue.DEPTH];
  private int[] tags = new int[WorkQueue.DEPTH];
  private int mostLaunches = 1;

  /** How many words are printed but not yet cleared. */
  private int stale;

  OutputBuffer(DriverBackend device) {
    String mib = System.getProperty(SIZE_PROPERTY, Integer.toString(DEFAULT_MIB));
    if (!mib.matches("[1-9][0-9]{0,3}") || Integer.parseInt(mib) > MOST_MIB) {
      throw new IllegalArgumentException(
          "-D%s=%s is no size; give from 1 to %s".formatted(SIZE_PROPERTY, mib, MOST_MIB));
    }
    driver = device.driver;
    room = Long.parseLong(mib) << 20;
    address = device.obtain(bytes(), true);
    try {
      fill(OutputLayout.CAPACITY, 1, room);
    } catch (RuntimeException e) {
      free(device);
      throw e;
    }
  }

  private long bytes() {
    return OutputLayout.RECORDS + room;
  }

  void free(DriverBackend device) {
    device.free(address, bytes(), true);
  }

  /** Whether it should be drained before more launches, to judge by what earlier ones printed. */
  boolean mayOverflow(int launches) {
    return !kernels.isEmpty() && kernels.size() + launches > mostLaunches;
  }

  /** Comes before each launch, and empties a drained buffer. */
  void add(long ticket, int tag, Reporter kernel) {
    if (stale > 0) {
      fill(OutputLayout.RECORDS, stale, 0); // A zero tag ends a full buffer.
      fill(OutputLayout.REQUESTED, 1, 0);
      stale = 0;
    }
    if (kernels.size() == tickets.length) { // One graph can have more launches than a queue.
      tickets = Arrays.copyOf(tickets, 2 * kernels.size());
      tags = Arrays.copyOf(tags, 2 * kernels.size());
    }
    tickets[kernels.size()] = ticket;
    tags[kernels.size()] = tag;
    kernels.add(kernel);
  }

  /** For a GPU that has crashed, and can no longer be read. */
  void abandon() {
    kernels.clear();
  }

  /** Prints the records. No kernel may be running. */
  void drain(BiConsumer<Long, KernelException> failed) {
    long wanted = Long.divideUnsigned(read(OutputLayout.REQUESTED, 1)[0], Long.BYTES);
    long[] words = read(OutputLayout.RECORDS, (int) Math.min(wanted, room / Long.BYTES));
    stale = words.length;
    long fitting = room / Long.BYTES * kernels.size() / HEADROOM / Math.max(1, wanted);
    long trusted = Math.min(WorkQueue.DEPTH, Math.max(mostLaunches, 2L * kernels.size()));
    mostLaunches = (int) Math.max(1, Math.min(fitting, trusted));
    try {
      print(words, wanted, failed);
    } finally {
      kernels.clear();
    }
  }

  private void print(long[] words, long wanted, BiConsumer<Long, KernelException> failed) {
    int at = 0;
    int launch = 0;
    while (at < words.length && words[at] != 0) {
      launch = launchOf((int) words[at], launch);
      Reporter kernel = kernels.get(launch);
      Recipe recipe = kernel.recipe(Keys.PRINTS, (int) (words[at] >>> Integer.SIZE));
      int values = at + 1;
      KernelException failure = kernel.print(recipe, number -> words[values + number]);
      if (failure != null) {
        failed.accept(tickets[launch], failure);
      }
      at = values + recipe.values();
    }
    if (at < wanted) {
      failed.accept(tickets[launch], overflow(kernels.get(launch), at, wanted));
    }
  }

  private int launchOf(int tag, int first) {
    for (int launch = first; launch < kernels.size(); launch++) {
      if (tags[launch] == tag) {
        return launch;
      }
    }
    throw new DeviceException(
        "a printed record names no kernel: one has written outside its arrays, or its files are"
            + " damaged");
  }

  private static KernelException overflow(Reporter kernel, long keptWords, long wantedWords) {
    long wanted = wantedWords * Long.BYTES;
    return kernel.failure(
        ("the output buffer was full, so %s of %s bytes of prints are missing; run with -D%s=%s,"
                + " or print from fewer threads")
            .formatted(
                wanted - keptWords * Long.BYTES,
                wanted,
                SIZE_PROPERTY,
                Math.min(MOST_MIB, (wanted >> 20) + 1)),
        null);
  }

  private long[] read(int offset, int count) {
    long[] words = new long[count];
    if (count > 0) {
      driver.read(
          address + offset,
          (long) count * Long.BYTES,
          Long.BYTES,
          (piece, at) ->
              piece.asLongBuffer().get(words, (int) (at / Long.BYTES), piece.limit() / Long.BYTES));
    }
    return words;
  }

  private void fill(int offset, int count, long word) {
    driver.write(
        address + offset,
        (long) count * Long.BYTES,
        Long.BYTES,
        (piece, at) -> {
          for (int i = 0; i < piece.limit(); i += Long.BYTES) {
            piece.putLong(i, word);
          }
        });
  }
}
