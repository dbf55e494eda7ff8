package dev.jptx.runtime.range.chain;

import dev.jptx.FloatRange;
import dev.jptx.runtime.reflect.Specializer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A source and the stages after it. Elements are pushed through it, as through a JDK stream.
 *
 * @param <S> the sink that takes its elements, such as {@code IntConsumer}
 * @param last the last of the user's lambdas, which lead back to the first
 * @param opener connects the source to a sink
 */
public record Chain<S>(
    IndexSpace<?> source,
    @Nullable Link last,
    boolean isFiltered,
    BiFunction<S, Stages, Feed<?>> opener) {

  /** A list of lambdas. */
  public record Link(@Nullable Link previous, Object function) {}

  /** Makes each {@link StageSink}. */
  public interface Stages {
    Object sink(Object function, int kind, Object next);
  }

  public static <S> Chain<S> of(IndexSpace<S> source) {
    return new Chain<>(source, null, false, (sink, stages) -> new Feed<>(source, sink));
  }

  public Chain<IntConsumer> mapToInt(Object mapper) {
    return stage(mapper, StageSink.TO_INT, isFiltered);
  }

  public Chain<LongConsumer> mapToLong(Object mapper) {
    return stage(mapper, StageSink.TO_LONG, isFiltered);
  }

  public Chain<FloatRange.Action> mapToFloat(Object mapper) {
    return stage(mapper, StageSink.TO_FLOAT, isFiltered);
  }

  public Chain<DoubleConsumer> mapToDouble(Object mapper) {
    return stage(mapper, StageSink.TO_DOUBLE, isFiltered);
  }

  public <R> Chain<Consumer<R>> mapToRecord(Object mapper) {
    return stage(mapper, StageSink.TO_RECORD, isFiltered);
  }

  /** Keeps the elements for which a test of the user's has that outcome. */
  public Chain<S> filter(Object test, boolean kept) {
    return stage(test, kept ? StageSink.KEEP : StageSink.DROP, true);
  }

  @SuppressWarnings("unchecked") // A stage is a sink of every type.
  private <N> Chain<N> stage(Object function, int kind, boolean filtered) {
    return new Chain<>(
        source,
        new Link(last, function),
        filtered,
        (next, stages) -> opener.apply((S) stages.sink(function, kind, next), stages));
  }

  /** Adds a stage of the runtime's, which makes a sink for this chain out of the sink after it. */
  public <N> Chain<N> adapt(Function<N, S> stage) {
    return new Chain<>(
        source, last, isFiltered, (next, stages) -> opener.apply(stage.apply(next), stages));
  }

  /** Notes a lambda of the user's. These identify the chain's kernel, and hold its arguments. */
  public Chain<S> with(Object function) {
    return new Chain<>(source, new Link(last, function), isFiltered, opener);
  }

  /** In a kernel. */
  public Feed<?> open(S sink) {
    return opener.apply(sink, (function, kind, next) -> new StageSink(function, kind, next, null));
  }

  /** Filters tell {@code positions} of the elements that they drop. */
  public Feed<?> openOnCpu(S sink, @Nullable Slots<?, ?> positions) {
    return opener.apply(
        sink,
        (function, kind, next) ->
            Specializer.create(
                StageSink.class,
                function.getClass(),
                next.getClass(),
                function,
                kind,
                next,
                positions));
  }

  /** The user's lambdas, in the order of the source. */
  public Object[] functions() {
    int count = 0;
    for (Link link = last; link != null; link = link.previous) {
      count++;
    }
    Object[] functions = new Object[count];
    for (Link link = last; link != null; link = link.previous) {
      functions[--count] = link.function;
    }
    return functions;
  }
}
