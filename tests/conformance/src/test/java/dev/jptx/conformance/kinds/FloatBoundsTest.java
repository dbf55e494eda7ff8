package dev.jptx.conformance.kinds;

import static dev.jptx.Gpu.globalIdLong;
import static dev.jptx.Gpu.globalSizeLong;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.ApproxMath;
import dev.jptx.Atomics;
import dev.jptx.FloatMath;
import dev.jptx.Grid;
import dev.jptx.Kernel;
import dev.jptx.conformance.OnEveryDevice;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The bounds of {@code FloatMath} and {@code ApproxMath}, against the double functions on the same
 * device. A GPU tries every float, since only it has the true approximate instructions; other
 * devices try a few thousand.
 */
class FloatBoundsTest extends OnEveryDevice<FloatBoundsTestLauncher> {
  private static final int SHARES = 16;

  enum Function {
    RSQRT(2.5),
    EXP(5),
    EXP2(5),
    POW(8),
    LOG(1),
    LOG2(2),
    LOG10(2.5),
    TANH(3.5),
    SIN(2),
    COS(2),
    TAN(5),
    ASIN(3),
    ACOS(2),
    ATAN(3),
    ATAN2(3),
    APPROX_EXP2(5),
    APPROX_EXP(1, "times its bound"),
    APPROX_LOG2(1, "times its bound"),
    APPROX_LOG(1, "times its bound"),
    APPROX_RCP(1.5),
    APPROX_DIVIDE(3.5),
    APPROX_RSQRT(2.5),
    APPROX_SQRT(2),
    APPROX_SIN(1, "times its bound"),
    APPROX_COS(1, "times its bound"),
    APPROX_TANH(1, "times its bound");

    final double bound;
    final String unit;

    Function(double bound) {
      this(bound, "ulps");
    }

    Function(double bound, String unit) {
      this.bound = bound;
      this.unit = unit;
    }

    double error(float x, float y) {
      return switch (this) {
        case RSQRT -> ulps(FloatMath.rsqrt(x), 1 / Math.sqrt(x));
        case EXP -> ulps(FloatMath.exp(x), Math.exp(x));
        case EXP2 -> ulps(FloatMath.exp2(x), Math.pow(2, x));
        case POW -> ulps(FloatMath.pow(x, y), Math.pow(x, y));
        case LOG -> ulps(FloatMath.log(x), Math.log(x));
        case LOG2 -> ulps(FloatMath.log2(x), Math.log(x) / Math.log(2));
        case LOG10 -> ulps(FloatMath.log10(x), Math.log10(x));
        case TANH -> ulps(FloatMath.tanh(x), Math.tanh(x));
        case SIN -> ulps(FloatMath.sin(x), Math.sin(x));
        case COS -> ulps(FloatMath.cos(x), Math.cos(x));
        case TAN -> ulps(FloatMath.tan(x), Math.tan(x));
        case ASIN -> ulps(FloatMath.asin(x), Math.asin(x));
        case ACOS -> ulps(FloatMath.acos(x), Math.acos(x));
        case ATAN -> ulps(FloatMath.atan(x), Math.atan(x));
        case ATAN2 -> ulps(FloatMath.atan2(x, y), Math.atan2(x, y));
        default -> approximationError(x, flushed(x), y);
      };
    }

