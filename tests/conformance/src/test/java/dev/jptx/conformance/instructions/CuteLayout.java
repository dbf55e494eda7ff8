package dev.jptx.conformance.instructions;

import java.util.List;
import java.util.stream.Stream;

/** A row of {@code hopper-layouts.txt}. */
record CuteLayout(List<Integer> firstBits, List<Integer> secondBits, long descriptor) {
  static CuteLayout named(String name) {
    String[] parts =
        Table.resource("hopper-layouts.txt")
            .lines()
            .map(line -> line.split("\\s*/\\s*", -1))
            .filter(row -> row[0].equals(name))
            .findFirst()
            .orElseThrow();
    return new CuteLayout(
        numbers(parts[1]),
        numbers(parts[2]),
        parts.length > 3 ? Long.parseUnsignedLong(parts[3], 16) : 0);
  }

  private static List<Integer> numbers(String text) {
    return Stream.of(text.split(" ", -1)).map(Integer::valueOf).toList();
  }

  int at(int first, int second) {
    return combine(firstBits, first) ^ combine(secondBits, second);
  }

  private static int combine(List<Integer> bits, int index) {
    int result = 0;
    for (int rest = index; rest != 0; rest &= rest - 1) {
      result ^= bits.get(Integer.numberOfTrailingZeros(rest));
    }
    return result;
  }
}
