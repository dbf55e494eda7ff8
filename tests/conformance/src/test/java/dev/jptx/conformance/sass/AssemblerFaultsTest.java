package dev.jptx.conformance.sass;

import static dev.jptx.Gpu.globalIdX;
import static java.lang.Float.floatToRawIntBits;
import static java.lang.Float.intBitsToFloat;
import static java.lang.Integer.compareUnsigned;
import static java.lang.Integer.numberOfLeadingZeros;
import static java.lang.Integer.rotateLeft;
import static java.lang.Math.abs;
import static java.lang.Math.max;
import static java.lang.Math.min;

import dev.jptx.IntArray;
import dev.jptx.Kernel;
import dev.jptx.LongArray;
import dev.jptx.conformance.OnEveryDevice;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Java whose plainest PTX is miscompiled by ptxas. Here only a GPU can show that; {@link
 * AssembledCodeTest} runs the SASS of the same kernels.
 */
@SuppressWarnings("OperatorPrecedence")
class AssemblerFaultsTest extends OnEveryDevice<AssemblerFaultsTestLauncher> {
  AssemblerFaultsTest() {
    super(AssemblerFaultsTestLauncher::new);
  }

  static List<String> kernels() {
    return Inputs.kernelsOf(AssemblerFaultsTestLauncher.class);
  }

  @ParameterizedTest
  @MethodSource("kernels")
  void agreesWithJava(String kernel) {
    for (int n : Inputs.COUNTS) {
      assertResultsAgree(
          (on, launcher) -> {
            Inputs.Data after = Inputs.run(on, launcher, kernel, n);
            return List.of(after.ints(), after.longs());
          });
    }
  }

  private interface OfInts {
    int apply(int x, int y);
  }

  private interface OfLongs {
    long apply(long x, long y);
  }

  /** Gives each case inputs of its own, so that ptxas finds nothing for cases to share. */
  private static final class Cases {
    private final IntArray ints;
    private final LongArray longs;
    private int at;

    Cases(IntArray ints, LongArray longs) {
      this(ints, longs, Inputs.CASES);
    }

    Cases(IntArray ints, LongArray longs, int count) {
      this.ints = ints;
      this.longs = longs;
      this.at = count * globalIdX();
    }

    void ofInts(OfInts function) {
      ints.set(at, function.apply(ints.get(at), (int) longs.get(at)));
      at++;
    }

    void ofLongs(OfLongs function) {
      longs.set(at, function.apply(longs.get(at), ints.get(at)));
      at++;
    }

    /** The value, after a store that only a real branch can skip. For {@link #ofInts}. */
    int afterStore(int value) {
      longs.set(at, 5);
      return value;
    }

    long afterStore(long value) {
      ints.set(at, 5);
      return value;
    }

    float afterStore(float value) {
      longs.set(at, 5);
      return value;
    }
  }

  private static boolean never(int x) {
    return zero(x) == 2;
  }

  /** ptxas finds that this is 0, and jptx does not. */
  private static int zero(int x) {
    return (x | 8) & 8 ^ 8;
  }

  @Kernel
  static void absoluteValues(int n, IntArray ints, LongArray longs) {
    Cases cases = new Cases(ints, longs);
    cases.ofInts((x, y) -> abs(x) >= 0 ? 1 : 2);
    cases.ofInts((x, y) -> abs(y - x) < 0 ? 1 : 2);
    cases.ofInts((x, y) -> max(abs(x), y));
    cases.ofInts((x, y) -> compareUnsigned(0, -abs(x)) < 0 ? 1 : 2);
    cases.ofLongs((x, y) -> abs(x << 63) >= 0 ? 1 : 2);
    cases.ofLongs((x, y) -> abs(y << 32) < 0 ? 1 : 2);
  }

  @Kernel
  static void nestedExtremes(int n, IntArray ints, LongArray longs) {
    Cases cases = new Cases(ints, longs);
    cases.ofInts((x, y) -> max(max(y, -x), n));
    cases.ofInts((x, y) -> min(min(x, -y), x >> 7));
    cases.ofInts((x, y) -> max(max(x, -x), y));
    cases.ofLongs((x, y) -> max(max(y, -x), n));
    cases.ofInts(
        (x, y) -> {
          int most = n;
          int factor = x ^ y;
          for (int i = 0; i < 3; i++) {
            most = max(most, i - factor);
            factor *= y;
          }
          return most;
        });
  }

