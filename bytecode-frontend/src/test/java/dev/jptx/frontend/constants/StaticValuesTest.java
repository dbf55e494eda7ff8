package dev.jptx.frontend.constants;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.format.Reading;
import dev.jptx.frontend.ClassSource;
import dev.jptx.frontend.Input;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.launch.Expectation;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares predictions with what the JVM's initializers give. */
class StaticValuesTest {
  private static final StaticValues VALUES = new StaticValues(ClassSource::own);
  private static int runs;

  /** A field's name starts with what must be predicted of it: all, its length, or nothing. */
  static final class Samples {
    static int variable = 3;
    static final int ALL_FROM_A_VARIABLE = variable << 3;
    static final int ALL_FROM_ANOTHER_CLASS = Other.SIZES[1] + Other.SIZES.length;
    static final int NOTHING_FROM_ANOTHERS_VARIABLE = Other.variable;
    static final int NOTHING_FROM_OUTSIDE = Integer.getInteger("no.such.property", 4);
    static final int NOTHING_AFTER_A_BRANCH = NOTHING_FROM_OUTSIDE > 0 ? 1 : 2;
    static final long ALL_BY_RECURSION = factorial(20);
    static final double ALL_ROOT = Math.sqrt(2);
    static final double NOTHING_INEXACT = Math.exp(1);
    static final int ALL_POWER = (int) Math.pow(2, 10);
    static final float[] ALL_GAUSSIAN = gaussian(7, 1.5);
    static final double[] LENGTH_INEXACT = {Math.sin(1), 2};
    static final int[] LENGTH_BLANK = new int[9];
    static final int[] LENGTH_LARGE = new int[1 << 16];
    static final int[] LENGTH_BY_LAMBDA = {1, 2};
    static final int[] LENGTH_WITH_A_GAP = {1, NOTHING_FROM_OUTSIDE};
    static final int[] NOTHING_BY_STREAM = IntStream.range(0, 4).toArray();
    static final int[] ALL_CRC = new int[256];
    static final short[][] ALL_ROWS = new short[2][3];
    static final int NOTHING_STORED_TWICE;
    static final int NOTHING_ALSO_STORED_TWICE;

    static {
      assert variable == 3;
      for (int i = 0; i < 256; i++) {
        int crc = i;
        for (int bit = 0; bit < 8; bit++) {
          crc = (crc & 1) != 0 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
        }
        ALL_CRC[i] = crc;
      }
    }

    static final int ALL_AFTER_A_LOOP = Math.abs(-2);

    static {
      ALL_ROWS[1][2] = -7;
      Arrays.setAll(LENGTH_BY_LAMBDA, i -> 5);
      for (int i = 0; i < LENGTH_LARGE.length; i++) {
        LENGTH_LARGE[i] = i;
      }
    }

    static final long[] ALL_ARITHMETIC = arithmetic(-7, 1L << 40, -2.5f, Double.NaN);
    static final byte[][] ALL_JAGGED = {{-1}, {}, {2, 3}};
    static final int[] ALL_COPIED = copies();
    static final int NOTHING_TOO_SLOW = slow();
    static final int NOTHING_AFTER_TOO_SLOW = NOTHING_TOO_SLOW + 1;

    static {
      if (NOTHING_FROM_OUTSIDE < 0) {
        NOTHING_STORED_TWICE = 1;
        NOTHING_ALSO_STORED_TWICE = 1;
      } else {
        NOTHING_STORED_TWICE = 2;
        NOTHING_ALSO_STORED_TWICE = 2;
      }
    }

    static final char[] ALL_LAST = "ACGT".toCharArray();

    static long factorial(int n) {
      return n == 0 ? 1 : n * factorial(n - 1);
    }

    static float[] gaussian(int size, double sigma) {
      float[] weights = new float[size];
      double sum = 0;
      for (int i = 0; i < size; i++) {
        int x = i - size / 2;
        weights[i] = (float) Math.exp(-x * x / (2 * sigma * sigma));
        sum += weights[i];
      }
      for (int i = 0; i < size; i++) {
        weights[i] /= (float) sum;
      }
      return weights;
    }

