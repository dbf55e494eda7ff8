package dev.jptx.examples;

import static dev.jptx.Gpu.globalIdX;

import dev.jptx.Device;
import dev.jptx.Grid;
import dev.jptx.Kernel;
import dev.jptx.Philox;
import java.util.Arrays;
import org.apache.commons.statistics.distribution.NormalDistribution;

/** Prices a European call by Monte Carlo simulation, and checks it against Black and Scholes. */
final class OptionPricing {
  private static final int PATHS_PER_THREAD = 64;

  /** From Apache Commons Statistics. The kernel and the host use the same object. */
  private static final NormalDistribution NORMAL = NormalDistribution.of(0, 1);

  private OptionPricing() {}

  /** The right to buy at {@code strike}, in {@code years}, a stock that now costs {@code spot}. */
  record Call(double spot, double strike, double years, double rate, double volatility) {
    /** What it pays, in today's money, if the stock moves by {@code z} standard deviations. */
    double payoff(double z) {
      double price = spot * Math.exp(drift() + spread() * z);
      return discount() * Math.max(price - strike, 0);
    }

    double closedFormPrice() {
      double d2 = (Math.log(spot / strike) + drift()) / spread();
      return spot * NORMAL.cumulativeProbability(d2 + spread())
          - strike * discount() * NORMAL.cumulativeProbability(d2);
    }

    private double drift() {
      return (rate - volatility * volatility / 2) * years;
    }

    private double spread() {
      return volatility * Math.sqrt(years);
    }

    private double discount() {
      return Math.exp(-rate * years);
    }
  }

  record Estimate(double price, double standardError) {}

  /** Each thread averages paths of its own, from its own random stream. */
  @Kernel
  static void simulate(Call call, long seed, double[] means) {
    int thread = globalIdX();
    if (thread < means.length) {
      Philox random = new Philox(seed, thread);
      double sum = 0;
      for (int path = 0; path < PATHS_PER_THREAD; path++) {
        sum += call.payoff(NORMAL.inverseCumulativeProbability(random.nextDouble()));
      }
      means[thread] = sum / PATHS_PER_THREAD;
    }
  }

  static Estimate estimate(Device device, Call call, int threads) {
    double[] means = new double[threads];
    new OptionPricingLauncher(device).simulate(Grid.covering(threads), call, 2718, means);
    double price = Arrays.stream(means).sum() / threads;
    double variance =
        Arrays.stream(means).map(m -> (m - price) * (m - price)).sum() / (threads - 1);
    return new Estimate(price, Math.sqrt(variance / threads));
  }

  static void run(Device device) {
    Call call = new Call(100, 105, 1, 0.05, 0.2);
    int threads = 32_768;
    Estimate estimate = estimate(device, call, threads);
    double exact = call.closedFormPrice();
    Check.that(
        Math.abs(estimate.price() - exact) < 4 * estimate.standardError(),
        estimate + " is within four standard errors of " + exact);
    System.out.printf(
        "Option pricing: %.4f +- %.4f from %,d paths; the closed form gives %.4f%n",
        estimate.price(), estimate.standardError(), threads * PATHS_PER_THREAD, exact);
  }
}
