package dev.jptx.frontend.library;

import java.util.stream.IntStream;

/**
 * The characters of an integer's text, without a string. A decimal has a sign; in a radix that is a
 * power of two, the number is unsigned.
 */
final class Numerals {
  private Numerals() {}

  static int length(long number, int radix) {
    int length = hasSign(number, radix) ? 2 : 1;
    for (long rest = quotient(number, radix); rest != 0; rest = quotient(rest, radix)) {
      length++;
    }
    return length;
  }

  /** The index is in range. */
  static char charAt(long number, int radix, int index) {
    if (index == 0 && hasSign(number, radix)) {
      return '-';
    }
    long rest = number;
    for (int after = length(number, radix) - 1; after > index; after--) {
      rest = quotient(rest, radix);
    }
    int digit = (int) Math.abs(rest - quotient(rest, radix) * radix);
    return (char) (digit < 10 ? '0' + digit : 'a' + digit - 10);
  }

  static char[] toCharArray(long number, int radix) {
    char[] all = new char[length(number, radix)];
    for (int i = 0; i < all.length; i++) {
      all[i] = charAt(number, radix, i);
    }
    return all;
  }

  static IntStream chars(long number, int radix) {
    return IntStream.range(0, length(number, radix)).map(i -> charAt(number, radix, i));
  }

  private static boolean hasSign(long number, int radix) {
    return radix == 10 && number < 0;
  }

  private static long quotient(long number, int radix) {
    return radix == 10 ? number / 10 : number >>> Integer.numberOfTrailingZeros(radix);
  }
}