  private static int fourTimes(int start, int term) {
    return start + term + term + term + term;
  }

  private static int sum(int start, int term, int count) {
    int sum = start;
    for (int k = 0; k < count; k++) {
      sum += term;
    }
    return sum;
  }

  @Kernel
  static void repeatedQuotients(int n, IntArray ints, LongArray longs) {
    Cases cases = new Cases(ints, longs);
    cases.ofInts((x, y) -> fourTimes(y, (x & 1023) / 10));
    cases.ofInts((x, y) -> fourTimes(y, (int) (((long) x * n) >> 32)));
    cases.ofInts((x, y) -> fourTimes(y, Integer.divideUnsigned(x, 641)));
    cases.ofLongs((x, y) -> y + (x & 1023) / 10 + (x & 1023) / 10 + (x & 1023) / 10);
  }

  @Kernel
  static void quotientsInLoops(int n, IntArray ints, LongArray longs) {
    Cases cases = new Cases(ints, longs);
    cases.ofInts((x, y) -> sum(x, (int) ints.length() / 3, n));
    cases.ofInts((x, y) -> sum(y, (x & 0xffff) / 3, n));
    cases.ofInts((x, y) -> sum(y, (int) (((long) x * 77777) >> 32), n));
    cases.ofInts((x, y) -> sum(y, x / (n | 1), n));
  }

  @Kernel
  static void shiftedNegations(int n, IntArray ints, LongArray longs) {
    Cases cases = new Cases(ints, longs);
    cases.ofInts((x, y) -> 2 * n + (-x >>> 31) + 1);
    cases.ofInts((x, y) -> (n << 16) + (-x >>> 16) + y);
    cases.ofInts((x, y) -> (y << 8 | -x >>> 24) + n);
    cases.ofInts((x, y) -> (y << 8) + (-x >> 24 & 0xff) + n);
    cases.ofInts((x, y) -> rotateLeft(-x, 5) + y);
    cases.ofInts((x, y) -> (y << 13) + (-(n < y ? x : Integer.MAX_VALUE) >>> 19) + n);
    cases.ofLongs((x, y) -> (y << 16) + (-x >>> 48) + n);
    cases.ofLongs((x, y) -> (y << 32 | Integer.toUnsignedLong((int) -x)) >>> 5);
  }

  @Kernel
  static void negationsThatPtxasFinds(int n, IntArray ints, LongArray longs) {
    Cases cases = new Cases(ints, longs);
    cases.ofInts((x, y) -> (y << 16) + ((n - (x + n)) >>> 16) + n);
    cases.ofInts((x, y) -> (y << 16) + ((zero(y) - x) >>> 16) + n);
    cases.ofInts((x, y) -> (y << 16) + ((zero(y) - 1) * x >>> 16) + n);
    cases.ofInts((x, y) -> (y << 16) + ((-x ^ zero(y)) >>> 16) + n);
    cases.ofInts((x, y) -> (y << 16) + ((never(y) ? y : -x) >>> 16) + n);
    cases.ofInts((x, y) -> (y << 16) + ((never(y) ? cases.afterStore(y) : -x) >>> 16) + n);
    cases.ofInts((x, y) -> (y << 16) + ((-x & 0xffff0000) >>> 16) + n);
    cases.ofInts((x, y) -> (y << 16) + ((int) -(long) x >>> 16) + n);
  }

  @Kernel
  static void choicesOfOneAndAllOnes(int n, IntArray ints, LongArray longs) {
    Cases cases = new Cases(ints, longs);
    cases.ofInts((x, y) -> x != 4 ? cases.afterStore(-1) : 0x3f800000);
    cases.ofInts((x, y) -> x != 4 ? cases.afterStore(0x3f800000) : -1);
    cases.ofInts((x, y) -> x != 4 ? cases.afterStore(zero(y) - 1) : 0x3f800000);
    cases.ofInts((x, y) -> x != 4 ? cases.afterStore(-1) : (zero(y) + 127) << 23);
    cases.ofInts((x, y) -> x != 4 ? cases.afterStore(-1) : never(y) ? y : 0x3f800000);
    cases.ofInts(
        (x, y) -> floatToRawIntBits(x != 4 ? cases.afterStore(intBitsToFloat(-1)) : 1) >> 23 & 255);
    cases.ofLongs((x, y) -> x != 4 ? cases.afterStore(-1L) : 0x3f800000_3f800000L);
    cases.ofInts((x, y) -> x != 4 ? -1 : 0x3f800000);
  }

