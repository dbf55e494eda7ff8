package dev.jptx.ir;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BinaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RangeTest {
  @ParameterizedTest
  @EnumSource(names = {"I32", "I64"})
  void arithmeticIsExactOrElseUnknown(Type type) {
    List<Range> ranges = rangesBetweenEdges(type);
    for (Range x : ranges) {
      for (Range y : ranges) {
        assertThat(x.plus(y, type)).isEqualTo(expected(x, y, type, BigInteger::add));
        assertThat(x.minus(y, type)).isEqualTo(expected(x, y, type, BigInteger::subtract));
        assertThat(x.times(y, type)).isEqualTo(expected(x, y, type, BigInteger::multiply));
      }
    }
  }

  private static List<Range> rangesBetweenEdges(Type type) {
    Range all = Range.of(type);
    long[] edges = {
      all.min(), all.min() + 1, all.min() / 2, -2, -1, 0, 1, 2, all.max() / 2 + 1, all.max()
    };
    List<Range> ranges = new ArrayList<>();
    for (int low = 0; low < edges.length; low++) {
      for (int high = low; high < edges.length; high++) {
        ranges.add(new Range(edges[low], edges[high]));
      }
    }
    return ranges;
  }

  private static Range expected(Range x, Range y, Type type, BinaryOperator<BigInteger> exact) {
    List<BigInteger> corners = new ArrayList<>();
    for (long a : new long[] {x.min(), x.max()}) {
      for (long b : new long[] {y.min(), y.max()}) {
        corners.add(exact.apply(BigInteger.valueOf(a), BigInteger.valueOf(b)));
      }
    }
    return corners.stream().allMatch(corner -> corner.bitLength() < type.width())
        ? new Range(Collections.min(corners).longValue(), Collections.max(corners).longValue())
        : Range.of(type);
  }
}