    /** Here {@code seen} is what the hardware takes {@code x} for. */
    private double approximationError(float x, double seen, float y) {
      double ofAngle = Math.abs(x) <= 2 * Math.PI ? 0x1p-20 : 0x1p-14;
      boolean isTooLarge = Float.isFinite(x) && Math.abs(x) > 100 * Math.PI;
      return switch (this) {
        case APPROX_EXP2 -> flushingUlps(ApproxMath.exp2(x), Math.pow(2, x));
        case APPROX_EXP ->
            flushingUlps(ApproxMath.exp(x), Math.exp(x))
                / (Math.abs(x) < 128 ? 5 + 1.25 * Math.abs(x) : 1);
        case APPROX_LOG2 -> relative(ApproxMath.log2(x), Math.log(seen) / Math.log(2), 1) / 0x1p-22;
        case APPROX_LOG -> relative(ApproxMath.log(x), Math.log(seen), 1) / 0x1p-21;
        case APPROX_RCP -> flushingUlps(ApproxMath.rcp(x), 1 / seen);
        case APPROX_DIVIDE -> ulps(ApproxMath.divide(x, y), (double) x / y);
        case APPROX_RSQRT -> ulps(ApproxMath.rsqrt(x), 1 / Math.sqrt(seen));
        case APPROX_SQRT -> ulps(ApproxMath.sqrt(x), Math.sqrt(seen));
        case APPROX_SIN -> isTooLarge ? 0 : relative(ApproxMath.sin(x), Math.sin(x), 1) / ofAngle;
        case APPROX_COS -> isTooLarge ? 0 : relative(ApproxMath.cos(x), Math.cos(x), 1) / ofAngle;
        default -> relative(ApproxMath.tanh(x), Math.tanh(x), Float.MIN_VALUE) / 0x1p-11;
      };
    }
  }

  FloatBoundsTest() {
    super(FloatBoundsTestLauncher::new);
  }

  /** Infinite if only one of the two is NaN. An infinity counts as the float after the largest. */
  private static double ulps(float found, double exact) {
    if (Float.isNaN(found) || Double.isNaN(exact)) {
      return Float.isNaN(found) && Double.isNaN(exact) ? 0 : Double.POSITIVE_INFINITY;
    }
    int exponent =
        Math.min(Math.max(Math.getExponent(exact), Float.MIN_EXPONENT), Float.MAX_EXPONENT);
    return Math.scalb(Math.abs(finite(found) - finite(exact)), 23 - exponent);
  }

  private static float flushed(float x) {
    return Math.abs(x) < Float.MIN_NORMAL ? Math.copySign(0f, x) : x;
  }

  /** A zero stands for any subnormal result. */
  private static double flushingUlps(float found, double exact) {
    return found == 0
        ? ulps(Float.MIN_NORMAL, Math.max(Math.abs(exact), Float.MIN_NORMAL))
        : ulps(found, exact);
  }

  /** The error over the result's size, or over {@code least} if that is more. */
  private static double relative(float found, double exact, double least) {
    return Float.isFinite(found) && Double.isFinite(exact)
        ? Math.abs(found - exact) / Math.max(Math.abs(exact), least)
        : ulps(found, exact);
  }

  private static double finite(double x) {
    return Math.max(-0x1p128, Math.min(x, 0x1p128));
  }

  /** Leaves the largest error's bits, above those of its argument. */
  @Kernel
  static void worst(Function function, int first, int step, long[] worst) {
    long most = 0;
    for (long bits = first + globalIdLong() * step;
        bits < 1L << 32;
        bits += globalSizeLong() * step) {
      float y = (int) (bits * 0x9E3779B9L) * 0x1p-26f; // Scattered between -32 and 32.
      float error = (float) function.error(Float.intBitsToFloat((int) bits), y);
      most = Math.max(most, (long) Float.floatToIntBits(error) << 32 | bits);
    }
    Atomics.max(worst, 0, most);
  }

  @ParameterizedTest
  @EnumSource
  void staysWithinItsBound(Function function) {
    boolean all = onHardware();
    long[] worst = {0};
    // In short launches, for a GPU that also drives a display.
    for (int first = 0; first < (all ? SHARES : 1); first++) {
      kernels.worst(Grid.blocks(all ? 4096 : 1), function, first, all ? SHARES : 1_000_003, worst);
    }
    float error = Float.intBitsToFloat((int) (worst[0] >> 32));
    String found =
        "%s is off by %.2f %s at %s"
            .formatted(function, error, function.unit, Float.intBitsToFloat((int) worst[0]));
    if (all) {
      System.out.println(found);
    }
    assertThat((double) error).as(found).isPositive().isLessThanOrEqualTo(function.bound);
  }
}
