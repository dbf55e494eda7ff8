package dev.jptx.benchmarks.libraries;

import dev.jptx.benchmarks.measure.Size;
import java.time.Duration;

/**
 * How much {@link AlgorithmChecks} does.
 *
 * @param elements what is summed and scanned
 * @param keys what is sorted
 * @param groupedKeys what each type of element is checked on
 * @param timedElements what is summed and scanned beside CUB
 * @param checked the product that plain Java repeats
 * @param mebibytes of a copy
 * @param budget for each row of times
 */
record Workload(
    int elements,
    int keys,
    int groupedKeys,
    int timedElements,
    int timedKeys,
    ProductShape checked,
    ProductShape timed,
    int mebibytes,
    Duration budget) {
  static Workload of(Size size) {
    return size == Size.LARGE
        ? new Workload(
            50_000_017,
            10_000_019,
            10_000_019,
            1 << 28,
            1 << 26,
            new ProductShape(1031, 1021, 521),
            new ProductShape(4096, 4096, 4096),
            192,
            Duration.ofSeconds(1))
        : new Workload(
            20_011,
            9001,
            1201,
            20_011,
            9001,
            new ProductShape(131, 37, 67),
            new ProductShape(40, 72, 56),
            3,
            Duration.ofMillis(50));
  }
}
