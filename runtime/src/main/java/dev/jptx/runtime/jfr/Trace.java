package dev.jptx.runtime.jfr;

import dev.jptx.runtime.driver.Geometry;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/**
 * Records launches and copies. Until a recording starts, it loads no event and allocates nothing.
 */
public final class Trace {
  public static final String TO_DEVICE = "to device";
  public static final String TO_HOST = "to host";
  public static final String BETWEEN_ARRAYS = "between arrays";

  /** A trimmed JDK may lack it. */
  private static final boolean AVAILABLE = ModuleLayer.boot().findModule("jdk.jfr").isPresent();

  private Trace() {}

  /** Whether a recording may be running. */
  public static boolean isOn() {
    return AVAILABLE && FlightRecorder.isInitialized();
  }

  /** Gives what {@link #endLaunch} takes, or null if launches are not being recorded. */
  public static @Nullable Object beginLaunch() {
    return isOn() ? LaunchEvent.start() : null;
  }

  public static void endLaunch(
      @Nullable Object begun,
      String device,
      String kernel,
      String entry,
      Geometry geometry,
      boolean queued) {
    if (begun != null) {
      ((LaunchEvent) begun).finish(device, kernel, entry, geometry, queued);
    }
  }

  public static void copy(
      String device, String direction, long bytes, boolean queued, Runnable copy) {
    if (isOn()) {
      CopyEvent.around(device, direction, bytes, queued, copy);
    } else {
      copy.run();
    }
  }
}
