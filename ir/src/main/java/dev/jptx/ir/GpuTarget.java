package dev.jptx.ir;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The GPUs that run some PTX, as its {@code .target} names them.
 *
 * @param capability the lowest compute capability, such as 90
 * @param suffix "a" if no other runs it, "f" if the later ones of its family do, or empty
 */
public record GpuTarget(int capability, String suffix) {
  private static final Pattern TEXT = Pattern.compile("(\\d{1,3})([af]?)");

  /** That capability and all later ones. */
  public static GpuTarget from(int capability) {
    return new GpuTarget(capability, "");
  }

  /** Reads {@code 80} or {@code 90a}. */
  public static Optional<GpuTarget> parse(String text) {
    Matcher parts = TEXT.matcher(text);
    return parts.matches()
        ? Optional.of(new GpuTarget(Integer.parseInt(parts.group(1)), parts.group(2)))
        : Optional.empty();
  }

  /** The highest compute capability. */
  public int last() {
    return switch (suffix) {
      case "a" -> capability;
      case "f" -> capability / 10 * 10 + 9;
      default -> Integer.MAX_VALUE;
    };
  }

  /** The GPUs that run both, if there are any. */
  public Optional<GpuTarget> and(GpuTarget other) {
    GpuTarget both =
        new GpuTarget(
            Math.max(capability, other.capability), last() < other.last() ? suffix : other.suffix);
    return both.capability <= Math.min(last(), other.last()) ? Optional.of(both) : Optional.empty();
  }

  @Override
  public String toString() {
    return capability + suffix;
  }
}
