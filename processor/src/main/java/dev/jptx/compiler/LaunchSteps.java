package dev.jptx.compiler;

import dev.jptx.format.PreconditionStep;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Special;
import dev.jptx.ir.launch.Formula;
import dev.jptx.ir.launch.Preconditions;
import dev.jptx.ir.launch.Requirement;
import dev.jptx.ptx.ParameterLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Writes requirements as the steps that a launcher follows; see {@code docs/formats.md}. */
final class LaunchSteps {
  private final ParameterLayout layout;
  private final List<String> steps = new ArrayList<>();
  private final Map<Formula, Integer> numbers = new HashMap<>();

  private LaunchSteps(ParameterLayout layout) {
    this.layout = layout;
  }

  static String write(List<Requirement> requirements, ParameterLayout layout) {
    LaunchSteps test = new LaunchSteps(layout);
    // The last to be added are the likeliest to fail, and a launch stops at the first that does.
    for (int i = requirements.size() - 1; i >= 0; i--) {
      Requirement requirement = requirements.get(i);
      test.steps.add(
          PreconditionStep.LE.with(
              test.number(requirement.smaller()), test.number(requirement.larger())));
    }
    return String.join(PreconditionStep.SEPARATOR, test.steps);
  }

  /** What each test of {@link #write} is for, in the same order. */
  static String reasons(List<Preconditions.Reasoned> requirements) {
    StringJoiner text = new StringJoiner(PreconditionStep.REASON_SEPARATOR);
    String last = "";
    for (int i = requirements.size() - 1; i >= 0; i--) {
      String reason = requirements.get(i).reason();
      text.add(reason.equals(last) ? "" : reason.replace(PreconditionStep.REASON_SEPARATOR, ","));
      last = reason;
    }
    return text.toString();
  }

  private int number(Formula formula) {
    Integer known = numbers.get(formula);
    if (known != null) {
      return known;
    }
    String step = step(formula.source());
    numbers.put(formula, steps.size());
    steps.add(step);
    return steps.size() - 1;
  }

  private String step(Formula.Source source) {
    if (source instanceof Formula.Operation operation) {
      return stepOf(operation.operator()).with(number(operation.left()), number(operation.right()));
    }
    if (source instanceof Formula.Constant constant) {
      return PreconditionStep.CONST.with(constant.value());
    }
    if (source instanceof Formula.Extent extent) {
      Special special = extent.special();
      return (special.kind() == Special.Kind.BLOCK_DIM
              ? PreconditionStep.BLOCK
              : PreconditionStep.GRID)
          .with(special.axis().index());
    }
    if (source instanceof Formula.Argument argument) {
      return read(argument.part());
    }
    return (source == Formula.Resource.RESIDENT_THREADS
            ? PreconditionStep.RESIDENT
            : PreconditionStep.SHARED)
        .with();
  }

  private static PreconditionStep stepOf(Formula.Operator operator) {
    return switch (operator) {
      case ADD -> PreconditionStep.ADD;
      case SUB -> PreconditionStep.SUB;
      case MUL -> PreconditionStep.MUL;
      case DIV -> PreconditionStep.DIV;
      case SHL -> PreconditionStep.SHL;
      case AND -> PreconditionStep.AND;
      case MIN -> PreconditionStep.MIN;
      case MAX -> PreconditionStep.MAX;
    };
  }

  /** Signed unless the part is narrower than its type and cannot be negative. */
  private String read(KernelParameter.Part part) {
    ParameterLayout.Slot word = layout.wordOf(part);
    return (part.range().isNonNegative() ? PreconditionStep.UNSIGNED : PreconditionStep.SIGNED)
        .with(word.offset(), word.size());
  }
}
