package dev.jptx.runtime.intrinsic;

import static dev.jptx.Ptx.Lanes.TOGETHER;
import static dev.jptx.Ptx.Memory.NONE;
import static dev.jptx.Ptx.Memory.READS;

import dev.jptx.BFloat16Pair;
import dev.jptx.HalfPair;
import dev.jptx.Int4;
import dev.jptx.Mma;
import dev.jptx.Mma.Accumulator;
import dev.jptx.Ptx;
import dev.jptx.TileLayout;
import dev.jptx.Warp;
import dev.jptx.runtime.jvm.JvmLane;
import dev.jptx.runtime.jvm.JvmSpan;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * The instructions behind {@link Mma}. A register of each lane together hold an 8×8 matrix: lane
 * {@code 4r + p} has pair {@code p} of row {@code r}. B's matrices are held transposed.
 */
public final class Fragments {
  private Fragments() {}

  public interface Maker<B> {
    B make(int top, int bottom);
  }

  record Two(int first, int second) {}

  public static int row() {
    return Warp.lane() >> 2;
  }

  public static int column() {
    return (Warp.lane() & 3) * 2;
  }

  /** Each eight lanes give the addresses of one quarter's runs. */
  public static Int4 loadA(Object tile, TileLayout layout, int row, int column) {
    int lane = Warp.lane();
    int index = run(layout, row + (lane & 8), column + (lane >> 4 << 3));
    return layout.isRowMajor() ? four(tile, index) : fourTransposed(tile, index);
  }

  public static <B> B[] loadB(
      Object tile, TileLayout layout, int row, int column, B[] fragments, Maker<B> maker) {
    int lane = Warp.lane();
    int count = fragments.length;
    for (int i = 0; i + 1 < count; i += 2) {
      int index = run(layout, row + (lane & 8), column + i * Mma.N + (lane >> 4 << 3));
      Int4 both = layout.isRowMajor() ? fourTransposed(tile, index) : four(tile, index);
      fragments[i] = maker.make(both.x(), both.y());
      fragments[i + 1] = maker.make(both.z(), both.w());
    }
    if (count % 2 != 0) {
      int index = run(layout, row + (lane & 8), column + (count - 1) * Mma.N);
      Two last = layout.isRowMajor() ? twoTransposed(tile, index) : two(tile, index);
      fragments[count - 1] = maker.make(last.first, last.second);
    }
    return fragments;
  }

  /** Where the lane's run of the 8×8 matrix at this place starts. */
  private static int run(TileLayout layout, int row, int column) {
    int run = Warp.lane() & 7;
    return layout.isRowMajor() ? layout.index(row + run, column) : layout.index(row, column + run);
  }

  @Ptx(
      value = "ldmatrix.sync.aligned.m8n8.x4.%shared4.b16 {%0, %1, %2, %3}, [%4];",
      memory = READS,
      lanes = TOGETHER,
      bytes = 16,
      target = 75,
      version = 65)
  static Int4 four(Object tile, int index) {
    IntUnaryOperator pair = pairs(tile, index, /* transposed= */ false);
    return new Int4(pair.applyAsInt(0), pair.applyAsInt(1), pair.applyAsInt(2), pair.applyAsInt(3));
  }

  @Ptx(
      value = "ldmatrix.sync.aligned.m8n8.x4.trans.%shared4.b16 {%0, %1, %2, %3}, [%4];",
      memory = READS,
      lanes = TOGETHER,
      bytes = 16,
      target = 75,
      version = 65)
  private static Int4 fourTransposed(Object tile, int index) {
    IntUnaryOperator pair = pairs(tile, index, /* transposed= */ true);
    return new Int4(pair.applyAsInt(0), pair.applyAsInt(1), pair.applyAsInt(2), pair.applyAsInt(3));
  }

