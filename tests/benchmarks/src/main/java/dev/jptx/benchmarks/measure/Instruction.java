package dev.jptx.benchmarks.measure;

import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A line of SASS, such as {@code @P0 LDG.E.128 R4, desc[UR4][R2.64]}.
 *
 * @param guard its predicate with the {@code @}, or empty
 */
public record Instruction(String guard, String opcode, String operands) {
  private static final Pattern REGISTER = Pattern.compile("\\bR(\\d+)");

  /** Whether the opcode is {@code name}, perhaps with further modifiers. */
  public boolean is(String name) {
    return opcode.equals(name) || opcode.startsWith(name + ".");
  }

  /** What a load or a store moves. */
  public int bytes() {
    for (int bits = 8; bits <= 128; bits *= 2) {
      if (opcode.matches(".*\\.[US]?" + bits + "(\\..*)?")) {
        return bits / 8;
      }
    }
    return 4;
  }

  /** The numbers of the registers that it names. */
  public IntStream registers() {
    return REGISTER.matcher(operands).results().mapToInt(name -> Integer.parseInt(name.group(1)));
  }

  /** The registers that a load fills. */
  public IntStream loaded() {
    int first = registers().findFirst().orElseThrow();
    return IntStream.range(first, first + (bytes() + 3) / 4);
  }

  @Override
  public String toString() {
    return (guard + " " + opcode + " " + operands).strip();
  }
}
