package dev.jptx.frontend.library;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;

/**
 * Serves the static and default methods of {@link java.util.function} and {@link Comparator}, with
 * a class for each interface. A default method takes its receiver first.
 */
final class Functions {
  private Functions() {}

  static final class OfFunction {
    private OfFunction() {}

    static <T> Function<T, T> identity() {
      return x -> x;
    }

    static <T, R, V> Function<T, V> andThen(Function<T, R> self, Function<R, V> after) {
      requireNonNull(after);
      return x -> after.apply(self.apply(x));
    }

    static <T, R, V> Function<V, R> compose(Function<T, R> self, Function<V, T> before) {
      requireNonNull(before);
      return x -> self.apply(before.apply(x));
    }
  }

  static final class OfBiFunction {
    private OfBiFunction() {}

    static <T, U, R, V> BiFunction<T, U, V> andThen(
        BiFunction<T, U, R> self, Function<R, V> after) {
      requireNonNull(after);
      return (x, y) -> after.apply(self.apply(x, y));
    }
  }

  static final class OfUnaryOperator {
    private OfUnaryOperator() {}

    static <T> UnaryOperator<T> identity() {
      return x -> x;
    }
  }

  static final class OfBinaryOperator {
    private OfBinaryOperator() {}

    static <T> BinaryOperator<T> minBy(Comparator<T> order) {
      requireNonNull(order);
      return (x, y) -> order.compare(x, y) <= 0 ? x : y;
    }

    static <T> BinaryOperator<T> maxBy(Comparator<T> order) {
      requireNonNull(order);
      return (x, y) -> order.compare(x, y) >= 0 ? x : y;
    }
  }

  static final class OfIntUnaryOperator {
    private OfIntUnaryOperator() {}

    static IntUnaryOperator identity() {
      return x -> x;
    }

    static IntUnaryOperator andThen(IntUnaryOperator self, IntUnaryOperator after) {
      requireNonNull(after);
      return x -> after.applyAsInt(self.applyAsInt(x));
    }

    static IntUnaryOperator compose(IntUnaryOperator self, IntUnaryOperator before) {
      requireNonNull(before);
      return x -> self.applyAsInt(before.applyAsInt(x));
    }
  }

  static final class OfLongUnaryOperator {
    private OfLongUnaryOperator() {}

    static LongUnaryOperator identity() {
      return x -> x;
    }

    static LongUnaryOperator andThen(LongUnaryOperator self, LongUnaryOperator after) {
      requireNonNull(after);
      return x -> after.applyAsLong(self.applyAsLong(x));
    }

    static LongUnaryOperator compose(LongUnaryOperator self, LongUnaryOperator before) {
      requireNonNull(before);
      return x -> self.applyAsLong(before.applyAsLong(x));
    }
  }

  static final class OfDoubleUnaryOperator {
    private OfDoubleUnaryOperator() {}

    static DoubleUnaryOperator identity() {
      return x -> x;
    }

    static DoubleUnaryOperator andThen(DoubleUnaryOperator self, DoubleUnaryOperator after) {
      requireNonNull(after);
      return x -> after.applyAsDouble(self.applyAsDouble(x));
    }

    static DoubleUnaryOperator compose(DoubleUnaryOperator self, DoubleUnaryOperator before) {
      requireNonNull(before);
      return x -> self.applyAsDouble(before.applyAsDouble(x));
    }
  }

  static final class OfPredicate {
    private OfPredicate() {}

    static <T> Predicate<T> and(Predicate<T> self, Predicate<T> other) {
      requireNonNull(other);
      return x -> self.test(x) && other.test(x);
    }

    static <T> Predicate<T> or(Predicate<T> self, Predicate<T> other) {
      requireNonNull(other);
      return x -> self.test(x) || other.test(x);
    }

    static <T> Predicate<T> negate(Predicate<T> self) {
      return x -> !self.test(x);
    }

    static <T> Predicate<T> not(Predicate<T> target) {
      return target.negate();
    }
  }

  static final class OfBiPredicate {
    private OfBiPredicate() {}

    static <T, U> BiPredicate<T, U> and(BiPredicate<T, U> self, BiPredicate<T, U> other) {
      requireNonNull(other);
      return (x, y) -> self.test(x, y) && other.test(x, y);
    }

    static <T, U> BiPredicate<T, U> or(BiPredicate<T, U> self, BiPredicate<T, U> other) {
      requireNonNull(other);
      return (x, y) -> self.test(x, y) || other.test(x, y);
    }

    static <T, U> BiPredicate<T, U> negate(BiPredicate<T, U> self) {
      return (x, y) -> !self.test(x, y);
    }
  }

  static final class OfIntPredicate {
    private OfIntPredicate() {}

    static IntPredicate and(IntPredicate self, IntPredicate other) {
      requireNonNull(other);
      return x -> self.test(x) && other.test(x);
    }

    static IntPredicate or(IntPredicate self, IntPredicate other) {
      requireNonNull(other);
      return x -> self.test(x) || other.test(x);
    }

