package dev.jptx.simulator;

/**
 * What a launch does besides running the kernel.
 *
 * @param sanitize whether to look for races and for misuse of barriers, warps and shared memory
 * @param profile whether to count what each source line executes
 */
public record LaunchOptions(boolean sanitize, boolean profile) {
  /** Neither: the fastest launch. */
  public static final LaunchOptions PLAIN = new LaunchOptions(false, false);

  /** The sanitizer alone. */
  public static final LaunchOptions SANITIZED = new LaunchOptions(true, false);
}
