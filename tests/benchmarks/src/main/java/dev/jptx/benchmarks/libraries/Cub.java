package dev.jptx.benchmarks.libraries;

import dev.jptx.Device;
import dev.jptx.DeviceArray;
import dev.jptx.GpuInfo;
import dev.jptx.Grid;
import dev.jptx.IntArray;
import dev.jptx.LongArray;
import dev.jptx.PtxKernel;
import dev.jptx.PtxModule;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * CUB's sum, scan, filter and sort: the kernels of {@code cub.cu}, launched as CUB 3.0's host code
 * launches them on an sm_90. Each method allocates its temporaries once, and gives what queues the
 * work.
 */
final class Cub implements AutoCloseable {
  private static final int DIGITS = 256;

  /** An empty C++ object, as an argument. */
  private static final byte[] FUNCTOR = new byte[1];

  /** An H100's, for the simulator. */
  private static final int MULTIPROCESSORS = 132;

  private record Tuning(int threads, int items) {
    int tiles(long n) {
      return (int) ((n - 1) / tileLength() + 1);
    }

    int tileLength() {
      return threads * items;
    }

    Grid grid(int blocks) {
      return Grid.blocks(blocks).blockSize(threads);
    }
  }

  private final Device device;
  private final String ptx;
  private final PtxModule module;
  private final int multiprocessors;
  private final int[] tunings;
  private final List<DeviceArray<?>> temporaries = new ArrayList<>();

  Cub(Device device, String ptx) {
    this.device = device;
    this.ptx = ptx;
    module = device.loadPtx(ptx);
    multiprocessors = device.gpu().map(GpuInfo::multiprocessors).orElse(MULTIPROCESSORS);
    try (IntArray out = device.ints(14)) {
      module.kernel("tunings").launch(Grid.blocks(1).blockSize(1), out);
      tunings = out.toArray();
    }
  }

  /** {@code DeviceReduce::Sum}, of more than one tile. */
  Runnable sum(IntArray values, IntArray total) {
    return reduce("identity", values, total);
  }

  /** The chain of {@code cub.cu}, as {@code thrust::transform_reduce} runs it. */
  Runnable fusedChain(IntArray values, IntArray total) {
    return reduce("Fused", values, total);
  }

  /**
   * The same chain in four calls, on {@linkplain #wholeFilterTiles whole tiles}.
   *
   * @param passing how many values pass its filter
   */
  Runnable chainWithTemporaries(IntArray values, int passing, IntArray total) {
    IntArray mapped = own(device.ints(values.length()));
    IntArray kept = own(device.ints(values.length()));
    Runnable before = map("mapBefore", values, mapped, (int) values.length());
    Runnable filter = keepPositive(mapped, kept, total);
    Runnable after = map("mapAfter", kept, mapped, passing);
    Runnable sum = sum(mapped.slice(0, passing), total);
    int[] count = new int[1];
    return () -> {
      before.run();
      filter.run();
      total.copyTo(count); // thrust::copy_if waits for it.
      after.run();
      sum.run();
    };
  }

  private Runnable map(String name, IntArray in, IntArray out, int n) {
    PtxKernel kernel = module.kernel(name);
    int vectors = (n + 3) / 4;
    return () -> kernel.launch(Grid.covering(vectors), in, out, vectors);
  }

  private Runnable reduce(String transform, IntArray values, IntArray total) {
    Tuning tuning = tuning(0);
    int n = (int) values.length();
    int tiles = tuning.tiles(n);
    // Eight blocks fit a multiprocessor, and CUB asks for five times what fits.
    int blocks = Math.min(tiles, multiprocessors * 8 * 5);
    int share = tiles / blocks * tuning.tileLength();
    int bigShares = tiles % blocks;
    byte[] evenShare =
        struct(40)
            .putInt(tiles)
            .putInt(bigShares)
            .putInt(share + tuning.tileLength())
            .putInt(share)
            .putInt(bigShares * tuning.tileLength())
            .putInt(n)
            .putInt(blocks)
            .putInt(n)
            .putInt(n)
            .array();
    IntArray partial = own(device.ints(blocks));
    PtxKernel first = kernel("DeviceReduceKernel\\w*" + transform);
    PtxKernel second = kernel("DeviceReduceSingleTileKernel\\w*Policy1000EPiS\\w{1,2}_i");
    return () -> {
      first.launch(tuning.grid(blocks), values, partial, n, evenShare, FUNCTOR, FUNCTOR);
      second.launch(tuning.grid(1), partial, total, blocks, FUNCTOR, 0, FUNCTOR);
    };
  }

