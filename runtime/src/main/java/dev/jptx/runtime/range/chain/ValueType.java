package dev.jptx.runtime.range.chain;

import dev.jptx.DeviceArray;
import dev.jptx.runtime.collective.WordCodec;
import java.lang.reflect.Array;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One of the five types of a chain's elements. Kernels use its boxes, which the compiler removes;
 * the CPU uses its {@link Slots}. An operator or a test is a lambda of the type's own interface.
 *
 * @param <T> the box of an element
 * @param <S> the sink of an element
 */
public interface ValueType<T, S> extends WordCodec<T> {
  Class<?> javaType();

  /** Whether an associative operator gives the same bits in every grouping. */
  boolean isExact();

  S sink(Consumer<T> receiver);

  /** Runs the action for each element. */
  S ignoring(Runnable action);

  T apply(Object operator, T earlier, T later);

  void store(DeviceArray<?> array, long index, T value);

  /** Takes an array of this type. */
  Slots<T, S> slots(Object array, @Nullable Object operator, Slots.Role role);

  default Slots<T, S> slots(Object array, @Nullable Object operator) {
    return slots(array, operator, Slots.Role.APPEND);
  }

  default Object newArray(int length) {
    return Array.newInstance(javaType(), length);
  }

  /** This type, given what the compiler has found of the chain's records. */
  default ValueType<T, S> ofRecords(Class<?> recordType, int recordWords) {
    return this;
  }

  /** A primitive type. */
  interface Numeric<T, S> extends ValueType<T, S> {
    T zero();

    T least();

    T greatest();

    Object sum();

    Object min();

    Object max();

    /** The elements as the {@code long}s or {@code double}s that an average sums. */
    Widened<?, ?> widen(Chain<S> chain);
  }

  /** A chain, and the type of its elements. */
  record Widened<T, S>(Chain<S> chain, Numeric<T, S> type) {}
}