  @Kernel
  static void productsOfMultiples(int n, IntArray ints, LongArray longs) {
    Cases cases = new Cases(ints, longs);
    cases.ofInts((x, y) -> ((x | 1) << 20) * ((n | 1) << 13) >>> 1 & 1);
    cases.ofInts((x, y) -> square((x << 8 ^ 8) << 14) & 4);
    cases.ofInts((x, y) -> square((4 * x + 2) * 65536) << 29);
    cases.ofInts((x, y) -> square((100 - (x << 4)) << 19) & 0x400);
    cases.ofInts((x, y) -> square(x << 18 | 1 << (16 + zero(y))) & 1);
    cases.ofInts((x, y) -> ((x | 1) << 20) * 0x6000 & 2);
    cases.ofLongs((x, y) -> ((x | 1) << 40) * ((y | 1) << 25) & 2);
    cases.ofLongs((x, y) -> (int) (((x | 1) << 20) * ((y | 1) << 13)) & 2);
  }

  private static int square(int x) {
    return x * x;
  }

  @Kernel
  static void shiftsOfNegativeValues(int n, IntArray ints, LongArray longs) {
    Cases cases = new Cases(ints, longs);
    cases.ofInts((x, y) -> compareUnsigned(0xc0000000, (x | 0xbb7dffd2) >> 3) >= 0 ? 1 : 2);
    cases.ofInts((x, y) -> (x | 128) << 24 >> 3 & 0xf0000000);
    cases.ofInts((x, y) -> (x & 0xffff ^ 0x80000000) >> 3 & 0xf0000000);
    cases.ofInts((x, y) -> (x | (zero(y) + 1) << 31) >> (3 + zero(y)) & 0xf0000000);
    cases.ofInts((x, y) -> (x | 0x80000001) / 4 & 0xc0000000);
    cases.ofInts((x, y) -> (y < 0 ? x | 0x80000000 : y | 0xc0000000) >> 8 & 0xff000000);
    cases.ofLongs((x, y) -> (x | Long.MIN_VALUE) >> 35 & 0xf0000000L);
    cases.ofLongs((x, y) -> (int) ((x | Long.MIN_VALUE) >> 32) >> 3 & 0xf0000000);
  }

  /** Only ptxas finds how many trips the loops make. */
  @Kernel
  static void constantsOfUnrolledLoops(int n, IntArray ints, LongArray longs) {
    Cases cases = new Cases(ints, longs);
    cases.ofInts((x, y) -> sumOver(zero(y), 32, k -> (x | 1 << k) >> 3 & 0xf0000000));
    cases.ofInts((x, y) -> sumOver(zero(y), 20, k -> square((x | 1) << k) & 4));
    cases.ofInts((x, y) -> sumOver(zero(y), 3, k -> (y << 16) + (k - x >>> 16)));
  }

  private static int sumOver(int from, int to, IntUnaryOperator term) {
    int sum = 0;
    for (int k = from; k < to; k++) {
      sum += term.applyAsInt(k);
    }
    return sum;
  }

  @Kernel
  static void complementsOfKnownValues(int n, IntArray ints, LongArray longs) {
    Cases cases = new Cases(ints, longs);
    cases.ofInts((x, y) -> x == 4 ? cases.afterStore(~x ^ y) : n);
    cases.ofInts((x, y) -> x != 4 && !never(y) ? n : cases.afterStore(~x ^ y));
    cases.ofInts((x, y) -> x == 4 || never(y) ? cases.afterStore(~x ^ y) : n);
    cases.ofInts((x, y) -> x == 0 || never(y) ? cases.afterStore(numberOfLeadingZeros(~x)) : n);
    cases.ofInts((x, y) -> never(y) || x == 4 ? ~x & y : cases.afterStore(n));
    cases.ofInts((x, y) -> !never(y) && x != 4 ? cases.afterStore(n) : ~x ^ y);
    cases.ofLongs((x, y) -> x == 4 || never((int) y) ? cases.afterStore(~x ^ y) : n);
    cases.ofLongs((x, y) -> x != 4 && !never((int) y) ? n : cases.afterStore(~x ^ y));
  }

