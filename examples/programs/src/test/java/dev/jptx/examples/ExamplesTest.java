package dev.jptx.examples;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.jptx.Device;
import dev.jptx.FloatArray;
import dev.jptx.Grid;
import dev.jptx.IntArray;
import dev.jptx.conformance.Ptxas;
import dev.jptx.examples.OptionPricing.Call;
import dev.jptx.examples.OptionPricing.Estimate;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class ExamplesTest {
  @AutoClose final Device device = Device.simulator();
  @TempDir Path folder;

  @Test
  void saxpyScalesAndAdds() {
    float[] y = {10, 20, 30};
    new SaxpyLauncher(device).saxpy(Grid.covering(3), 2, new float[] {1, 2, 3}, y);
    assertThat(y).containsExactly(12, 24, 36);
  }

  @Test
  void mandelbrotSetIsBlackOnColor() throws IOException {
    BufferedImage image = ImageIO.read(Mandelbrot.run(device, folder).toFile());
    assertThat(image.getRGB(600, 320)).isEqualTo(Color.BLACK.getRGB());
    assertThat(image.getRGB(0, 0)).isNotEqualTo(Color.BLACK.getRGB());
  }

  @Test
  void monteCarloFindsTheTextbookPrice() {
    Call call = new Call(100, 100, 1, 0.05, 0.2);
    assertThat(call.closedFormPrice()).isCloseTo(10.4506, within(1e-4));
    Estimate estimate = OptionPricing.estimate(device, call, 2000);
    assertThat(estimate.standardError()).isBetween(0.03, 0.05);
    assertThat(estimate.price()).isCloseTo(10.4506, within(4 * estimate.standardError()));
  }

  @Test
  void chunksHaveTheStandardsHashes() {
    byte[] hashes = ChunkHashes.of(device, "xyzwabc".getBytes(US_ASCII), 4);

    assertThat(HexFormat.of().formatHex(hashes, ChunkHashes.HASH_BYTES, hashes.length))
        .isEqualTo("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  }

  @Test
  void pathTracerShowsARedBallOnTheLeft() throws IOException {
    BufferedImage image = ImageIO.read(PathTracer.run(device, folder, 50, 2).toFile());
    Color ball = new Color(image.getRGB(10, 10));
    assertThat(ball.getRed()).isGreaterThan(2 * ball.getBlue());
  }

  @Test
  void vectorSearchRanksByDotProduct() {
    float[] queries = {1, 0, 0, -1};
    float[] items = {1, 5, 3, 2, 9, 0}; // (1, 2), (5, 9) and (3, 0)
    assertThat(VectorSearch.search(device, 2, queries, items, 2))
        .isDeepEqualTo(new int[][] {{1, 2}, {2, 0}});
  }

  @Test
  void vectorSearchRanksByDistance() {
    FloatArray items = device.floats(new float[] {1, 5, 3, 2, 9, 0}); // (1, 2), (5, 9) and (3, 0)
    assertThat(VectorSearch.nearest(device, items, new float[] {3, 1}, 2)).containsExactly(2, 0);
  }

  private IntArray ints(int... values) {
    return device.ints(values);
  }

  @Test
  void recentSalesWithAPriceAddUpByStore() {
    SalesByStore.Sales sales =
        new SalesByStore.Sales(
            ints(5, 5, 4, 9, 9),
            device.longs(new long[] {7, 3, 7, 7, 3}),
            ints(10, 30, 10, 30, 20),
            ints(1, 2, 3, 4, 5));
    SalesByStore.Prices prices = new SalesByStore.Prices(ints(10, 30), ints(1, 100));
    assertThat(SalesByStore.revenue(device, sales, prices, 5)).isEqualTo(Map.of(3L, 200, 7L, 401));
  }

  @Test
  void conjugateGradientSolvesTwoEquations() {
    ConjugateGradient.Matrix a =
        new ConjugateGradient.Matrix(
            ints(0, 2, 4), ints(0, 1, 0, 1), device.doubles(new double[] {4, 1, 1, 3}));
    assertThat(ConjugateGradient.solve(device, a, new double[] {1, 2}, 1e-12))
        .containsExactly(new double[] {1 / 11.0, 7 / 11.0}, within(1e-12));
  }

  @TestFactory
  Stream<DynamicTest> ptxasAssemblesEveryKernel() throws Exception {
    return Ptxas.assembleAllBeside(Examples.class);
  }
}
