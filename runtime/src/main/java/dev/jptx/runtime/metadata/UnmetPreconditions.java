package dev.jptx.runtime.metadata;

import dev.jptx.format.PreconditionStep;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says why a launch does not meet a fast entry's precondition, in the names of its arguments. */
public final class UnmetPreconditions {
  /** A longer expression is left out, and only its inputs are named. */
  private static final int MOST_CHARACTERS = 80;

  private static final String AXES = "XYZ";

  private final Metadata metadata;
  private final Precondition test;
  private final long[] values;

  /** Each step as a Java expression; null if it is too long or holds an address. */
  private final @Nullable String[] expressions;

  private UnmetPreconditions(Metadata metadata, Precondition test) {
    this.metadata = metadata;
    this.test = test;
    values = new long[test.length()];
    expressions = new String[test.length()];
  }

  /** For each thing that the entry needs and the launch lacks, what the launch has instead. */
  public static Map<String, String> of(
      Metadata metadata, FastEntry entry, ByteBuffer parameters, Shape shape, long resident) {
    Precondition test = entry.precondition();
    UnmetPreconditions words = new UnmetPreconditions(metadata, test);
    Map<String, String> unmet = new LinkedHashMap<>();
    for (int start = 0; start < test.length(); ) {
      int failed = test.runFrom(start, parameters, shape, resident, words.values);
      if (failed == test.length()) {
        break;
      }
      while (start <= failed) {
        words.express(start++);
      }
      unmet.putIfAbsent(words.reasonFor(failed, entry.reasons()), words.explain(failed));
      if (test.steps[failed] != PreconditionStep.LE) {
        break; // Later steps may need the value that overflowed.
      }
    }
    return unmet;
  }

  /** The reason for the first test from that step on. */
  private String reasonFor(int step, String stored) {
    String[] reasons = stored.split(PreconditionStep.REASON_SEPARATOR, -1);
    int index = 0;
    for (int i = 0; i < step; i++) {
      index += test.steps[i] == PreconditionStep.LE ? 1 : 0;
    }
    for (int i = Math.min(index, reasons.length - 1); i >= 0; i--) {
      if (!reasons[i].isEmpty()) {
        return reasons[i];
      }
    }
    return "the launch passes its test";
  }

  private String explain(int step) {
    String inputs = inputsOf(step);
    if (test.steps[step] != PreconditionStep.LE) {
      return "the test overflows with " + inputs;
    }
    for (Metadata.Expected table : metadata.expectedTables) {
      int flag = test.second[step];
      if (test.steps[flag] == PreconditionStep.UNSIGNED && test.first[flag] == table.offset()) {
        return "it holds something else, or the launch may write it";
      }
    }
    // A mask tests for a multiple, which the reason has said better.
    return expressions[step] == null || test.steps[test.first[step]] == PreconditionStep.AND
        ? "that is not so with " + inputs
        : expressions[step] + " is false with " + inputs;
  }

  private String inputsOf(int last) {
    BitSet used = new BitSet();
    used.set(last);
    for (int i = last; i >= 0; i = used.previousSetBit(i - 1)) {
      if (!isInput(i) && test.steps[i] != PreconditionStep.CONST) {
        used.set(test.first[i]);
        used.set(test.second[i]);
      }
    }
    Set<String> inputs = new LinkedHashSet<>();
    used.stream()
        .filter(i -> isInput(i) && !isUnusedAxis(i))
        .forEach(
            i ->
                inputs.add(
                    isAddress(i) ? "the address of " + name(i) : name(i) + " = " + values[i]));
    return inputs.isEmpty() ? "a launch of one dimension" : String.join(", ", inputs);
  }

  private boolean isInput(int step) {
    return switch (test.steps[step]) {
      case SIGNED, UNSIGNED, BLOCK, GRID, SHARED, RESIDENT -> true;
      default -> false;
    };
  }

  private boolean isUnusedAxis(int step) {
    return (test.steps[step] == PreconditionStep.BLOCK || test.steps[step] == PreconditionStep.GRID)
        && test.first[step] > 0
        && values[step] == 1;
  }

  private boolean isAddress(int step) {
    Metadata.Parameter parameter = parameterOf(step);
    return parameter != null && parameter.isArray() && parameter.offset() == test.first[step];
  }

  private Metadata.@Nullable Parameter parameterOf(int step) {
    if (test.steps[step] != PreconditionStep.SIGNED
        && test.steps[step] != PreconditionStep.UNSIGNED) {
      return null;
    }
    int offset = test.first[step];
    for (Metadata.Parameter one : metadata.parameters) {
      boolean holds =
          one.offset() >= 0 && one.offset() <= offset && offset < one.offset() + one.size();
      if (holds || (one.isArray() && one.lengthOffset() == offset)) {
        return one;
      }
    }
    return null;
  }

  private String name(int input) {
    return switch (test.steps[input]) {
      case BLOCK -> "blockDim" + AXES.charAt(test.first[input]);
      case GRID -> "gridDim" + AXES.charAt(test.first[input]);
      case SHARED -> "sharedBytes";
      case RESIDENT -> "residentThreads";
      default -> {
        Metadata.Parameter parameter = parameterOf(input);
        yield parameter == null
            ? "a hidden argument"
            : parameter.name() + (parameter.isArray() && !isAddress(input) ? ".length" : "");
      }
    };
  }

  private void express(int step) {
    if (test.steps[step] == PreconditionStep.CONST) {
      expressions[step] = Long.toString(values[step]);
    } else if (isInput(step)) {
      expressions[step] = isAddress(step) ? null : name(step);
    } else if (expressions[test.first[step]] != null && expressions[test.second[step]] != null) {
      String text = operation(step);
      expressions[step] = text.length() <= MOST_CHARACTERS ? text : null;
    }
  }

  private String operation(int step) {
    PreconditionStep kind = test.steps[step];
    int left = test.first[step];
    int right = test.second[step];
    if (kind == PreconditionStep.MIN || kind == PreconditionStep.MAX) {
      String function = kind == PreconditionStep.MIN ? "min(" : "max(";
      return function + expressions[left] + ", " + expressions[right] + ")";
    }
    int binding = precedence(step);
    if (kind == PreconditionStep.ADD
        && test.steps[right] == PreconditionStep.CONST
        && values[right] < 0) {
      return operand(left, binding) + " - " + Long.toUnsignedString(-values[right]);
    }
    String operator =
        switch (kind) {
          case ADD -> " + ";
          case SUB -> " - ";
          case MUL -> " * ";
          case DIV -> " / ";
          case SHL -> " << ";
          case AND -> " & ";
          default -> " <= ";
        };
    return operand(left, binding) + operator + operand(right, binding + 1);
  }

  private String operand(int step, int leastPrecedence) {
    String text = String.valueOf(expressions[step]);
    return precedence(step) < leastPrecedence ? "(" + text + ")" : text;
  }

  /** As in Java. */
  private int precedence(int step) {
    return switch (test.steps[step]) {
      case AND -> 0;
      case LE -> 1;
      case SHL -> 2;
      case ADD, SUB -> 3;
      case MUL, DIV -> 4;
      default -> 5;
    };
  }
}