    static IntPredicate negate(IntPredicate self) {
      return x -> !self.test(x);
    }
  }

  static final class OfLongPredicate {
    private OfLongPredicate() {}

    static LongPredicate and(LongPredicate self, LongPredicate other) {
      requireNonNull(other);
      return x -> self.test(x) && other.test(x);
    }

    static LongPredicate or(LongPredicate self, LongPredicate other) {
      requireNonNull(other);
      return x -> self.test(x) || other.test(x);
    }

    static LongPredicate negate(LongPredicate self) {
      return x -> !self.test(x);
    }
  }

  static final class OfDoublePredicate {
    private OfDoublePredicate() {}

    static DoublePredicate and(DoublePredicate self, DoublePredicate other) {
      requireNonNull(other);
      return x -> self.test(x) && other.test(x);
    }

    static DoublePredicate or(DoublePredicate self, DoublePredicate other) {
      requireNonNull(other);
      return x -> self.test(x) || other.test(x);
    }

    static DoublePredicate negate(DoublePredicate self) {
      return x -> !self.test(x);
    }
  }

  static final class OfConsumer {
    private OfConsumer() {}

    static <T> Consumer<T> andThen(Consumer<T> self, Consumer<T> after) {
      requireNonNull(after);
      return x -> {
        self.accept(x);
        after.accept(x);
      };
    }
  }

  static final class OfBiConsumer {
    private OfBiConsumer() {}

    static <T, U> BiConsumer<T, U> andThen(BiConsumer<T, U> self, BiConsumer<T, U> after) {
      requireNonNull(after);
      return (x, y) -> {
        self.accept(x, y);
        after.accept(x, y);
      };
    }
  }

  static final class OfIntConsumer {
    private OfIntConsumer() {}

    static IntConsumer andThen(IntConsumer self, IntConsumer after) {
      requireNonNull(after);
      return x -> {
        self.accept(x);
        after.accept(x);
      };
    }
  }

  static final class OfLongConsumer {
    private OfLongConsumer() {}

    static LongConsumer andThen(LongConsumer self, LongConsumer after) {
      requireNonNull(after);
      return x -> {
        self.accept(x);
        after.accept(x);
      };
    }
  }

  static final class OfDoubleConsumer {
    private OfDoubleConsumer() {}

    static DoubleConsumer andThen(DoubleConsumer self, DoubleConsumer after) {
      requireNonNull(after);
      return x -> {
        self.accept(x);
        after.accept(x);
      };
    }
  }

  static final class OfComparator {
    private OfComparator() {}

    static <T extends Comparable<T>> Comparator<T> naturalOrder() {
      return (x, y) -> x.compareTo(y);
    }

    static <T extends Comparable<T>> Comparator<T> reverseOrder() {
      return (x, y) -> y.compareTo(x);
    }

    static <T> Comparator<T> reversed(Comparator<T> self) {
      return (x, y) -> self.compare(y, x);
    }

    static <T, K extends Comparable<K>> Comparator<T> comparing(Function<T, K> key) {
      return comparing(key, OfComparator.<K>naturalOrder());
    }

    static <T, K> Comparator<T> comparing(Function<T, K> key, Comparator<K> order) {
      requireNonNull(key);
      requireNonNull(order);
      return (x, y) -> order.compare(key.apply(x), key.apply(y));
    }

    static <T> Comparator<T> comparingInt(ToIntFunction<T> key) {
      requireNonNull(key);
      return (x, y) -> Integer.compare(key.applyAsInt(x), key.applyAsInt(y));
    }

    static <T> Comparator<T> comparingLong(ToLongFunction<T> key) {
      requireNonNull(key);
      return (x, y) -> Long.compare(key.applyAsLong(x), key.applyAsLong(y));
    }

    static <T> Comparator<T> comparingDouble(ToDoubleFunction<T> key) {
      requireNonNull(key);
      return (x, y) -> Double.compare(key.applyAsDouble(x), key.applyAsDouble(y));
    }

    static <T> Comparator<T> thenComparing(Comparator<T> self, Comparator<T> next) {
      requireNonNull(next);
      return (x, y) -> {
        int first = self.compare(x, y);
        return first != 0 ? first : next.compare(x, y);
      };
    }

    static <T, K extends Comparable<K>> Comparator<T> thenComparing(
        Comparator<T> self, Function<T, K> key) {
      return self.thenComparing(comparing(key));
    }

    static <T, K> Comparator<T> thenComparing(
        Comparator<T> self, Function<T, K> key, Comparator<K> order) {
      return self.thenComparing(comparing(key, order));
    }

    static <T> Comparator<T> thenComparingInt(Comparator<T> self, ToIntFunction<T> key) {
      return self.thenComparing(comparingInt(key));
    }

    static <T> Comparator<T> thenComparingLong(Comparator<T> self, ToLongFunction<T> key) {
      return self.thenComparing(comparingLong(key));
    }

    static <T> Comparator<T> thenComparingDouble(Comparator<T> self, ToDoubleFunction<T> key) {
      return self.thenComparing(comparingDouble(key));
    }
  }
}
