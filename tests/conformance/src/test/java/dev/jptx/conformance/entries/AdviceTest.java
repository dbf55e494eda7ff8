package dev.jptx.conformance.entries;

import static dev.jptx.Gpu.globalIdX;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.Atomics;
import dev.jptx.Device;
import dev.jptx.Grid;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import dev.jptx.Profile;
import dev.jptx.Profile.Advice;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a profile says could be faster. */
class AdviceTest {
  private static final Grid GRID = Grid.blocks(2).blockSize(64);

  private final Device device = Device.simulator();
  private final AdviceTestLauncher kernels = new AdviceTestLauncher(device);

  @AfterEach
  void close() {
    device.close();
  }

  @Kernel
  static void gather(int divisor, int stride, int[] from, int[] to) {
    int i = globalIdX();
    int value = from[i * stride];
    to[i] = value + i / divisor;
  }

  @Kernel
  static void count(int[] keys, int[] counts) {
    Atomics.add(counts, keys[globalIdX()], 1);
  }

  private List<Advice> advice(Advice.Kind kind, Runnable launch) {
    Profile profile = device.profile(launch);
    profile.advice().forEach(one -> assertThat(profile.toString()).contains(one.toString()));
    return profile.advice().stream().filter(one -> one.kind() == kind).toList();
  }

  private List<String> missesOfFast(Runnable launch) {
    return advice(Advice.Kind.MISSED_ENTRY, launch).stream()
        .map(Advice::text)
        .filter(text -> text.contains("jptx_gather_fast,"))
        .toList();
  }

  @Test
  void aMissedEntryNamesItsPreconditionAndTheValuesThatBreakIt() {
    assertThat(missesOfFast(() -> kernels.gather(GRID, 3, 1, new int[128], new int[128])))
        .isEmpty();
    assertThat(missesOfFast(() -> kernels.gather(GRID, -3, 1, new int[128], new int[128])))
        .singleElement()
        .asString()
        .startsWith("AdviceTest.gather missed")
        .contains("1 <= divisor is false with divisor = -3");
  }

  @Test
  void eachUnmetPreconditionIsNamedOnce() {
    IntArray both = device.ints(new int[256]);
    Runnable launch = () -> kernels.gather(GRID, -3, 0, both.slice(129, 8), both.slice(1, 129));
    Runnable twice =
        () -> {
          launch.run();
          launch.run();
        };
    assertThat(missesOfFast(twice))
        .satisfiesExactlyInAnyOrder(
            text -> assertThat(text).contains("divisor = -3"),
            text ->
                assertThat(text).contains("overlaps", "the address of from", "the address of to"));
  }

  @Test
  void onlyTheStridedLineIsNamed() {
    int[] from = new int[128 * 16];
    int[] to = new int[128];
    assertThat(advice(Advice.Kind.STRIDED_ACCESS, () -> kernels.gather(GRID, 3, 1, from, to)))
        .isEmpty();
    Profile strided = device.profile(() -> kernels.gather(GRID, 3, 16, from, to));
    Profile.Line load =
        strided.lines().stream().filter(line -> line.globalLoads() > 0).findFirst().orElseThrow();
    assertThat(strided.advice())
        .filteredOn(one -> one.kind() == Advice.Kind.STRIDED_ACCESS)
        .singleElement()
        .asString()
        .startsWith(
            "AdviceTest.java:" + load.line() + ": strided access wastes 108 of 128 sectors");
  }

  @Test
  void atomicsContendOnlyAtFewElements() {
    int[] spread = IntStream.range(0, 128).toArray();
    int[] counts = new int[128];
    assertThat(advice(Advice.Kind.CONTENDED_ATOMIC, () -> kernels.count(GRID, spread, counts)))
        .isEmpty();
    assertThat(
            advice(Advice.Kind.CONTENDED_ATOMIC, () -> kernels.count(GRID, new int[128], counts)))
        .singleElement()
        .asString()
        .contains("AdviceTest.java:", "126 of 128 atomic updates");
  }
}
