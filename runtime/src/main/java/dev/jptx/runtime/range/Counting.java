package dev.jptx.runtime.range;

import dev.jptx.DeviceArray;
import dev.jptx.Gpu;
import dev.jptx.LongArray;
import dev.jptx.runtime.range.chain.Chain;
import dev.jptx.runtime.range.gpu.Workspace;
import java.util.function.LongConsumer;

/**
 * A range's {@code count} and {@code countInto}. Only a filter makes the chain run.
 *
 * @param ones sums a 1 for each element
 */
public record Counting(Reducing<Long, LongConsumer> ones) {
  public void kernel(Workspace space) {
    Chain<?> chain = ones.chain();
    if (chain.isFiltered()) {
      ones.kernel(space);
    } else if (Gpu.threadIdxX() == 0) {
      ((LongArray) space.output()).set(0, chain.source().size());
    }
  }

  public long value(RangeTarget target) {
    if (ones.chain().isFiltered()) {
      return ones.value(target);
    }
    target.backend.run(target.queue::requireOpen);
    return ones.chain().source().size();
  }

  /** Queues the operation. Its result goes to the first element of {@code output}. */
  public void into(RangeTarget target, DeviceArray<?> output) {
    if (ones.chain().isFiltered()) {
      ones.into(target, output);
      return;
    }
    DeviceArray<?> first = Reducing.firstElement(output);
    RangeLaunch launch = ones.begin(target);
    if (target.isCpu()) {
      long count = ones.chain().source().size();
      launch.runOnCpuWithWorkspace(
          loop -> loop.once(() -> ((LongArray) first).set(0, count)), first, false);
      return;
    }
    try (DeviceArray<?> unused = target.uninitializedLongs(0)) {
      launch.launch(1, first, unused, unused, 0, 0);
    }
  }
}
