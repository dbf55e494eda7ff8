package dev.jptx.benchmarks.measure;

import java.util.ArrayList;
import java.util.List;

/** One column of ratios to nvcc's figure. */
public final class Ratios {
  private final List<Double> ratios = new ArrayList<>();

  public void add(double figure, double nvcc) {
    ratios.add(figure / nvcc);
  }

  public double geometricMean() {
    return Math.exp(ratios.stream().mapToDouble(Math::log).average().orElse(Double.NaN));
  }
}
