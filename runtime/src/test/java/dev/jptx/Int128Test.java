package dev.jptx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.math.BigInteger;
import java.util.List;
import org.junit.jupiter.api.Test;

class Int128Test {
  private static final BigInteger MODULUS = BigInteger.ONE.shiftLeft(128);
  private static final List<Long> HALVES =
      List.of(
          0L, 1L, -1L, Long.MIN_VALUE, Long.MAX_VALUE, 0x123456789ABCDEF1L, 0xFEDCBA9876543210L);
  private static final List<Int128> VALUES =
      HALVES.stream().flatMap(high -> HALVES.stream().map(low -> new Int128(high, low))).toList();

  @Test
  void arithmeticAgreesWithBigInteger() {
    for (Int128 a : VALUES) {
      BigInteger x = a.toBigInteger();
      assertWraps(a.negate(), x.negate());
      assertWraps(a.not(), x.not());
      for (Int128 b : VALUES) {
        BigInteger y = b.toBigInteger();
        assertWraps(a.add(b), x.add(y));
        assertWraps(a.subtract(b), x.subtract(y));
        assertWraps(a.multiply(b), x.multiply(y));
        assertWraps(a.and(b), x.and(y));
        assertWraps(a.or(b), x.or(y));
        assertWraps(a.xor(b), x.xor(y));
        assertThat(a.compareTo(b)).isEqualTo(x.compareTo(y));
        assertThat(a.compareUnsigned(b)).isEqualTo(x.mod(MODULUS).compareTo(y.mod(MODULUS)));
      }
    }
  }

  @Test
  void shiftCountsAreMasked() {
    for (Int128 a : VALUES) {
      BigInteger x = a.toBigInteger();
      for (int count = -2; count < 131; count++) {
        assertWraps(a.shiftLeft(count), x.shiftLeft(count & 127));
        assertWraps(a.shiftRight(count), x.shiftRight(count & 127));
        assertWraps(a.shiftRightUnsigned(count), x.mod(MODULUS).shiftRight(count & 127));
      }
    }
  }

  @Test
  void conversionsKeepTheValue() {
    assertThat(Int128.of(-3)).hasToString("-3");
    assertThat(Int128.ofUnsigned(-1)).hasToString("18446744073709551615");
    BigInteger least = MODULUS.shiftRight(1).negate();
    assertThat(Int128.of(least)).isEqualTo(new Int128(Long.MIN_VALUE, 0));
    for (BigInteger beyond : List.of(MODULUS, least.subtract(BigInteger.ONE))) {
      assertThatExceptionOfType(ArithmeticException.class).isThrownBy(() -> Int128.of(beyond));
    }
  }

  private static void assertWraps(Int128 actual, BigInteger exact) {
    assertThat(actual).isEqualTo(Int128.of(exact.mod(MODULUS)));
  }
}
