package dev.jptx.runtime.range;

import dev.jptx.DeviceArray;
import dev.jptx.runtime.device.Require;
import dev.jptx.runtime.range.chain.Chain;
import dev.jptx.runtime.range.chain.IntValues;
import dev.jptx.runtime.range.chain.Tallied;
import dev.jptx.runtime.range.chain.Tallies;
import dev.jptx.runtime.range.chain.ValueType;
import dev.jptx.runtime.range.cpu.CpuReduction;
import dev.jptx.runtime.range.gpu.ChainPositions;
import dev.jptx.runtime.range.gpu.TreeReduction;
import dev.jptx.runtime.range.gpu.Workspace;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A range's {@code sum}, {@code reduce} and their kin.
 *
 * @param tallyWords 0 if the number of elements is not wanted
 * @param neutral null if the operator is the user's
 * @param initial what comes before the first element, if anything does
 */
public record Reducing<T, S>(
    String name,
    Chain<S> chain,
    ValueType<T, S> type,
    Object operator,
    int tallyWords,
    @Nullable Neutral<T> neutral,
    @Nullable T initial) {

  /**
   * What may stand for a missing element.
   *
   * @param anyOrder whether every order of the operands gives the same result
   */
  record Neutral<T>(T value, boolean anyOrder) {}

  /** An operator that gives one of its operands, so that every grouping has the same result. */
  interface Selection<T> extends BinaryOperator<T> {}

  private boolean anyOrder() {
    return neutral != null && neutral.anyOrder;
  }

  public void kernel(Workspace space) {
    Tallies<T> tallies =
        neutral == null
            ? Tallies.ofPresent(type, tallyWords, operator)
            : Tallies.withNeutral(type, tallyWords, neutral.value, operator);
    TreeReduction<Tallied<T>> tree = new TreeReduction<>(tallies, anyOrder());
    ChainPositions<T, S> positions = new ChainPositions<>(chain, type, tallies);
    if (isIntSum()) {
      tree.sumInts(positions, type, space, sum -> (Integer) sum.value());
      return;
    }
    tree.run(
        positions,
        type,
        space,
        total -> {
          if (tallyWords > 0) {
            space.header().set(Workspace.TALLY, total.tally());
          }
          type.store(space.output(), 0, result(total));
        });
  }

  /** Every other reduction of ints needs their number. */
  private boolean isIntSum() {
    return type instanceof IntValues && tallyWords == 0;
  }

  private T result(Tallied<T> total) {
    if (initial == null) {
      return total.value();
    }
    return tallyWords > 0 && total.tally() == 0
        ? initial
        : type.apply(operator, initial, total.value());
  }

  /** The result of an operation that always has one. */
  public T value(RangeTarget target) {
    return run(target).value();
  }

  /** Null if there is no element. */
  public @Nullable T valueOrNull(RangeTarget target) {
    Tallied<T> result = run(target);
    return result.tally() == 0 ? null : result.value();
  }

  /** The sum over the count. */
  public OptionalDouble mean(RangeTarget target) {
    Tallied<T> sum = run(target);
    return sum.tally() == 0
        ? OptionalDouble.empty()
        : OptionalDouble.of(((Number) sum.value()).doubleValue() / (double) sum.tally());
  }

  private Tallied<T> run(RangeTarget target) {
    RangeLaunch launch = begin(target);
    ValueType<T, S> resolved = launch.resolve(type);
    if (target.isCpu()) {
      AtomicReference<Tallied<T>> result = new AtomicReference<>();
      runOnCpu(
          launch,
          resolved.newArray(0),
          total -> result.set(new Tallied<>(total.tally(), result(total))));
      return Objects.requireNonNull(result.get());
    }
    long[] header = new long[Workspace.HEADER_LENGTH];
    return launch.result(resolved, initial != null, header, array -> launch(launch, array, header));
  }

  /** Queues the operation. Its result goes to the first element of {@code output}. */
  public void into(RangeTarget target, DeviceArray<?> output) {
    DeviceArray<?> first = firstElement(output);
    RangeLaunch launch = begin(target);
    if (target.isCpu()) {
      runOnCpu(launch, first, total -> type.store(first, 0, result(total)));
      return;
    }
    try (DeviceArray<?> header = target.zeroedLongs(Workspace.HEADER_LENGTH)) {
      launch(launch, first, header);
    }
  }

  static DeviceArray<?> firstElement(DeviceArray<?> output) {
    if (Require.present(output, "result").length() == 0) {
      throw new IllegalArgumentException("result is empty, but needs one element");
    }
    return output.slice(0, 1);
  }

  RangeLaunch begin(RangeTarget target) {
    return new RangeLaunch(target, chain, name, neutral == null ? initial : null);
  }

  private void launch(RangeLaunch launch, Object output, Object header) {
    WarpShares shares = launch.sharesOfRuns(type, chain.source().size(), WarpShares.MOST_ROWS);
    int blocks = Math.toIntExact(shares.blocks());
    long words = tallyWords + (long) launch.resolve(type).words();
    try (DeviceArray<?> exchange = launch.target.uninitializedLongs(words * blocks)) {
      launch.launch(blocks, output, header, exchange, shares.rows(), 0);
    }
  }

  private void runOnCpu(RangeLaunch launch, Object output, Consumer<Tallied<T>> receiver) {
    ValueType<T, S> resolved = launch.resolve(type);
    boolean exact = resolved.isExact() || operator instanceof Selection;
    boolean mustCount = exact && tallyWords > 0 && chain.isFiltered();
    T start = neutral == null || mustCount ? null : neutral.value;
    launch.runOnCpuWithWorkspace(
        loop -> new CpuReduction<>(chain, resolved, operator, exact, start, loop).run(receiver),
        output,
        !(output instanceof DeviceArray));
  }
}
