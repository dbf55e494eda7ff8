package dev.jptx.examples;

import dev.jptx.Device;
import dev.jptx.DeviceException;
import dev.jptx.examples.hopper.HopperChecks;
import dev.jptx.examples.inference.QuantizedProducts;
import dev.jptx.examples.inference.TextGeneration;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Runs every example, or with {@code -Dimage=FILE} only the filter, on the best device. The one
 * argument is the folder for the pictures.
 */
public final class Examples {
  private Examples() {}

  public static void main(String[] args) {
    String image = System.getProperty("image");
    try (Device device = Device.best()) {
      System.out.println("Device: " + device.name());
      Path pictures = Path.of(args.length > 0 ? args[0] : "pictures");
      if (image != null) {
        Sharpen.run(device, Path.of(image), pictures);
      } else {
        Saxpy.run(device);
        Sharpen.run(device, Mandelbrot.run(device, pictures), pictures);
        OptionPricing.run(device);
        ChunkHashes.run(device);
        VectorSearch.run(device);
        QuantizedProducts.run(device);
        TextGeneration.run(device);
        SalesByStore.run(device);
        ConjugateGradient.run(device);
        PathTracer.run(device, pictures);
        HopperChecks.run(device);
      }
    } catch (IOException | IllegalArgumentException | DeviceException e) {
      System.err.println("error: " + e.getMessage());
      System.exit(1);
    }
  }
}