  private static int countDown(int trips, int start, IntUnaryOperator step) {
    int value = start;
    for (int left = trips; left != 0; left--) {
      value = step.applyAsInt(value);
    }
    return value;
  }

  @Kernel
  static void negatedMaxValues(int n, IntArray ints, LongArray longs) {
    Cases cases = new Cases(ints, longs);
    int most = Integer.MAX_VALUE;
    cases.ofInts((x, y) -> 430 - countDown(zero(x) + 4, 0, v -> most));
    cases.ofInts(
        (x, y) -> y - countDown(zero(x) + 4, countDown(zero(y) + 1, 0, v -> v + 1), v -> most));
    cases.ofInts(
        (x, y) -> countDown(zero(x) + countDown(zero(y) + 1, 0, v -> v + 1), most, v -> -v));
    cases.ofInts(
        (x, y) -> x != 32 ? cases.afterStore(zero(y) + 1 - (0x80000000 - (zero(x) + 1))) : 1);
    cases.ofInts((x, y) -> x == 0 ? cases.afterStore((x - ((zero(y) - 1) >>> 1)) >>> 8) : x - 1);
    cases.ofInts(
        (x, y) ->
            x < 32 ? cases.afterStore(y & 77 - (most - 1 + Integer.bitCount(zero(y) + 16))) : 0);
    cases.ofLongs(
        (x, y) ->
            y
                - countDown(
                    zero((int) x) + countDown(zero((int) y) + 1, 0, v -> v + 1), most, v -> -v));
    cases.ofInts((x, y) -> y - countDown(zero(x) + 1, x, v -> most));
  }

  /** Other forms that ptxas is known to get wrong, though not in the PTX that jptx writes. */
  @Kernel
  static void formsThatNeedNoWorkaround(int n, IntArray ints, LongArray longs) {
    Cases cases = new Cases(ints, longs);
    cases.ofInts(
        (x, y) -> x <= n ? compareUnsigned(n, x) >= 0 ? cases.afterStore(8 * x) : y : x << 11);
    cases.ofInts((x, y) -> x < y ? compareUnsigned(x, y) < 0 ? cases.afterStore(8 * x) : y : n);
    cases.ofInts(
        (x, y) -> compareUnsigned(x == 32 ? 0 : -1, zero(y)) >= 0 ? cases.afterStore(27) : n);
    cases.ofInts((x, y) -> rotateLeft(x == 0 ? 1 : 0, 13) + y);
    cases.ofInts((x, y) -> 430 - (never(y) ? cases.afterStore(x) : Integer.MAX_VALUE));
    cases.ofInts((x, y) -> x != 32 ? cases.afterStore(32 - Integer.reverse(zero(y) - 2)) : 0);
    cases.ofInts((x, y) -> min(compareUnsigned(x << 26 | 24, 0) > 0 ? x << 26 | 24 : 0, 0));
  }

  /** No fault is known here, but random kernels seldom reach {@code dp4a} and its permutations. */
  @Kernel
  static void dotProducts(int n, IntArray ints, LongArray longs) {
    Cases cases = new Cases(ints, longs);
    cases.ofInts((x, y) -> n + sumOfFour(i -> (byte) (x >> 8 * i) * (byte) (y >> 24 - 8 * i)));
    cases.ofInts((x, y) -> sumOfFour(i -> ((x >> 8 * i + 4 & 15) - 8) * (y >> 8 * i & 255)));
    cases.ofInts((x, y) -> sumOfFour(i -> (byte) ((i < 2 ? x : -y) >> 8 * i) * (i - 2)));
  }

  private static int sumOfFour(IntUnaryOperator term) {
    return term.applyAsInt(0) + term.applyAsInt(1) + term.applyAsInt(2) + term.applyAsInt(3);
  }

  /** The kernels above have too many elements in a thread to get a grouped entry. */
  @Kernel
  static void inGroups(int n, IntArray ints, LongArray longs) {
    Cases cases = new Cases(ints, longs, 1);
    cases.ofInts(
        (x, y) ->
            fourTimes(y, (x & 1023) / 10)
                ^ (n << 16) + (-x >>> 16) + y
                ^ square((x | 1) << 17) & 4
                ^ (y | 0x80000000) >> 3 & 0xf0000000
                ^ max(max(y, -x), n)
                ^ (abs(x) >= 0 ? 1 : 2)
                ^ (x != 4 ? cases.afterStore(-1) : 0x3f800000));
  }
}
