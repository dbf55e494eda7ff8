package dev.jptx.runtime.metadata;

import dev.jptx.format.PreconditionStep;
import java.nio.ByteBuffer;
import java.util.function.IntPredicate;

/**
 * Whether a launch meets the preconditions of a fast entry, by the steps that {@code
 * docs/formats.md} specifies. Immutable, and allocates nothing.
 */
public final class Precondition {
  final PreconditionStep[] steps;
  final int[] first;
  final int[] second;
  private final long[] constants;

  /** Throws {@link IllegalArgumentException} if the text is damaged. */
  public Precondition(String text, int parameterBytes) {
    String[] lines = text.isEmpty() ? new String[0] : text.split(PreconditionStep.SEPARATOR, -1);
    steps = new PreconditionStep[lines.length];
    first = new int[lines.length];
    second = new int[lines.length];
    constants = new long[lines.length];
    for (int i = 0; i < lines.length; i++) {
      String[] words = lines[i].split(PreconditionStep.OPERAND_SEPARATOR, -1);
      PreconditionStep step = PreconditionStep.named(words[0]);
      steps[i] = step;
      require(words.length == 1 + step.operands(), lines[i]);
      if (step == PreconditionStep.CONST) {
        constants[i] = Long.parseLong(words[1]);
      } else if (step.operands() > 0) {
        first[i] = Integer.parseInt(words[1]);
        second[i] = Integer.parseInt(words[step.operands()]);
        require(first[i] >= 0 && second[i] >= 0 && isInRange(i, parameterBytes), lines[i]);
      }
    }
  }

  private boolean isInRange(int i, int parameterBytes) {
    return switch (steps[i]) {
      case BLOCK, GRID -> first[i] < 3;
      case SIGNED, UNSIGNED ->
          second[i] >= 1 && second[i] <= Long.BYTES && first[i] <= parameterBytes - second[i];
      default -> first[i] < i && second[i] < i;
    };
  }

  /** How many values {@link #holds} needs room for. */
  public int length() {
    return steps.length;
  }

  /** Whether all that it reads from the parameter buffer starts at such offsets. */
  public boolean readsOnly(IntPredicate offsets) {
    for (int i = 0; i < steps.length; i++) {
      if ((steps[i] == PreconditionStep.SIGNED || steps[i] == PreconditionStep.UNSIGNED)
          && !offsets.test(first[i])) {
        return false;
      }
    }
    return true;
  }

  private static void require(boolean sound, String step) {
    if (!sound) {
      throw new IllegalArgumentException("bad step '" + step + "' in a launch test");
    }
  }

  public boolean holds(ByteBuffer parameters, Shape shape, long residentThreads, long[] v) {
    return runFrom(0, parameters, shape, residentThreads, v) == steps.length;
  }

  /** Runs steps until one fails or overflows, and gives its number; or the length if none does. */
  int runFrom(int start, ByteBuffer parameters, Shape shape, long residentThreads, long[] v) {
    for (int i = start; i < steps.length; i++) {
      int a = first[i];
      int b = second[i];
      switch (steps[i]) {
        case CONST -> v[i] = constants[i];
        case RESIDENT -> v[i] = residentThreads;
        case SIGNED -> v[i] = signed(parameters, a, b);
        case UNSIGNED -> v[i] = signed(parameters, a, b) & (-1L >>> (-8 * b));
        case BLOCK -> v[i] = a == 0 ? shape.blockX : a == 1 ? shape.blockY : shape.blockZ;
        case GRID -> v[i] = a == 0 ? shape.gridX : a == 1 ? shape.gridY : shape.gridZ;
        case SHARED -> v[i] = shape.sharedBytes;
        case AND -> v[i] = v[a] & v[b];
        case MIN -> v[i] = Math.min(v[a], v[b]);
        case MAX -> v[i] = Math.max(v[a], v[b]);
        case LE -> {
          if (v[a] > v[b]) {
            return i;
          }
        }
        case ADD, SUB, MUL, DIV, SHL -> {
          try {
            v[i] = exact(steps[i], v[a], v[b]);
          } catch (ArithmeticException overflow) {
            return i;
          }
        }
      }
    }
    return steps.length;
  }

  private static long exact(PreconditionStep step, long x, long y) {
    return switch (step) {
      case ADD -> Math.addExact(x, y);
      case SUB -> Math.subtractExact(x, y);
      case MUL -> Math.multiplyExact(x, y);
      case SHL -> {
        if (y < 0 || y >= Long.SIZE - 1) {
          throw new ArithmeticException("no such power of two is a long");
        }
        yield Math.multiplyExact(x, 1L << y);
      }
      default -> y == -1 ? Math.negateExact(x) : x / y;
    };
  }

  private static long signed(ByteBuffer bytes, int offset, int size) {
    if (size == Long.BYTES || size == Integer.BYTES) {
      return size == Long.BYTES ? bytes.getLong(offset) : bytes.getInt(offset);
    }
    long value = bytes.get(offset + size - 1);
    for (int i = size - 2; i >= 0; i--) {
      value = value << 8 | (bytes.get(offset + i) & 0xff);
    }
    return value;
  }
}
