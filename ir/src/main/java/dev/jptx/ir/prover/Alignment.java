package dev.jptx.ir.prover;

import dev.jptx.ir.Aux;
import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.Symbol;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Loops;
import dev.jptx.ir.analysis.Polynomial;
import dev.jptx.ir.launch.KernelEntry;
import dev.jptx.ir.launch.Preconditions;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What integers and addresses leave when divided by a power of two, under preconditions. It reads
 * the same polynomials as the prover: each term must vanish, by its own zeros or by what a launch's
 * arguments contribute to it.
 */
public final class Alignment {
  private static final int MOST_STEPS = 200;

  /** A remainder, and the polynomials of arguments that must be multiples of something for it. */
  public record Residue(long remainder, Map<Polynomial, Integer> multiples) {
    /** Adds the preconditions under which it holds. */
    public void require(KernelEntry entry) {
      Preconditions preconditions = entry.preconditions();
      multiples.forEach(
          (number, power) -> {
            preconditions.requireMultiple(
                reason(number, power), preconditions.formulas().of(number.unwrapped()), power);
            entry.improve();
          });
    }

    private Residue and(Residue other, long combined) {
      Map<Polynomial, Integer> all = new LinkedHashMap<>(multiples);
      other.multiples.forEach((number, modulus) -> all.merge(number, modulus, Math::max));
      return new Residue(combined, all);
    }
  }

  private record Hypothesis(Residue residue, int modulus) {}

  private static final Residue ZERO = new Residue(0, Map.of());

  private final Loops loops;
  private final TrailingZeros zeros;
  private final Predicate<Value> takenForZero;
  private final Map<Value, Hypothesis> assumed = new HashMap<>();
  private int steps;

  public Alignment(Loops loops) {
    this(loops, value -> false);
  }

  public Alignment(Loops loops, Predicate<Value> takenForZero) {
    this.loops = loops;
    this.takenForZero = takenForZero;
    this.zeros = new TrailingZeros(loops.flow());
  }

  /** Adds the preconditions for {@code value + plus} to be a multiple. False if none would do. */
  public boolean require(KernelEntry entry, Value value, long plus, int modulus) {
    Residue residue = asMultiple(value, plus, modulus);
    if (residue != null) {
      residue.require(entry);
    }
    return residue != null;
  }

  private static String reason(Polynomial number, int modulus) {
    String text =
        number.terms().stream().map(Alignment::describe).collect(Collectors.joining(" + "));
    return number.has(value -> value.type().isAddress())
        ? text + " is aligned to " + modulus + " bytes"
        : text + " is a multiple of " + modulus;
  }

  private static String describe(Polynomial.Term term) {
    return term.factors().stream()
        .map(factor -> ((KernelParameter.Part) ((Value) factor).aux()).description())
        .collect(
            Collectors.joining(
                " * ", term.coefficient() == 1 ? "" : term.coefficient() + " * ", ""));
  }

  /** What a launch must meet for {@code value + plus} to be a multiple, or null. */
  public @Nullable Residue asMultiple(Value value, long plus, int modulus) {
    Residue residue = of(value, modulus);
    return residue != null && ((residue.remainder + plus) & (modulus - 1)) == 0 ? residue : null;
  }

  /** Null if no precondition settles it. */
  public @Nullable Residue of(Value value, int modulus) {
    steps = 0;
    return residue(value, modulus);
  }

  private @Nullable Residue residue(Value value, int modulus) {
    if (1 << zeros.of(value) >= modulus) {
      return ZERO;
    }
    Polynomial left = lowBits(value);
    Residue all = new Residue(left.constant(), Map.of());
    while (true) {
      Residue known = all;
      left = left.select(term -> !vanishes(term, modulus, known), 0);
      if (left.isConstant()) {
        return new Residue(all.remainder & (modulus - 1), all.multiples);
      }
      // Terms that vary come first: what they require may settle the others.
      Polynomial varying = left.filter(factor -> !factor.is(Op.ARGUMENT), true);
      List<Symbol> product =
          withoutArguments((varying.isConstant() ? left : varying).terms().get(0));
      Polynomial alike = left.select(term -> withoutArguments(term).equals(product), 0);
      Polynomial addresses = alike.filter(factor -> factor.type().isAddress(), true);
      Polynomial taken = addresses.isConstant() ? alike : addresses;
      Residue part = residue(taken, product, modulus);
      if (part == null) {
        return null;
      }
      all = all.and(part, all.remainder + part.remainder);
      left = left.minus(taken);
    }
  }

