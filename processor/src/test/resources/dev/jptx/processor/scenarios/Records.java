package scenarios;

import static dev.jptx.Gpu.globalIdX;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jptx.Device;
import dev.jptx.FloatArray;
import dev.jptx.Grid;
import dev.jptx.Int128;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import dev.jptx.KernelException;
import dev.jptx.RecordArray;

public final class Records {
  static final Grid ONE = Grid.blocks(1).blockSize(1);

  private Records() {}

  enum Color {
    RED,
    GREEN {},
    BLUE
  }

  record Vec3(float x, float y, float z) {}

  record Nothing() {}

  record Mixed(byte b, double d, boolean z, Color color, short s, Vec3 v, Nothing n, char c, long j) {}

  /** Shares its name with a class that launchers use. */
  record Stub(int rows, int cols) {
    @Override
    public int rows() {
      return rows + 100;
    }
  }

  record Matrix(Stub size, FloatArray data, RecordArray<Vec3> points, Int128 wide) {}

  record Small(byte value) {}

  record Tally(IntArray runs) {}

  record Positive(int n) {
    Positive {
      if (n <= 0) {
        throw new IllegalArgumentException("not positive");
      }
    }
  }

  record Doubled(int n) {
    Doubled {
      n *= 2;
    }
  }

  static final Mixed SAMPLE =
      new Mixed((byte) -1, 2.5, true, Color.GREEN, (short) -3, new Vec3(4, 5, 6), new Nothing(), '\uffff', -7);

  @Kernel
  static void store(Nothing none, Color color, Mixed m, int at, Mixed[] out) {
    out[at] = m;
    out[at + 1] = new Mixed(m.b, m.d * 2, !m.z, color, m.s, m.v, none, m.c, m.j + m.c + m.b);
  }

  public static void everyComponentTypeTravelsBothWays(Device device) {
    Mixed changed =
        new Mixed((byte) -1, 5, false, Color.BLUE, (short) -3, SAMPLE.v, SAMPLE.n, '\uffff', 65527);
    RecordsLauncher kernels = new RecordsLauncher(device);
    Mixed[] out = new Mixed[4];
    kernels.store(ONE, new Nothing(), Color.BLUE, SAMPLE, 1, out);
    assertThat(out).containsExactly(null, SAMPLE, changed, null);

    RecordArray<Mixed> array = device.records(Mixed.class, 4);
    kernels.store(ONE, new Nothing(), Color.BLUE, SAMPLE, 0, array.slice(1, 2));
    Mixed zero =
        new Mixed((byte) 0, 0, false, Color.RED, (short) 0, new Vec3(0, 0, 0), SAMPLE.n, '\0', 0);
    assertThat(array.toArray()).containsExactly(zero, SAMPLE, changed, zero);
  }

  @Kernel
  static void fill(Matrix m, float last) {
    m.data().set(0, m.size().rows());
    m.data().set(1, m.size().cols() + m.wide().high() - m.wide().low());
    m.data().set(2, m.points().get(1).y() + last);
  }

