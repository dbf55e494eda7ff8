package dev.jptx.runtime.range;

import dev.jptx.DeviceArray;
import dev.jptx.runtime.collective.Positions;
import dev.jptx.runtime.collective.SinglePassScan;
import dev.jptx.runtime.collective.Tiles;
import dev.jptx.runtime.jvm.JvmLoop;
import dev.jptx.runtime.range.chain.Chain;
import dev.jptx.runtime.range.chain.Tallied;
import dev.jptx.runtime.range.chain.Tallies;
import dev.jptx.runtime.range.chain.ValueType;
import dev.jptx.runtime.range.cpu.CpuCollection;
import dev.jptx.runtime.range.cpu.CpuScan;
import dev.jptx.runtime.range.gpu.ChainPositions;
import dev.jptx.runtime.range.gpu.Workspace;

/** Stores the inclusive scan of a chain. After a filter, the scan also counts out their places. */
public final class Scanning<T, S> extends Collecting<T, S> {
  private final T identity;
  private final Object operator;

  Scanning(Chain<S> chain, ValueType<T, S> type, T identity, Object operator) {
    super(chain, type);
    this.identity = identity;
    this.operator = operator;
  }

  private Tallies<T> tallies(ValueType<T, S> resolved) {
    int tallyWords = chain.isFiltered() ? chain.source().countWords() : 0;
    return Tallies.withNeutral(resolved, tallyWords, identity, operator);
  }

  public void kernel(Workspace space) {
    Tallies<T> tallies = tallies(type);
    Positions<Tallied<T>> positions = new ChainPositions<>(chain, type, tallies);
    long size = chain.source().size();
    DeviceArray<?> output = space.output();
    new SinglePassScan<>(tallies)
        .run(
            space.exchange(),
            tallies.identity(),
            positions,
            space.isShort(),
            (position, before, element) -> {
              T through = tallies.combine(before, element).value();
              if (!chain.isFiltered()) {
                type.store(output, position, through);
                return;
              }
              if (element.tally() != 0 && before.tally() < output.length()) {
                type.store(output, before.tally(), through);
              }
              if (position == size - 1) {
                space.header().set(Workspace.TALLY, before.tally() + element.tally());
              }
            });
  }

  @Override
  RangeLaunch begin(RangeTarget target) {
    return new RangeLaunch(target, chain, "scan", identity);
  }

  @Override
  long launch(RangeLaunch launch, DeviceArray<?> output) {
    SinglePassScan<Tallied<T>> scan = new SinglePassScan<>(tallies(launch.resolve(type)));
    long size = chain.source().size();
    long most = (long) Integer.MAX_VALUE * scan.tileLength();
    if (size > most) {
      throw new IllegalArgumentException(
          "the range has %s indices, but a scan on a GPU takes at most %s".formatted(size, most));
    }
    int tiles = Tiles.covering(size, scan.tileLength());
    long[] header = new long[Workspace.HEADER_LENGTH];
    try (DeviceArray<?> statuses = launch.target.zeroedLongs(scan.statusesLength(tiles))) {
      // Only a filtered scan has a count to report, and only a Java array makes a launch wait.
      launch.launch(
          tiles, output, chain.isFiltered() ? header : statuses.slice(0, 0), statuses, 0, 0);
    }
    return chain.isFiltered() ? header[Workspace.TALLY] : size;
  }

  @Override
  CpuCollection<T, S> collect(ValueType<T, S> resolved, JvmLoop loop) {
    SinglePassScan<?> kernel = new SinglePassScan<>(tallies(resolved));
    return new CpuCollection<>(
        chain, resolved, new CpuScan<>(chain, resolved, identity, operator, kernel), loop);
  }
}