  @Ptx(
      value = "ldmatrix.sync.aligned.m8n8.x2.%shared2.b16 {%0, %1}, [%2];",
      memory = READS,
      lanes = TOGETHER,
      bytes = 16,
      target = 75,
      version = 65)
  static Two two(Object tile, int index) {
    IntUnaryOperator pair = pairs(tile, index, /* transposed= */ false);
    return new Two(pair.applyAsInt(0), pair.applyAsInt(1));
  }

  @Ptx(
      value = "ldmatrix.sync.aligned.m8n8.x2.trans.%shared2.b16 {%0, %1}, [%2];",
      memory = READS,
      lanes = TOGETHER,
      bytes = 16,
      target = 75,
      version = 65)
  private static Two twoTransposed(Object tile, int index) {
    IntUnaryOperator pair = pairs(tile, index, /* transposed= */ true);
    return new Two(pair.applyAsInt(0), pair.applyAsInt(1));
  }

  /** The lane's pair of each matrix that the warp addresses. */
  private static IntUnaryOperator pairs(Object tile, int index, boolean transposed) {
    JvmSpan span = new JvmSpan(tile, index, 16);
    short[] run = new short[8];
    for (int i = 0; i < run.length; i++) {
      run[i] = (short) (span.getInt(i / 2) >> (i % 2 * 16));
    }
    List<short[]> runs = JvmLane.current().gather("matrix load", run);
    int row = row();
    int column = column();
    return matrix ->
        transposed
            ? Pairs.pack(runs.get(8 * matrix + column)[row], runs.get(8 * matrix + column + 1)[row])
            : Pairs.pack(
                runs.get(8 * matrix + row)[column], runs.get(8 * matrix + row)[column + 1]);
  }

  static final String OPERANDS =
      " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%10, %11, %12, %13};";

  @Ptx(
      value = "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32" + OPERANDS,
      memory = NONE,
      lanes = TOGETHER,
      target = 80)
  public static Accumulator multiply(Mma.HalfA a, Mma.HalfB b, Accumulator c) {
    HalfPair[] pairs = {
      a.topLeft(), a.topRight(), a.bottomLeft(), a.bottomRight(), b.top(), b.bottom()
    };
    return multiply(i -> i % 2 == 0 ? pairs[i / 2].low() : pairs[i / 2].high(), c);
  }

  @Ptx(
      value = "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32" + OPERANDS,
      memory = NONE,
      lanes = TOGETHER,
      target = 80)
  public static Accumulator multiply(Mma.BFloat16A a, Mma.BFloat16B b, Accumulator c) {
    BFloat16Pair[] pairs = {
      a.topLeft(), a.topRight(), a.bottomLeft(), a.bottomRight(), b.top(), b.bottom()
    };
    return multiply(i -> i % 2 == 0 ? pairs[i / 2].low() : pairs[i / 2].high(), c);
  }

  private static Accumulator multiply(IntToDoubleFunction element, Accumulator c) {
    return multiply(IntStream.range(0, 12).mapToDouble(element).toArray(), c);
  }

  /** The lane's own elements are as many each of A's upper row, A's lower row, and B's column. */
  static Accumulator multiply(double[] own, Accumulator c) {
    double[] sums = sums(own, c.topLeft(), c.topRight(), c.bottomLeft(), c.bottomRight());
    return new Accumulator((float) sums[0], (float) sums[1], (float) sums[2], (float) sums[3]);
  }

  /** Adds the lane's four elements of the product to {@code sums}. */
  static double[] sums(double[] own, double... sums) {
    List<double[]> lanes = JvmLane.current().gather("matrix product", own);
    int each = own.length / 3;
    for (int element = 0; element < sums.length; element++) {
      for (int part = 0; part < 4; part++) {
        double[] a = lanes.get(4 * row() + part);
        double[] b = lanes.get(4 * (column() + element % 2) + part);
        for (int i = 0; i < each; i++) {
          sums[element] += a[element / 2 * each + i] * b[2 * each + i];
        }
      }
    }
    return sums;
  }
}
