package dev.jptx.ir.launch;

import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Range;
import dev.jptx.ir.Special;
import dev.jptx.ir.Type;
import dev.jptx.ir.launch.Formula.Operator;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an entry takes for granted, and so what a launcher must test before it picks that entry. */
public final class Preconditions {
  /** Of requirements that differ only in a constant, the strictest is enough. */
  private record Family(@Nullable Formula smaller, @Nullable Formula larger) {
    static Family of(Requirement requirement) {
      return new Family(variable(requirement.smaller()), variable(requirement.larger()));
    }

    private static @Nullable Formula variable(Formula formula) {
      Range range = formula.range();
      return range.isExact() && range.fits(Type.I32) ? null : Formulas.variableTerm(formula);
    }
  }

  /** A requirement, and what it means in a user's words. */
  public record Reasoned(Requirement requirement, String reason) {}

  private final Formulas formulas;
  private final Map<Family, Reasoned> requirements = new LinkedHashMap<>();
  private final Map<Formula, Integer> multiples = new HashMap<>();
  private List<Expectation> expectations = List.of();

  /** Here {@code block} is the kernel's fixed block, or empty. */
  public Preconditions(List<Integer> block) {
    formulas = new Formulas(block);
  }

  private Preconditions(Preconditions other) {
    formulas = other.formulas;
    requirements.putAll(other.requirements);
    expectations = other.expectations;
    multiples.putAll(other.multiples);
  }

  public Preconditions copy() {
    return new Preconditions(this);
  }

  public Formulas formulas() {
    return formulas;
  }

  /** What a pass may require at little risk of turning a launch away. */
  public List<Expectation> expectations() {
    return expectations;
  }

  public void expect(List<Expectation> all) {
    expectations = List.copyOf(all);
  }

  public List<Requirement> requirements() {
    return requirements.values().stream().map(Reasoned::requirement).toList();
  }

  public List<Reasoned> withReasons() {
    return List.copyOf(requirements.values());
  }

  /** The parameters that the launcher reads to test them. */
  public Set<KernelParameter> parameters() {
    Set<KernelParameter> parameters = new HashSet<>();
    Set<Formula> seen = new HashSet<>();
    Deque<Formula> pending = new ArrayDeque<>();
    requirements().forEach(one -> pending.addAll(List.of(one.smaller(), one.larger())));
    while (!pending.isEmpty()) {
      Formula formula = pending.pop();
      if (formula.source() instanceof Formula.Argument argument) {
        parameters.add(argument.part().parameter());
      } else if (seen.add(formula)) {
        pending.addAll(formula.operands());
      }
    }
    return parameters;
  }

  /** The requirements, in a user's words. */
  public List<String> reasons() {
    return requirements.values().stream().map(Reasoned::reason).distinct().toList();
  }

  public void require(String reason, Collection<Requirement> all) {
    for (Requirement next : all) {
      if (!next.isAlwaysMet()) {
        requirements.merge(
            Family.of(next),
            new Reasoned(next, reason),
            (a, b) -> excess(a.requirement) >= excess(b.requirement) ? a : b);
      }
    }
  }

  private static long excess(Requirement requirement) {
    return constantOf(requirement.smaller()) - constantOf(requirement.larger());
  }

  private static long constantOf(Formula formula) {
    return Family.variable(formula) == null
        ? formula.range().min()
        : Formulas.constantTerm(formula);
  }

  public void requireIntIds(Special.Axis axis) {
    requireAtMost("thread ids fit an int", formulas.threads(axis), formulas.of(Integer.MAX_VALUE));
  }

  public void requireAtMost(String reason, Formula smaller, Formula larger) {
    require(reason, List.of(new Requirement(smaller, larger)));
  }

  /** Of several powers for one number, only the largest is kept. */
  public void requireMultiple(String reason, Formula number, int powerOfTwo) {
    int earlier = multiples.getOrDefault(number, 1);
    if (earlier < powerOfTwo) {
      multiples.put(number, powerOfTwo);
      if (earlier > 1) {
        requirements.remove(Family.of(isMultiple(number, earlier)));
      }
      require(reason, List.of(isMultiple(number, powerOfTwo)));
    }
  }

  /** Whether an argument other than an address must be a multiple. */
  public boolean requiresRoundSizes() {
    return multiples.keySet().stream().anyMatch(Preconditions::hasSize);
  }

  private static boolean hasSize(Formula number) {
    return number.source() instanceof Formula.Argument argument
        ? !argument.part().type().isAddress()
        : number.operands().stream().anyMatch(Preconditions::hasSize);
  }

  private Requirement isMultiple(Formula number, int powerOfTwo) {
    return new Requirement(formulas.apply(Operator.AND, number, powerOfTwo - 1L), formulas.of(0));
  }

  /** Or, if they may coincide, that they start at one address. */
  public void requireDisjoint(KernelParameter a, KernelParameter b, boolean mayCoincide) {
    Formula overlap = formulas.apply(Operator.MIN, overhang(a, b), overhang(b, a));
    if (mayCoincide) {
      Formula first = formulas.of(a.parts().get(0));
      Formula second = formulas.of(b.parts().get(0));
      Formula apart =
          formulas.apply(
              Operator.MAX,
              formulas.apply(Operator.SUB, first, second),
              formulas.apply(Operator.SUB, second, first));
      overlap = formulas.apply(Operator.MIN, overlap, apart);
    }
    requireAtMost("no written array overlaps another", overlap, formulas.of(0));
  }

  /** How far one array ends past the start of another. */
  private Formula overhang(KernelParameter first, KernelParameter second) {
    Formula bytes =
        formulas.apply(
            Operator.MUL,
            formulas.of(first.parts().get(1)),
            ((KernelParameter.Array) first.shape()).elementBytes());
    Formula end = formulas.apply(Operator.ADD, formulas.of(first.parts().get(0)), bytes);
    return formulas.apply(Operator.SUB, end, formulas.of(second.parts().get(0)));
  }
}
