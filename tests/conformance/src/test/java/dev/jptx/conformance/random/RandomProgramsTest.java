package dev.jptx.conformance.random;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.jptx.conformance.Tags;
import dev.jptx.conformance.random.Tally.Column;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/**
 * Random kernels must do on the simulator what they do as Java, whichever entry runs, and ptxas
 * must accept them. {@code -Djptx.test.programs=20000} tries more, from {@code -Djptx.test.seed}.
 */
@Tag(Tags.TOOLCHAIN)
class RandomProgramsTest {
  private static final long FIRST = Long.getLong("jptx.test.seed", 0);
  private static final long PROGRAMS = Long.getLong("jptx.test.programs", 150);
  private static final int BATCH = 100;

  private final Tally tally = new Tally();

  @TestFactory
  Stream<DynamicTest> agreeWithJava() {
    long end = FIRST + PROGRAMS;
    Stream<DynamicTest> batches =
        Stream.iterate(FIRST, from -> from < end, from -> from + BATCH)
            .map(
                from ->
                    dynamicTest(
                        "from seed " + from, () -> check(from, Math.min(end, from + BATCH))));
    return Stream.concat(batches, Stream.of(dynamicTest("reach every entry", this::checkReach)));
  }

  private void check(long from, long to) throws IOException {
    Search.Result result =
        Search.among(LongStream.range(from, to).mapToObj(Generator::program).toList(), tally);
    if (!result.failures().isEmpty()) {
      fail(
          "Seeds %s fail. The first shrinks to %s",
          result.failures().stream().map(failure -> failure.program().seed()).toList(),
          Search.shrink(result.failures().get(0)));
    }
    Modules.assertAssemble(result.modules());
  }

  /**
   * A change that kept launches from an entry would leave it untested, and nothing else would fail.
   */
  private void checkReach() {
    System.out.println(tally);
    if (PROGRAMS >= BATCH && !Trial.Devices.onGpu()) {
      assertThat(tally.total(Column.REFUSED)).isLessThan(tally.total(Column.PROGRAMS) / 20);
      for (Column column : List.of(Column.WIDE, Column.FAST, Column.GENERAL, Column.THROWING)) {
        assertThat(tally.total(column))
            .as("%s", column)
            .isGreaterThan(tally.total(Column.LAUNCHES) / 20);
      }
      assertThat(Stream.of(Column.REPLAYED, Column.CHAINS).map(tally::total)).doesNotContain(0);
      int[] reshaped =
          Stream.of(Column.GROUPED, Column.STAGED, Column.SPREAD).mapToInt(tally::total).toArray();
      assertThat(reshaped).doesNotContain(0);
      assertThat(IntStream.of(reshaped).sum()).isGreaterThan(tally.total(Column.LAUNCHES) / 5);
    }
  }
}
