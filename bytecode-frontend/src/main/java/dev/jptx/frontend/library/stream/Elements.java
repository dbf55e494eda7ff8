package dev.jptx.frontend.library.stream;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The elements of a sequential stream, as a loop that pushes them to a sink. Once inlined, a whole
 * pipeline is that one loop. Primitives are boxed, which costs nothing.
 *
 * @param sized whether the JDK would know their number without running the loop
 * @param size that number, which for a collection is known only when the loop would run
 */
@SuppressWarnings("NullAway") // a stream's elements may be null
record Elements<T>(Source<T> source, boolean sized, LongSupplier size) {
  interface Source<T> {
    /** Stops once the sink returns false. */
    void push(Predicate<T> sink);
  }

  /** A variable that a sink can change. */
  private static final class Variable<V> {
    V value;

    Variable(V value) {
      this.value = value;
    }
  }

  private static <T> Elements<T> unsized(Source<T> source) {
    return new Elements<>(source, false, () -> 0);
  }

  static <T> Elements<T> of(Collection<T> collection) {
    Source<T> source =
        sink -> {
          Iterator<T> rest = collection.iterator();
          boolean wanted = true;
          while (wanted && rest.hasNext()) {
            wanted = sink.test(rest.next());
          }
        };
    return new Elements<>(source, true, collection::size);
  }

  static <T> Elements<T> iterate(T seed, Predicate<T> hasNext, UnaryOperator<T> next) {
    return unsized(
        sink -> {
          T element = seed;
          while (hasNext.test(element) && sink.test(element)) {
            element = next.apply(element);
          }
        });
  }

  static <T> Elements<T> generate(Supplier<T> supplier) {
    return iterate(0, none -> true, none -> 0).map(none -> supplier.get());
  }

  <R> Elements<R> map(Function<? super T, ? extends R> mapper) {
    return new Elements<>(sink -> source.push(x -> sink.test(mapper.apply(x))), sized, size);
  }

  Elements<T> peek(Consumer<? super T> action) {
    return map(
        x -> {
          action.accept(x);
          return x;
        });
  }

  Elements<T> filter(Predicate<? super T> wanted) {
    return unsized(sink -> source.push(x -> !wanted.test(x) || sink.test(x)));
  }

  /** The function pushes an element's replacements, and returns whether the sink took all. */
  <R> Elements<R> flatMap(BiPredicate<T, Predicate<R>> expand) {
    return unsized(sink -> source.push(x -> expand.test(x, sink)));
  }

  Elements<T> takeWhile(Predicate<? super T> wanted) {
    return unsized(sink -> source.push(x -> wanted.test(x) && sink.test(x)));
  }

  Elements<T> dropWhile(Predicate<? super T> unwanted) {
    return unsized(
        sink -> {
          boolean[] dropping = {true};
          source.push(
              x -> {
                dropping[0] = dropping[0] && unwanted.test(x);
                return dropping[0] || sink.test(x);
              });
        });
  }

  Elements<T> distinct() {
    return unsized(sink -> filter(new HashSet<>()::add).source.push(sink));
  }

  /** The function runs with the terminal operation, and keeps the number of the elements. */
  Elements<T> reorder(UnaryOperator<Elements<T>> function) {
    return new Elements<>(sink -> function.apply(this).source.push(sink), sized, size);
  }

  Elements<T> concat(Elements<T> next) {
    Source<T> both =
        sink -> {
          if (!anyMatch(sink.negate())) {
            next.source.push(sink);
          }
        };
    return new Elements<>(
        both, sized && next.sized, () -> saturatedSum(size.getAsLong(), next.size.getAsLong()));
  }

  /** No loop gets through more, and a later {@code limit} still has the right size. */
  private static long saturatedSum(long a, long b) {
    return a + Math.min(b, Long.MAX_VALUE - a);
  }

  Elements<T> limit(long most) {
    requireCount(most);
    return new Elements<>(
        sink -> {
          long[] left = {most};
          if (most > 0) {
            source.push(x -> sink.test(x) && --left[0] > 0);
          }
        },
        sized,
        () -> Math.min(size.getAsLong(), most));
  }

  Elements<T> skip(long count) {
    requireCount(count);
    return new Elements<>(
        sink -> {
          long[] left = {count};
          source.push(x -> left[0]-- > 0 || sink.test(x));
        },
        sized,
        () -> Math.max(0, size.getAsLong() - count));
  }

  private static void requireCount(long count) {
    if (count < 0) {
      throw new IllegalArgumentException(Long.toString(count));
    }
  }

  void forEach(Consumer<? super T> action) {
    source.push(
        x -> {
          action.accept(x);
          return true;
        });
  }

  <A> A reduce(A identity, BiFunction<A, ? super T, A> operator) {
    Variable<A> result = new Variable<>(identity);
    forEach(x -> result.value = operator.apply(result.value, x));
    return result.value;
  }

  Optional<T> reduce(BinaryOperator<T> operator) {
    Variable<@Nullable T> result = new Variable<>(null);
    boolean[] any = {false};
    forEach(
        x -> {
          result.value = any[0] ? operator.apply(result.value, x) : x;
          any[0] = true;
        });
    return any[0] ? Optional.of(result.value) : Optional.empty();
  }

  <R> R collect(R container, BiConsumer<R, ? super T> add) {
    forEach(x -> add.accept(container, x));
    return container;
  }

  Optional<T> findFirst() {
    return limit(1).reduce((first, none) -> first);
  }

  boolean anyMatch(Predicate<? super T> wanted) {
    boolean[] found = {false};
    source.push(
        x -> {
          found[0] = wanted.test(x);
          return !found[0];
        });
    return found[0];
  }

  /** Like the JDK's, it runs nothing if it knows the answer. */
  long count() {
    return sized ? size.getAsLong() : reduce(0L, (count, x) -> count + 1);
  }

  List<T> toList() {
    return collect(new ArrayList<>(), List::add);
  }

  /** The same elements, which it collects first if their number is not known. */
  Elements<T> counted() {
    return sized ? this : of(toList());
  }

  /** That of an array of all the elements, which are {@link #counted}. */
  int length() {
    return Math.toIntExact(size.getAsLong());
  }

  void forEachIndexed(ObjIntConsumer<T> action) {
    int[] index = {0};
    forEach(x -> action.accept(x, index[0]++));
  }
}
