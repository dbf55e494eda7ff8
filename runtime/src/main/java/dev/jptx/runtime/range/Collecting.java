package dev.jptx.runtime.range;

import dev.jptx.DeviceArray;
import dev.jptx.runtime.device.Require;
import dev.jptx.runtime.element.Element;
import dev.jptx.runtime.jvm.JvmLoop;
import dev.jptx.runtime.range.chain.Chain;
import dev.jptx.runtime.range.chain.ValueType;
import dev.jptx.runtime.range.cpu.CpuCollection;
import java.util.function.Consumer;

/** A terminal operation that stores a sequence: {@code toArray} and {@code into}. */
public abstract sealed class Collecting<T, S> permits Storing, Scanning {
  final Chain<S> chain;
  final ValueType<T, S> type;

  Collecting(Chain<S> chain, ValueType<T, S> type) {
    this.chain = chain;
    this.type = type;
  }

  abstract RangeLaunch begin(RangeTarget target);

  /** Stores the elements if there is room for them, and gives their number. */
  abstract long launch(RangeLaunch launch, DeviceArray<?> output);

  /** The work of one run on the CPU. */
  abstract CpuCollection<T, S> collect(ValueType<T, S> resolved, JvmLoop loop);

  /** Does the work in place of the kernel that writes {@code output}. */
  void runOnCpu(RangeLaunch launch, Object output, Consumer<JvmLoop> work) {
    launch.runOnCpuWithWorkspace(
        work, output, chain.isFiltered() || !(output instanceof DeviceArray));
  }

  /** Gives a Java array of the type's elements. */
  public final Object toArray(RangeTarget target) {
    if (!chain.isFiltered()) {
      javaLength(chain.source().size());
    }
    RangeLaunch launch = begin(target);
    return target.isCpu() ? toArrayOnCpu(launch) : toArrayOnGpu(launch);
  }

  Object toArrayOnGpu(RangeLaunch launch) {
    try (DeviceArray<?> output =
        launch.uninitialized(launch.resolve(type), chain.source().size())) {
      return output.slice(0, javaLength(launch(launch, output))).toArray();
    }
  }

  private Object toArrayOnCpu(RangeLaunch launch) {
    ValueType<T, S> resolved = launch.resolve(type);
    if (!chain.isFiltered()) {
      Object all = resolved.newArray((int) chain.source().size());
      intoOnCpu(launch, all);
      return all;
    }
    Object[] result = {resolved.newArray(0)};
    long[] count = {0};
    runOnCpu(
        launch,
        result[0],
        loop -> {
          CpuCollection<T, S> elements = collect(resolved, loop);
          result[0] = elements.toArray();
          count[0] = elements.count();
        });
    javaLength(count[0]);
    return result[0];
  }

  static int javaLength(long count) {
    if (count > Element.LONGEST_ARRAY) {
      throw new IllegalArgumentException(
          "the range has %s elements or more, which is too many for a Java array; store them with into"
              .formatted(count));
    }
    return (int) count;
  }

  /** Gives the number of elements. It waits only if a filter makes that unknown. */
  public final long into(RangeTarget target, DeviceArray<?> output) {
    Require.present(output, "target");
    DeviceArray<?> part = output;
    if (!chain.isFiltered()) {
      part = output.slice(0, fitting(chain.source().size(), output));
    }
    RangeLaunch launch = begin(target);
    return fitting(target.isCpu() ? intoOnCpu(launch, part) : launch(launch, part), output);
  }

  private long intoOnCpu(RangeLaunch launch, Object output) {
    long[] count = {0};
    runOnCpu(launch, output, loop -> count[0] = collect(launch.resolve(type), loop).into(output));
    return chain.isFiltered() ? count[0] : chain.source().size();
  }

  private static long fitting(long count, DeviceArray<?> output) {
    if (count > output.length()) {
      throw new IllegalArgumentException(
          "the range has %s elements, but its target, %s, is shorter".formatted(count, output));
    }
    return count;
  }
}