  public static void aRecordHoldsArraysAndIsReadFromItsFields(Device device) {
    FloatArray data = device.floats(3);
    RecordArray<Vec3> points = device.records(new Vec3[] {SAMPLE.v, new Vec3(7, 8, 9)});
    Matrix matrix = new Matrix(new Stub(1, 2), data, points, new Int128(30, 10));
    RecordsLauncher kernels = new RecordsLauncher(device);
    kernels.fill(ONE, matrix, 0.5f);
    assertThat(data.toArray()).containsExactly(101, 22, 8.5f);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> kernels.fill(ONE, null, 0))
        .withMessageEndingWith(": m is null");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> kernels.fill(ONE, new Matrix(null, data, points, matrix.wide), 0))
        .withMessageEndingWith(": m.size is null");
    points.close();
    assertThatIllegalStateException()
        .isThrownBy(() -> kernels.fill(ONE, matrix, 0))
        .withMessageContaining("m.points is closed");
  }

  @Kernel
  static void swapOdd(RecordArray<Vec3> points) {
    int i = globalIdX();
    if (i < points.length() && i % 2 == 1) {
      Vec3 p = points.get(i);
      points.set(i, new Vec3(p.z, p.y, p.x));
    }
  }

  public static void unwrittenElementsKeepTheirIdentity(Device device) {
    Vec3[] points = new Vec3[100_000];
    java.util.Arrays.setAll(points, i -> new Vec3(i, 1, -i));
    Vec3[] before = points.clone();
    new RecordsLauncher(device).swapOdd(Grid.covering(points.length), points);
    for (int i = 0; i < points.length; i += 2) {
      assertThat(points[i] == before[i] && points[i + 1].equals(new Vec3(-i - 1, 1, i + 1))).isTrue();
    }
  }

  public static void aNullThatCouldBeReadIsRefused(Device device) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new RecordsLauncher(device).swapOdd(ONE, new Vec3[] {SAMPLE.v, null}))
        .withMessageContaining("points[1] is null");
  }

  @Kernel
  static void everyByte(Small[] out, Tally tally, int[] more) {
    int i = globalIdX();
    out[i] = new Small((byte) i);
    tally.runs.set(i, tally.runs.get(i) + 1);
    more[i]++;
  }

  public static void aSmallRecordOfAnyValueReplacesANull(Device device) {
    Small[] out = new Small[257];
    IntArray runs = device.ints(256);
    int[] more = new int[256];
    new RecordsLauncher(device).everyByte(Grid.covering(256), out, new Tally(runs), more);
    for (int i = 0; i < 256; i++) {
      assertThat(out[i]).isEqualTo(new Small((byte) i));
    }
    assertThat(out[256]).isNull();
    assertThat(runs.toArray()).containsOnly(1);
    assertThat(more).containsOnly(1);
  }

  @Kernel
  static void erase(Vec3[] a, RecordArray<Vec3> b, int which) {
    a[0] = which == 0 ? null : new Vec3(1, 1, 1);
    b.set(0, which == 1 ? null : new Vec3(1, 1, 1));
  }

  public static void storingNullIsANullPointerException(Device device) {
    for (int which : new int[] {0, 1}) {
      for (Vec3 old : new Vec3[] {null, SAMPLE.v}) {
        Vec3[] a = {old};
        assertThatThrownBy(() -> new RecordsLauncher(device).erase(ONE, a, new Vec3[1], which))
            .isInstanceOf(KernelException.class)
            .hasCauseInstanceOf(NullPointerException.class);
        assertThat(a).containsExactly(old);
      }
    }
  }

  public static void theHostMethodsWorkAndRefuseNull(Device device) {
    RecordArray<Vec3> array = device.records(Vec3.class, 1L << 32);
    array.set((1L << 32) - 1, SAMPLE.v);
    RecordArray<Vec3> end = array.slice((1L << 32) - 2, 2);
    Vec3[] copy = new Vec3[2];
    end.copyTo(copy);
    assertThat(copy).containsExactly(new Vec3(0, 0, 0), SAMPLE.v);
    end.copyFrom(new Vec3[] {copy[1], copy[0]});
    assertThat(end.get(0)).isEqualTo(SAMPLE.v);

    assertThatThrownBy(() -> end.get(2)).isInstanceOf(IndexOutOfBoundsException.class);
    assertThatIllegalArgumentException().isThrownBy(() -> end.set(0, null));
    Mixed holed = new Mixed((byte) 0, 0, false, null, (short) 0, SAMPLE.v, SAMPLE.n, 'c', 0);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> device.records(new Mixed[] {SAMPLE, holed}))
        .withMessage("element [1].color is null");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> device.records(Matrix.class, 1))
        .withMessageContainingAll("FloatArray", "Matrix");
    assertThatIllegalArgumentException().isThrownBy(() -> device.records(new Record[0]));
  }

  @Kernel
  static void count(Positive[] out) {
    out[1] = new Positive(5);
  }

  public static void aConstructorNeverFalsifiesAnElement(Device device) {
    RecordArray<Positive> array = device.records(Positive.class, 2);
    new RecordsLauncher(device).count(ONE, array);
    assertThat(array.get(1).n).isEqualTo(5);
    assertThatIllegalStateException().isThrownBy(array::toArray).withMessageContaining("refuses");

    RecordArray<Doubled> doubled = device.records(new Doubled[] {new Doubled(1)});
    if (device.name().equals("jvm")) {
      assertThat(doubled.get(0).n).isEqualTo(2);
    } else {
      assertThatIllegalStateException().isThrownBy(doubled::toArray).withMessageContaining("changes");
    }
  }
}
