package dev.jptx.benchmarks.suites;

import static dev.jptx.benchmarks.measure.CountedWork.eachTrip;
import static dev.jptx.examples.inference.QuantizedProducts.ROWS_IN_BLOCK;

import dev.jptx.ByteArray;
import dev.jptx.Device;
import dev.jptx.Grid;
import dev.jptx.Half;
import dev.jptx.benchmarks.measure.CountedWork.Unit;
import dev.jptx.benchmarks.measure.Size;
import dev.jptx.benchmarks.measure.Target;
import dev.jptx.benchmarks.measure.Turns;
import dev.jptx.benchmarks.suites.Program.Sizes;
import dev.jptx.benchmarks.suites.Suite.Limits;
import dev.jptx.examples.inference.Quantization;
import dev.jptx.examples.inference.QuantizedProducts;
import dev.jptx.examples.inference.QuantizedProductsLauncher;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** The example's quantized matrices times a vector. A matrix has 64n rows of n blocks. */
final class QuantizedPrograms {
  private static final int ROWS_FOR_A_BLOCK = 64;
  private static final double LEAST_SHARE_OF_A_COPY = 0.9;

  static final Suite SUITE =
      new Suite(
          "quantized",
          QuantizedProducts.class,
          QuantizedProductsLauncher::new,
          List.of(program(Quantization.Q8_0, "timesQ8"), program(Quantization.Q4_0, "timesQ4")),
          new Limits(1.05, 1.05, 1.1, 1, 1, 1.1, 1.1));

  private QuantizedPrograms() {}

  private static Program program(Quantization format, String kernel) {
    return new Program(
        format.name(),
        new Sizes(6, 128, 512, 1),
        1e-4,
        /* isExact= */ true,
        Map.of(kernel, eachTrip(Unit.one("IDP"))),
        (plan, blocks) -> {
          int rows = ROWS_FOR_A_BLOCK * blocks;
          plan.launch(
              kernel,
              Grid.blocks(rows / ROWS_IN_BLOCK).blockSize(32, ROWS_IN_BLOCK),
              rows,
              blocks,
              plan.in.bytes(randomBlocks(rows * blocks, format.blockBytes(), 1)),
              plan.in.bytes(randomBlocks(blocks, (int) QuantizedProducts.vectorBytes(32), 2)),
              plan.output(plan.in.floats(rows)));
        });
  }

  /** Each starts with so many float16 values, and its other bytes are any. */
  private static byte[] randomBlocks(int count, int size, int scales) {
    SplittableRandom random = new SplittableRandom(size);
    ByteBuffer blocks = ByteBuffer.allocate(count * size).order(ByteOrder.LITTLE_ENDIAN);
    random.nextBytes(blocks.array());
    for (int i = 0; i < count * scales; i++) {
      blocks.putShort(i / scales * size + i % scales * 2, Half.fromFloat(random.nextFloat()));
    }
    return blocks.array();
  }

  /** The rate at which each product reads its matrix, over that at which a copy moves bytes. */
  static List<Target> besideCopies(Device device, Size size) {
    return SUITE.programs().stream().map(program -> besideCopy(program, device, size)).toList();
  }

  private static Target besideCopy(Program program, Device device, Size size) {
    try (Plan plan = new Plan(program, program.sizes().at(size, false), device);
        ByteArray both = device.bytes(plan.in.totalBytes())) {
      long half = both.length() / 512 * 256; // A copy reads one half, and writes the other.
      ByteArray source = both.slice(0, half);
      ByteArray target = both.slice(half, half);
      double[] seconds =
          Turns.time(
              device,
              Duration.ofMillis(size == Size.LARGE ? 500 : 0),
              List.of(
                  () -> device.defaultStream().copy(source, target),
                  Contender.java(SUITE, device).bind(plan)));
      return Target.atLeast(
          program + ", bandwidth beside a copy",
          LEAST_SHARE_OF_A_COPY,
          seconds[0] / seconds[1],
          (long) (1e-9 * both.length() / seconds[1]) + " GB/s");
    }
  }
}
