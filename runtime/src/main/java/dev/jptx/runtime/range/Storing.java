package dev.jptx.runtime.range;

import dev.jptx.DeviceArray;
import dev.jptx.runtime.jvm.JvmLoop;
import dev.jptx.runtime.range.chain.Chain;
import dev.jptx.runtime.range.chain.IndexSpace;
import dev.jptx.runtime.range.chain.ValueType;
import dev.jptx.runtime.range.cpu.CpuCollection;
import dev.jptx.runtime.range.gpu.StreamCompaction;
import dev.jptx.runtime.range.gpu.Workspace;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Stores a chain's elements: each from its own thread or, after a filter, by compaction. */
public final class Storing<T, S> extends Collecting<T, S> {
  private final long window;

  /**
   * Makes the operation.
   *
   * @param window the positions of one launch of a compaction, which bounds what {@code toArray}
   *     allocates; a power of two from 2^13 to 2^31
   */
  public Storing(Chain<S> chain, ValueType<T, S> type, long window) {
    super(chain, type);
    this.window = window;
  }

  /** The kernel of a chain without filters. */
  public void kernel(DeviceArray<?> output) {
    chain
        .open(type.sink(element -> type.store(output, chain.source().ownPosition(), element)))
        .pushOwn();
  }

  public void kernel(Workspace space) {
    new StreamCompaction<>(chain, type).run(space);
  }

  @Override
  RangeLaunch begin(RangeTarget target) {
    return new RangeLaunch(target, chain, "store", null);
  }

  @Override
  long launch(RangeLaunch launch, DeviceArray<?> output) {
    long size = chain.source().size();
    if (!chain.isFiltered()) {
      for (IndexSpace.Part part : chain.source().parts()) {
        launch.begin(part.bounds(), part.grid()).put(rest(output, part.start())).launch();
      }
      return size;
    }
    long count = 0;
    for (long start = 0; start < Math.max(1, size); start += window) {
      count += compact(launch, start, rest(output, Math.min(count, output.length())));
    }
    return count;
  }

  private static DeviceArray<?> rest(DeviceArray<?> array, long start) {
    return array.slice(start, array.length() - start);
  }

  private long compact(RangeLaunch launch, long start, DeviceArray<?> output) {
    int mostRows = new StreamCompaction<>(chain, launch.resolve(type)).mostRows();
    WarpShares shares =
        launch.sharesOfRuns(type, Math.min(window, chain.source().size() - start), mostRows);
    int tiles = (int) shares.blocks();
    long firstTile = start / shares.rows() / Workspace.THREADS;
    long[] header = new long[Workspace.HEADER_LENGTH];
    try (DeviceArray<?> statuses =
        launch.target.zeroedLongs(StreamCompaction.exchangeLength(tiles))) {
      launch.launch(tiles, output, header, statuses, shares.rows(), firstTile);
    }
    return header[Workspace.TALLY];
  }

  @Override
  Object toArrayOnGpu(RangeLaunch launch) {
    long size = chain.source().size();
    if (!chain.isFiltered() || size <= window) {
      return super.toArrayOnGpu(launch);
    }
    ValueType<T, S> resolved = launch.resolve(type);
    List<Object> parts = new ArrayList<>();
    int count = 0;
    try (DeviceArray<?> output = launch.uninitialized(resolved, window)) {
      for (long start = 0; start < size; start += window) {
        long found = compact(launch, start, output);
        count = javaLength(count + found);
        parts.add(output.slice(0, found).toArray());
      }
    }
    Object all = resolved.newArray(count);
    int at = 0;
    for (Object part : parts) {
      System.arraycopy(part, 0, all, at, Array.getLength(part));
      at += Array.getLength(part);
    }
    return all;
  }

  @Override
  CpuCollection<T, S> collect(ValueType<T, S> resolved, JvmLoop loop) {
    return new CpuCollection<>(chain, resolved, null, loop);
  }

  @Override
  void runOnCpu(RangeLaunch launch, Object output, Consumer<JvmLoop> work) {
    if (chain.isFiltered()) {
      super.runOnCpu(launch, output, work);
    } else {
      launch.runOnCpu(work, new Object[] {output});
    }
  }
}
