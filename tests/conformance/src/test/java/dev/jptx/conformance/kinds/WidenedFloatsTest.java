package dev.jptx.conformance.kinds;

import static dev.jptx.Gpu.globalIdX;

import dev.jptx.Kernel;
import dev.jptx.conformance.OnEveryDevice;
import org.junit.jupiter.api.Test;

/** Where floats meet doubles, computing in {@code float} must not show, even by the last bit. */
class WidenedFloatsTest extends OnEveryDevice<WidenedFloatsTestLauncher> {
  private static final float[] CENTRES = {
    0, Float.MIN_NORMAL, 0.1f, 0.5f, 0.7f, 3, 0x1p24f, 0x1p31f, Float.MAX_VALUE, Float.NaN
  };

  private static final int RESULTS = 24;

  WidenedFloatsTest() {
    super(WidenedFloatsTestLauncher::new);
  }

  private static int order(float x, double y) {
    return (x < y ? 1 : 0)
        + (x <= y ? 2 : 0)
        + (x == y ? 4 : 0)
        + (x >= y ? 8 : 0)
        + (x > y ? 16 : 0);
  }

  @Kernel
  static void mixed(float[] values, float[] out) {
    int id = globalIdX();
    float x = values[id / values.length];
    float y = values[id % values.length];
    int bits = Float.floatToIntBits(y);
    int n = RESULTS * id;
    out[n++] = order(x, y);
    out[n++] = order(x, 0.1); // the nearest float is above it
    out[n++] = order(x, 0.7); // and here below
    out[n++] = order(x, -0.1);
    out[n++] = order(x, 0.5);
    out[n++] = order(x, 1e300);
    out[n++] = order(x, -1e-300);
    out[n++] = order(x, Double.NaN);
    out[n++] = order(x, Math.abs((double) y));
    out[n++] = (float) ((double) x + y);
    out[n++] = (float) (1.0 - x);
    out[n++] = (float) ((double) x * y);
    out[n++] = (float) (0.1 * x);
    out[n++] = (float) ((double) x / y);
    out[n++] = (float) ((double) x * y + x);
    out[n++] = (float) ((bits & 0xffffff) / 255.0);
    out[n++] = (float) ((bits & 0x1ffffff) - 1.0);
    out[n++] = (float) Math.max(0.0, Math.min(-(double) x, 3.0));
    out[n++] = (float) Math.sqrt(x > y ? Math.ceil(x) : 2.0);
    out[n++] = (float) (Math.rint(x) * Math.floor(y));
    out[n++] = (int) Math.floor(x) & 0xffff;
    out[n++] = (int) Math.floor(x) >> 16;
    out[n] = (long) Math.ceil(x) >> 8;
  }

  @Test
  void besideEachRoundingEdge() {
    float[] values = new float[6 * CENTRES.length];
    int count = 0;
    for (float centre : CENTRES) {
      for (float value : new float[] {Math.nextDown(centre), centre, Math.nextUp(centre)}) {
        values[count++] = value;
        values[count++] = -value;
      }
    }
    int pairs = count * count;
    assertAgrees(new float[RESULTS * pairs], (k, out) -> k.mixed(threads(pairs), values, out));
  }
}
