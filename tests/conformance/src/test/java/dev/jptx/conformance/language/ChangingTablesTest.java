package dev.jptx.conformance.language;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.DoubleArray;
import dev.jptx.Kernel;
import dev.jptx.conformance.OnEveryDevice;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** A kernel sees what a static table holds at the launch, by whatever route it was changed. */
@SuppressWarnings("ArrayRecordComponent")
class ChangingTablesTest extends OnEveryDevice<ChangingTablesTestLauncher> {
  ChangingTablesTest() {
    super(ChangingTablesTestLauncher::new);
  }

  record Point(int x, int y) {}

  record Curve(int[] weights) {}

  static final int[] OPEN = new int[2];
  private static final int[] LEAKED = new int[2];
  private static final int[] FILLED = new int[2];
  private static final int[] WRITTEN_BY_NESTED_CLASS = new int[2];
  private static final int[][] ROWS = {{0}, {0}};
  private static final int[][] ROW_LEAKED = {{0}};
  private static final Point[] POINTS = {new Point(0, 0)};
  private static final int[] SHARED = new int[1];
  private static final int[] ALIAS = SHARED;
  private static final Curve CURVE = new Curve(new int[1]);
  private static final double[] ZERO = {0};

  private static int[] leak() {
    return LEAKED;
  }

  private static final class Nested {
    static void write(int value) {
      WRITTEN_BY_NESTED_CLASS[1] = value;
    }
  }

  @Kernel
  static void read(int[] out) {
    int[] values = {
      OPEN[1],
      LEAKED[1],
      FILLED[1],
      WRITTEN_BY_NESTED_CLASS[1],
      ROWS[1].length,
      ROW_LEAKED[0][0],
      POINTS[0].y(),
      SHARED[0],
      CURVE.weights()[0]
    };
    System.arraycopy(values, 0, out, 0, values.length);
  }

  @Test
  void eachLaunchSeesTheLatestValues() {
    for (int value = 1; value <= 3; value++) {
      OPEN[1] = value;
      leak()[1] = value;
      Arrays.fill(FILLED, value);
      Nested.write(value);
      ROWS[1] = new int[value];
      for (int[] row : ROW_LEAKED) {
        row[0] = value;
      }
      POINTS[0] = new Point(0, value);
      ALIAS[0] = value;
      CURVE.weights()[0] = value;
      int[] out = new int[9];
      kernels.read(ONE, out);
      assertThat(out).containsOnly(value);
    }
  }

  static final class Settings {
    final int scale;
    final int[] weights;

    Settings(int scale, int[] weights) {
      this.scale = scale;
      this.weights = weights;
    }
  }

  private static final int[][] OWNER = new int[1][];

  @SuppressWarnings("AssignmentExpression")
  private static final int[] ROW = OWNER[0] = new int[1];

  private static final int[] REFLECTED = new int[1];
  private static final Settings SETTINGS = new Settings(0, new int[1]);
  private static final float[] NANS = new float[1];

  @Kernel
  static void readHidden(int[] out) {
    out[0] = ROW[0];
    out[1] = REFLECTED[0];
    out[2] = SETTINGS.scale;
    out[3] = SETTINGS.weights[0];
    out[4] = Float.floatToRawIntBits(NANS[0]) & 0xff;
  }

  @Test
  void aliasesAndReflectionChangeThemToo() throws ReflectiveOperationException {
    for (int value = 1; value <= 3; value++) {
      OWNER[0][0] = value;
      ((int[]) ChangingTablesTest.class.getDeclaredField("REFLECTED").get(null))[0] = value;
      setFinal("scale", value);
      setFinal("weights", new int[] {value});
      NANS[0] = Float.intBitsToFloat(0x7fc00000 | value);
      int[] out = new int[5];

      kernels.readHidden(ONE, out);

      assertThat(out).containsOnly(value);
    }
  }

  private static void setFinal(String name, Object value) throws ReflectiveOperationException {
    Field field = Settings.class.getDeclaredField(name);
    field.setAccessible(true);
    field.set(SETTINGS, value);
  }

  @Kernel
  static void reciprocal(int index, double[] out) {
    out[index] = 1 / ZERO[0];
  }

  @Test
  void aQueuedLaunchKeepsTheValuesOfItsOwnTime() {
    DoubleArray out = device.doubles(2);
    ZERO[0] = 0.0;
    kernels.reciprocal(ONE, 0, out);
    ZERO[0] = -0.0;
    kernels.reciprocal(ONE, 1, out);
    assertThat(out.toArray()).containsExactly(Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);
  }

  private static final AtomicReference<Point> LATEST = new AtomicReference<>();

  @Kernel
  static void readLatest(int[] out) {
    out[0] = LATEST.get() == null ? -1 : LATEST.get().y();
  }

  @Test
  void anAtomicVariableIsReadAtEachLaunch() {
    int[] out = new int[1];
    LATEST.set(null);
    kernels.readLatest(ONE, out);
    assertThat(out).containsExactly(-1);

    LATEST.set(new Point(1, 2));
    kernels.readLatest(ONE, out);
    assertThat(out).containsExactly(2);
  }
}
