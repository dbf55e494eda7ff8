package dev.jptx.benchmarks.suites;

import dev.jptx.Device;
import dev.jptx.benchmarks.measure.Size;
import java.util.function.Supplier;

/** Opens devices on which a small launch takes the entry that the large one takes on an H100. */
final class ScaleModel {
  private static final String PROPERTY = "jptx.residentThreads";

  private ScaleModel() {}

  static Device open(Supplier<Device> device, Program program, Size size) {
    System.setProperty(PROPERTY, String.valueOf(program.sizes().residentThreads(size)));
    try {
      return device.get();
    } finally {
      System.clearProperty(PROPERTY);
    }
  }
}
