package dev.jptx.ir.analysis;

import dev.jptx.ir.Builder;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An integer as a sum of products, wrapping as its type does. It tells how far two indices are
 * apart, however each was written.
 *
 * @param terms the coefficient of each product, whose factors are in the order of their ids
 */
public record Polynomial(Type type, Map<List<Value>, Long> terms) {
  private static final int DEEPEST = 8;
  private static final int MOST_TERMS = 12;
  private static final Comparator<Value> BY_ID = (a, b) -> a.id() - b.id();

  public static Polynomial of(Value value) {
    return of(value, DEEPEST);
  }

  private static Polynomial of(Value value, int depth) {
    if (value.isConstant()) {
      return constant(value.type(), value.bits());
    }
    Polynomial expanded = depth == 0 ? null : expand(value, depth - 1);
    return expanded == null || expanded.terms.size() > MOST_TERMS
        ? new Polynomial(value.type(), Map.of(List.of(value), 1L))
        : expanded;
  }

  private static @Nullable Polynomial expand(Value value, int depth) {
    return switch (value.op()) {
      case ADD -> of(value.operand(0), depth).plus(of(value.operand(1), depth), 1);
      case SUB -> of(value.operand(0), depth).plus(of(value.operand(1), depth), -1);
      case MUL -> of(value.operand(0), depth).times(of(value.operand(1), depth));
      case SHL ->
          value.operand(1).isConstant()
              ? of(value.operand(0), depth)
                  .times(constant(value.type(), 1L << value.operand(1).bits()))
              : null;
      default -> null;
    };
  }

  public static Polynomial constant(Type type, long value) {
    return new Polynomial(
        type, type.wrap(value) == 0 ? Map.of() : Map.of(List.of(), type.wrap(value)));
  }

  /** {@code this + scale * other} */
  public Polynomial plus(Polynomial other, long scale) {
    Polynomial sum = new Polynomial(type, new LinkedHashMap<>(terms));
    for (Map.Entry<List<Value>, Long> term : other.terms.entrySet()) {
      sum.add(term.getKey(), scale * term.getValue());
    }
    return sum;
  }

  private Polynomial times(Polynomial other) {
    Polynomial product = new Polynomial(type, new LinkedHashMap<>());
    for (Map.Entry<List<Value>, Long> left : terms.entrySet()) {
      for (Map.Entry<List<Value>, Long> right : other.terms.entrySet()) {
        List<Value> factors = new ArrayList<>(left.getKey());
        factors.addAll(right.getKey());
        factors.sort(BY_ID);
        product.add(factors, left.getValue() * right.getValue());
      }
    }
    return product;
  }

  private void add(List<Value> product, long coefficient) {
    long sum = type.wrap(terms.getOrDefault(product, 0L) + coefficient);
    if (sum == 0) {
      terms.remove(product);
    } else {
      terms.put(product, sum);
    }
  }

  /** The terms that have a factor of some kind, or those that have none. */
  public Polynomial filter(Predicate<Value> kind, boolean has) {
    Polynomial part = new Polynomial(type, new LinkedHashMap<>());
    for (Map.Entry<List<Value>, Long> term : terms.entrySet()) {
      if (hasFactor(term.getKey(), kind) == has) {
        part.terms.put(term.getKey(), term.getValue());
      }
    }
    return part;
  }

  private static boolean hasFactor(List<Value> product, Predicate<Value> kind) {
    for (Value factor : product) {
      if (kind.test(factor)) {
        return true;
      }
    }
    return false;
  }

  /** Emits {@code start + this}. Factors that pass the test are multiplied in last. */
  public Value emit(Builder out, Value start, Predicate<Value> late) {
    List<Value[]> products = new ArrayList<>();
    for (List<Value> product : terms.keySet()) {
      products.add(product.toArray(new Value[0]));
    }
    // In a fixed order, so that equal sums become one value.
    products.sort((a, b) -> Arrays.compare(a, b, BY_ID));
    Value sum = start;
    for (Value[] product : products) {
      Value term = out.constant(type, coefficient(product));
      Arrays.sort(product, (a, b) -> Boolean.compare(late.test(a), late.test(b)));
      for (Value factor : product) {
        term = out.emit(Op.MUL, term, factor.current());
      }
      sum = out.emit(Op.ADD, sum, term);
    }
    return sum;
  }

  public boolean isConstant() {
    return terms.size() == (terms.containsKey(List.of()) ? 1 : 0);
  }

  public long coefficient(Value... factors) {
    return terms.getOrDefault(List.of(factors), 0L);
  }
}
