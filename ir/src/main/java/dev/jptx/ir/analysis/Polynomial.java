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

/**
 * An integer as a sum of products, wrapping as its type does. It tells how far two indices are
 * apart, however each was written.
 *
 * @param terms the coefficient of each product, whose factors are in the order of their ids
 */
public record Polynomial(Type type, Map<List<Value>, Long> terms) {
  private static final int DEEPEST = 8;
  private static final int MOST_TERMS = 12;

  public static Polynomial of(Value value) {
    return of(value, DEEPEST);
  }

  private static Polynomial of(Value value, int depth) {
    Type type = value.type();
    Polynomial opaque = new Polynomial(type, Map.of(List.of(value), 1L));
    if (value.isConstant()) {
      return constant(type, value.bits());
    }
    Polynomial expanded =
        depth == 0
            ? opaque
            : switch (value.op()) {
              case ADD -> of(value.operand(0), depth - 1).plus(of(value.operand(1), depth - 1), 1);
              case SUB -> of(value.operand(0), depth - 1).plus(of(value.operand(1), depth - 1), -1);
              case MUL -> of(value.operand(0), depth - 1).times(of(value.operand(1), depth - 1));
              case SHL ->
                  value.operand(1).isConstant()
                      ? of(value.operand(0), depth - 1)
                          .times(constant(type, 1L << value.operand(1).bits()))
                      : opaque;
              default -> opaque;
            };
    return expanded.terms.size() > MOST_TERMS ? opaque : expanded;
  }

  private static Polynomial constant(Type type, long value) {
    return new Polynomial(
        type, type.wrap(value) == 0 ? Map.of() : Map.of(List.of(), type.wrap(value)));
  }

  /** {@code this + scale * other} */
  public Polynomial plus(Polynomial other, long scale) {
    Polynomial sum = new Polynomial(type, new LinkedHashMap<>(terms));
    other.terms.forEach((product, coefficient) -> sum.add(product, scale * coefficient));
    return sum;
  }

  private Polynomial times(Polynomial other) {
    Polynomial product = new Polynomial(type, new LinkedHashMap<>());
    terms.forEach(
        (left, a) ->
            other.terms.forEach(
                (right, b) -> {
                  List<Value> factors = new ArrayList<>(left);
                  factors.addAll(right);
                  factors.sort(Comparator.comparingInt(Value::id));
                  product.add(factors, a * b);
                }));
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
    Polynomial part = new Polynomial(type, new LinkedHashMap<>(terms));
    part.terms.keySet().removeIf(product -> product.stream().anyMatch(kind) != has);
    return part;
  }

  /** Emits {@code start + this}. Factors that pass the test are multiplied in last. */
  public Value emit(Builder out, Value start, Predicate<Value> late) {
    List<List<Value>> products = new ArrayList<>(terms.keySet());
    // In a fixed order, so that equal sums become one value.
    products.sort(
        Comparator.comparing(
            product -> product.stream().mapToInt(Value::id).toArray(), Arrays::compare));
    Value sum = start;
    for (List<Value> product : products) {
      Value term = out.constant(type, coefficient(product.toArray(new Value[0])));
      for (Value factor : product.stream().sorted(Comparator.comparing(late::test)).toList()) {
        term = out.emit(Op.MUL, term, factor.current());
      }
      sum = out.emit(Op.ADD, sum, term);
    }
    return sum;
  }

  public boolean isConstant() {
    return terms.keySet().stream().allMatch(List::isEmpty);
  }

  public long coefficient(Value... factors) {
    return terms.getOrDefault(List.of(factors), 0L);
  }
}
