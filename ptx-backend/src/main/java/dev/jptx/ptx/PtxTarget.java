package dev.jptx.ptx;

import static java.util.Map.entry;

import dev.jptx.format.Format;
import dev.jptx.ir.GpuTarget;
import dev.jptx.ir.Inline;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/**
 * The GPUs and the oldest PTX version that run a kernel.
 *
 * @param version such as 63 for PTX 6.3
 * @param feature what rules out other GPUs; empty at the baseline
 */
public record PtxTarget(GpuTarget gpus, int version, String feature) {
  static final int BASELINE = Format.OLDEST_CAPABILITY;

  /** The version that each target needs. For sm_75 it is that of its last new instruction. */
  private static final NavigableMap<Integer, Integer> VERSIONS =
      new TreeMap<>(
          Map.ofEntries(
              entry(70, 63),
              entry(75, 65),
              entry(80, 70),
              entry(86, 71),
              entry(87, 74),
              entry(88, 90),
              entry(89, 78),
              entry(100, 86),
              entry(103, 88),
              entry(110, 90),
              entry(120, 87),
              entry(121, 88)));

  /** The version that brought each suffix. */
  private static final Map<String, Integer> SUFFIX_VERSIONS = Map.of("a", 80, "f", 88);

  static final int AMPERE = 80;
  static final int HOPPER = 90;

  public int capability() {
    return gpus.capability();
  }

  /**
   * The target has at least the capability {@code floor}, even if no feature needs that. Some GPU
   * must run all of the inline PTX.
   */
  static PtxTarget of(List<Inline> inlinePtx, int floor) {
    GpuTarget gpus = GpuTarget.from(Math.max(floor, BASELINE));
    int version = 0;
    String feature = "";
    for (Inline inline : inlinePtx) {
      version = Math.max(version, inline.version());
      GpuTarget fewer = gpus.and(inline.target()).orElseThrow();
      if (!fewer.equals(gpus)) {
        gpus = fewer;
        feature = inline.feature();
      }
    }
    int ofTarget =
        Math.max(
            Objects.requireNonNull(VERSIONS.floorEntry(gpus.capability())).getValue(),
            SUFFIX_VERSIONS.getOrDefault(gpus.suffix(), 0));
    return new PtxTarget(gpus, Math.max(version, ofTarget), feature);
  }
}
