package dev.jptx.benchmarks.libraries;

import dev.jptx.Device;
import dev.jptx.benchmarks.measure.Yardstick;
import java.io.IOException;
import java.nio.file.Path;

/**
 * The program behind {@code scripts/cub-report}. Its arguments are this module's folder, the number
 * of elements and, if it differs, that of the keys to sort. It fails if jptx has more global
 * instructions or sectors than CUB.
 */
public final class CubReport {
  private CubReport() {}

  public static void main(String[] args) throws IOException {
    String ptx = new Yardstick(Path.of(args[0])).cub();
    int elements = Integer.parseInt(args[1]);
    int keys = Integer.parseInt(args[args.length - 1]);
    try (Device simulator = Device.fastSimulator()) {
      System.exit(new CubTable(simulator, ptx, elements, keys).printCounts() ? 0 : 1);
    }
  }
}