    static long[] arithmetic(int i, long l, float f, double nan) {
      int chosen =
          switch (i) {
            case -7 -> 1;
            case 100 -> 2;
            default -> 3;
          };
      return new long[] {
        i / 2,
        i % 4,
        i >>> (i + 40),
        i >> 1,
        (i * 0x7fffffff) | 1,
        -l >>> i,
        l << i,
        l >> 3,
        l * l,
        l ^ i,
        (byte) (i * 30),
        (char) i,
        (short) (i << 13),
        (int) (f * 1e20f),
        (long) (f % 2 * 8),
        (long) nan,
        nan < 0 ? 1 : 0,
        nan >= 0 ? 1 : 0,
        l > i ? 1 : 0,
        chosen,
        Float.floatToRawIntBits(f / 3 + (l + 1)),
        Double.doubleToRawLongBits(-f / 3.0)
      };
    }

    static int[] copies() {
      int[] values = new int[4];
      Arrays.fill(values, 6);
      System.arraycopy(new int[] {1, 2}, 0, values, 1, 2);
      return Arrays.copyOf(values.clone(), 5);
    }

    static int slow() {
      int hash = 0;
      for (int i = 0; i < 1_000_000; i++) {
        hash = 31 * hash + i;
      }
      return hash;
    }
  }

  static final class Other {
    static final int[] SIZES = {4, 5};
    static int variable = 1;
  }

  static final class Counted {
    static final int[] TABLE = {1};

    static {
      runs++;
    }
  }

  private static Optional<Expectation> predict(Field field) {
    Input.Source source =
        new Input.Source(Reading.VALUE, field.getType().descriptorString(), List.of(), List.of());
    Input input =
        new Input(
            new KernelParameter(field.getName(), new KernelParameter.Unsigned(1)),
            field.getName(),
            new Input.Static(field.getDeclaringClass().getName()),
            List.of(field.getName()),
            Optional.empty(),
            Optional.of(source));
    return VALUES.of(List.of(input)).stream().findFirst();
  }

  private static Stream<Long> numbersOf(Object value) {
    if (value.getClass().isArray()) {
      int length = Array.getLength(value);
      return Stream.concat(
          Stream.of((long) length),
          IntStream.range(0, length).boxed().flatMap(i -> numbersOf(Array.get(value, i))));
    } else if (value instanceof Float single) {
      return numbersOf(Float.floatToRawIntBits(single));
    }
    return Stream.of(
        value instanceof Character letter ? (long) letter : ((Number) value).longValue());
  }

  static Stream<Field> samples() {
    return Stream.of(Samples.class.getDeclaredFields());
  }

  @ParameterizedTest
  @MethodSource("samples")
  void whatIsPredictedIsWhatTheJvmComputes(Field field) throws IllegalAccessException {
    Optional<Expectation> predicted = predict(field);
    Object actual = field.get(null);
    if (field.getName().startsWith("LENGTH")) {
      assertThat(predicted.map(Expectation::number)).contains((long) Array.getLength(actual));
      assertThat(predicted.flatMap(Expectation::contents)).isEmpty();
    } else if (!field.getName().startsWith("ALL")) {
      assertThat(predicted).isEmpty();
    } else if (actual instanceof Number number) {
      assertThat(predicted.map(Expectation::number))
          .as(field.getName())
          .contains(
              actual instanceof Double d ? Double.doubleToRawLongBits(d) : number.longValue());
    } else {
      assertThat(predicted.flatMap(Expectation::contents).map(Expectation.Contents::numbers))
          .as(field.getName())
          .contains(numbersOf(actual).toList());
    }
  }

  @Test
  void noInitializerRuns() throws NoSuchFieldException {
    assertThat(predict(Counted.class.getDeclaredField("TABLE"))).isPresent();
    assertThat(runs).isZero();
  }

  static final class Miscast {
    static final int[] TABLE = (int[]) text();

    static Object text() {
      return "x";
    }
  }

  static final class Copious {
    static final long[] TABLE = copied();

    static long[] copied() {
      long[] table = new long[4096];
      for (int i = 0; i < 20_000; i++) {
        table = table.clone();
      }
      return table;
    }
  }

  @Test
  void nothingIsPredictedOfAFailingCastOrOfTooManyCopies() throws NoSuchFieldException {
    assertThat(predict(Miscast.class.getDeclaredField("TABLE"))).isEmpty();
    assertThat(predict(Copious.class.getDeclaredField("TABLE"))).isEmpty();
  }
}
