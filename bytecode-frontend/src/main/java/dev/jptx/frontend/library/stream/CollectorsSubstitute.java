package dev.jptx.frontend.library.stream;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collector;

/** Serves {@link java.util.stream.Collectors}, whose own collectors share a mutable set. */
final class CollectorsSubstitute {
  private record Into<T, C extends Collection<T>>(Supplier<C> supplier)
      implements Collector<T, C, C> {
    @Override
    public BiConsumer<C, T> accumulator() {
      return Collection::add;
    }

    @Override
    public BinaryOperator<C> combiner() {
      return (first, second) -> {
        first.addAll(second);
        return first;
      };
    }

    @Override
    public Function<C, C> finisher() {
      return Function.identity();
    }

    @Override
    public Set<Characteristics> characteristics() {
      return Set.of(Characteristics.IDENTITY_FINISH);
    }
  }

  private CollectorsSubstitute() {}

  static <T, C extends Collection<T>> Collector<T, ?, C> toCollection(Supplier<C> supplier) {
    return new Into<>(supplier);
  }

  static <T> Collector<T, ?, List<T>> toList() {
    return toCollection(ArrayList::new);
  }

  static <T> Collector<T, ?, Set<T>> toSet() {
    return toCollection(HashSet::new);
  }
}