  /** For the terms that are arguments times this product of other values. */
  private @Nullable Residue residue(Polynomial terms, List<Symbol> product, int modulus) {
    Polynomial scale = terms;
    int spare = 0;
    for (Symbol factor : product) {
      scale = scale.coefficientOf(factor);
      spare += zeros.of((Value) factor);
    }
    long coefficients =
        scale.terms().stream()
            .mapToLong(Polynomial.Term::coefficient)
            .reduce(scale.constant() | modulus, (a, b) -> a | b);
    int shared = Long.numberOfTrailingZeros(coefficients);
    if (scale.constant() == 0) {
      // An odd coefficient says nothing of a lone term.
      long divisor = scale.size() == 1 ? scale.terms().get(0).coefficient() : 1L << shared;
      Polynomial number =
          Objects.requireNonNull(scale.dividedBy(Polynomial.constant(scale.type(), divisor)));
      return new Residue(0, Map.of(number, modulus >> (shared + spare)));
    }
    Value parameter = (Value) product.get(0);
    Residue residue =
        product.size() == 1 && parameter.is(Op.BLOCK_PARAMETER)
            ? ofParameter(parameter, modulus >> shared)
            : null;
    return residue == null || (residue.remainder != 0 && !scale.isConstant())
        ? null
        : new Residue(residue.remainder * scale.constant(), residue.multiples);
  }

  private boolean vanishes(Polynomial.Term term, int modulus, Residue known) {
    int count = Long.numberOfTrailingZeros(term.coefficient());
    for (Symbol factor : term.factors()) {
      int required = known.multiples.getOrDefault(Polynomial.symbol(Type.I32, factor), 1);
      count +=
          takenForZero.test((Value) factor)
              ? Integer.SIZE
              : Math.max(zeros.of((Value) factor), Integer.numberOfTrailingZeros(required));
    }
    return count >= Integer.numberOfTrailingZeros(modulus);
  }

  private static List<Symbol> withoutArguments(Polynomial.Term term) {
    return term.factors().stream().filter(factor -> !((Value) factor).is(Op.ARGUMENT)).toList();
  }

  /** A polynomial with the value's low 32 bits, through addresses and changes of width. */
  private Polynomial lowBits(Value value) {
    Polynomial sum = Polynomial.of(value, Type.I32, any -> true);
    for (Value part : sum.values()) {
      boolean adds = part.is(Op.OFFSET) || part.is(Op.ELEMENT);
      boolean keeps =
          Facts.isConversion(part) || (part.is(Op.BITCAST) && part.operand(0).type().isAddress());
      if ((adds || keeps) && ++steps <= MOST_STEPS) {
        Polynomial first = lowBits(part.operand(0));
        long scale = part.aux() instanceof Aux.Bytes size ? size.count() : 1;
        sum = sum.substitute(part, adds ? first.plus(lowBits(part.operand(1)), scale) : first);
      }
    }
    return sum;
  }

  /** All that is passed must agree; round a loop, by induction. */
  private @Nullable Residue ofParameter(Value parameter, int modulus) {
    BasicBlock block = loops.homeOf(parameter);
    Hypothesis hypothesis = assumed.get(parameter);
    if (block == null || hypothesis != null || ++steps > MOST_STEPS) {
      return hypothesis != null && hypothesis.modulus >= modulus ? hypothesis.residue : null;
    }
    Residue all = null;
    for (Value incoming : loops.flow().incoming(block, parameter)) {
      Residue passed = residue(incoming, modulus);
      if (passed == null || (all != null && all.remainder != passed.remainder)) {
        all = null;
        break;
      }
      all = all == null ? passed : all.and(passed, passed.remainder);
      assumed.put(parameter, new Hypothesis(all, modulus));
    }
    assumed.remove(parameter);
    return all;
  }
}
