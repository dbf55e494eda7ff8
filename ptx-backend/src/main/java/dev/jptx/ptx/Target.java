package dev.jptx.ptx;

import dev.jptx.ir.Inline;
import dev.jptx.ir.analysis.Usage;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/**
 * The oldest GPU and PTX version that run a kernel.
 *
 * @param capability such as 70 for {@code sm_70}
 * @param version such as 63 for PTX 6.3
 * @param feature what rules out older GPUs; empty at the baseline
 */
public record Target(int capability, int version, String feature) {
  /** Volta, the first whose threads make progress independently. */
  private static final Target BASELINE = new Target(70, 63, "");

  /** The version that each target needs. For sm_75 it is that of its last new instruction. */
  private static final NavigableMap<Integer, Integer> VERSIONS =
      new TreeMap<>(
          Map.of(
              70, 63, 75, 65, 80, 70, 86, 71, 87, 74, 89, 78, 100, 86, 103, 88, 120, 87, 121, 88));

  static Target of(Usage usage) {
    Target target = BASELINE;
    int version = 0;
    for (Inline inline : usage.inlinePtx()) {
      version = Math.max(version, inline.version());
      if (inline.target() > target.capability) {
        target =
            new Target(
                inline.target(),
                Objects.requireNonNull(VERSIONS.floorEntry(inline.target())).getValue(),
                inline.feature());
      }
    }
    return new Target(target.capability, Math.max(version, target.version), target.feature);
  }
}