  /** {@code DeviceScan::ExclusiveSum}, in place. */
  Runnable exclusiveSum(IntArray values) {
    Tuning tuning = tuning(1);
    int n = (int) values.length();
    int tiles = tuning.tiles(n);
    byte[] state = struct(8).putLong(own(device.longs(tiles + 32L)).address()).array();
    byte[] fromZero = new byte[16];
    PtxKernel init = kernel("DeviceScanInitKernel");
    PtxKernel scan = kernel("DeviceScanKernel");
    return () -> {
      init.launch(Grid.covering(tiles).blockSize(128), state, tiles);
      scan.launch(tuning.grid(tiles), values, values, state, 0, FUNCTOR, fromZero, n);
    };
  }

  /**
   * The simulator refuses the unset registers that a filter's last tile stores unless it is full.
   */
  int wholeFilterTiles(int n) {
    return n - n % tuning(6).tileLength();
  }

  /** {@code DeviceSelect::If}, for the values above 0. */
  Runnable keepPositive(IntArray values, IntArray kept, IntArray count) {
    Tuning tuning = tuning(6);
    int n = (int) values.length();
    int tiles = tuning.tiles(n);
    byte[] state = struct(8).putLong(own(device.longs(tiles + 32L)).address()).array();
    long counts = own(device.longs(2)).address();
    // The values are one partition, which is both the first and the last.
    byte[] partition =
        struct(40)
            .putLong(0x0101)
            .putLong(n)
            .putLong(0)
            .putLong(counts)
            .putLong(counts + 8)
            .array();
    PtxKernel init = kernel("DeviceCompactInitKernel");
    PtxKernel sweep = kernel("DeviceSelectSweepKernel");
    return () -> {
      init.launch(Grid.covering(tiles).blockSize(128), state, tiles, count);
      sweep.launch(
          tuning.grid(tiles),
          values,
          0L,
          kept,
          count,
          state,
          FUNCTOR,
          FUNCTOR,
          n,
          tiles,
          partition,
          new byte[8]);
    };
  }

  /** {@code DeviceRadixSort::SortKeys} with all bits, of more than one tile and fewer than 2^28. */
  Runnable sort(DeviceArray<?> keys) {
    boolean wide = keys instanceof LongArray;
    int passes = wide ? Long.BYTES : Integer.BYTES;
    String type = "\\w*?policy_hubI" + (wide ? "x" : "i");
    Tuning counting = tuning(wide ? 4 : 2);
    Tuning moving = tuning(wide ? 5 : 3);
    int n = (int) keys.length();
    int tiles = moving.tiles(n);
    // What fits a multiprocessor, with 72 and 40 registers. Further blocks would be idle.
    Grid countingGrid =
        counting.grid(Math.min(counting.tiles(n), multiprocessors * (wide ? 7 : 12)));
    DeviceArray<?> spare = own(wide ? device.longs(n) : device.ints(n));
    IntArray bins = own(device.ints((long) passes * DIGITS));
    IntArray tickets = own(device.ints(passes));
    IntArray statuses = own(device.ints((long) tiles * DIGITS));
    PtxKernel histogram = kernel("DeviceRadixSortHistogramKernel" + type);
    PtxKernel offsets = kernel("DeviceRadixSortExclusiveSumKernel" + type);
    PtxKernel onesweep = kernel("DeviceRadixSortOnesweepKernel" + type);
    return () -> {
      clear(tickets);
      clear(bins);
      histogram.launch(countingGrid, bins, keys, n, 0, passes * Byte.SIZE, FUNCTOR);
      offsets.launch(Grid.blocks(passes).blockSize(DIGITS), bins);
      for (int pass = 0; pass < passes; pass++) {
        clear(statuses);
        onesweep.launch(
            moving.grid(tiles),
            statuses,
            tickets.slice(pass, 1),
            0L,
            bins.slice((long) pass * DIGITS, DIGITS),
            pass % 2 == 0 ? spare : keys,
            pass % 2 == 0 ? keys : spare,
            0L,
            0L,
            n,
            pass * Byte.SIZE,
            Byte.SIZE,
            FUNCTOR);
      }
    };
  }

  private void clear(IntArray array) {
    if (device.gpu().isPresent()) {
      CudaCopies.queueClearing(device, array);
    } else {
      array.copyFrom(new int[(int) array.length()]);
    }
  }

  private Tuning tuning(int number) {
    return new Tuning(tunings[2 * number], tunings[2 * number + 1]);
  }

  /** The entry whose mangled name has this in it. */
  private PtxKernel kernel(String regex) {
    return module.kernel(
        Pattern.compile("\\.entry (\\w*?" + regex + "\\w*)")
            .matcher(ptx)
            .results()
            .findFirst()
            .orElseThrow(() -> new IllegalStateException("this CUB has no kernel " + regex))
            .group(1));
  }

  private static ByteBuffer struct(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private <A extends DeviceArray<?>> A own(A array) {
    temporaries.add(array);
    return array;
  }

  @Override
  public void close() {
    temporaries.forEach(DeviceArray::close);
    module.close();
  }
}
