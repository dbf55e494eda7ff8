package dev.jptx.runtime.range.chain;

import dev.jptx.DeviceArray;
import dev.jptx.RecordArray;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The type of a {@link dev.jptx.RecordRange}. For a kernel, the compiler writes the two
 * conversions. The host converts nothing, and learns the rest from the compiled chain.
 */
@SuppressWarnings("unchecked") // The range's own signatures have checked the type arguments.
public record RecordValues<R extends Record>(
    Class<?> javaType,
    int words,
    boolean isExact,
    @Nullable Function<R, int[]> takeApart,
    @Nullable Function<IntUnaryOperator, R> putTogether)
    implements ValueType<R, Consumer<R>> {
  /** On the host, until {@link #ofRecords} says more. */
  public RecordValues() {
    this(Record.class, 0, false, null, null);
  }

  /** In a kernel, which groups all records as if they rounded. */
  public RecordValues(
      int words, Function<R, int[]> takeApart, Function<IntUnaryOperator, R> putTogether) {
    this(Record.class, words, false, takeApart, putTogether);
  }

  /** Records that are only counted or tested have no words, and need not be flat. */
  @Override
  public RecordValues<R> ofRecords(Class<?> recordType, int recordWords) {
    return new RecordValues<>(
        recordType, recordWords, recordWords > 0 && !Rounding.BY_CLASS.get(recordType), null, null);
  }

  /** Whether a record holds a floating-point number, at any depth. */
  private static final class Rounding extends ClassValue<Boolean> {
    static final Rounding BY_CLASS = new Rounding();

    @Override
    protected Boolean computeValue(Class<?> type) {
      return type.isRecord()
          ? Arrays.stream(type.getRecordComponents()).anyMatch(part -> get(part.getType()))
          : type == float.class || type == double.class;
    }
  }

  @Override
  public int[] toWords(R value) {
    return Objects.requireNonNull(takeApart).apply(value);
  }

  @Override
  @SuppressWarnings("NullAway") // The host asks only for an identity's value, which it never reads.
  public R fromWords(IntUnaryOperator word) {
    return putTogether == null ? null : putTogether.apply(word);
  }

  @Override
  public Consumer<R> sink(Consumer<R> receiver) {
    return value -> receiver.accept(Objects.requireNonNull(value));
  }

  @Override
  public Consumer<R> ignoring(Runnable action) {
    return value -> action.run();
  }

  @Override
  public R apply(Object operator, R earlier, R later) {
    return Objects.requireNonNull(((BinaryOperator<R>) operator).apply(earlier, later));
  }

  @Override
  public void store(DeviceArray<?> array, long index, R value) {
    ((RecordArray<R>) array).set(index, value);
  }

  @Override
  public Slots<R, Consumer<R>> slots(Object array, @Nullable Object operator, Slots.Role role) {
    return Slots.of(RecordSlots.class, array, operator, role);
  }

  static final class RecordSlots<R> extends Slots<R, Consumer<R>>
      implements Consumer<R>, Slots.Pairwise, Slots.Exact {
    private final R[] values;
    private final BinaryOperator<R> operator;
    private final Role role;

    @SuppressWarnings("NullAway.Init") // Set before it is read.
    private R folded;

    RecordSlots(R[] values, BinaryOperator<R> operator, Role role) {
      this.values = values;
      this.operator = operator;
      this.role = role;
    }

    @Override
    public void accept(R value) {
      Objects.requireNonNull(value);
      if (role == Role.APPEND) {
        values[size++] = value;
      } else if (role == Role.SCAN) {
        folded = apply(folded, value);
        values[size++] = folded;
      } else {
        folded = role == Role.FOLD && size++ == 0 ? value : apply(folded, value);
      }
    }

    private R apply(R earlier, R later) {
      return Objects.requireNonNull(operator.apply(earlier, later));
    }

    @Override
    public R exchangeFolded(R next) {
      R last = folded;
      folded = next;
      return last;
    }

    @Override
    public void combine(int target, int earlier, int later) {
      values[target] = apply(values[earlier], values[later]);
    }

    @Override
    public void combineEight(int target, int first) {
      values[target] =
          apply(apply(pair(first), pair(first + 2)), apply(pair(first + 4), pair(first + 6)));
    }

    private R pair(int first) {
      return apply(values[first], values[first + 1]);
    }

    @Override
    public void prepend(int slot, int count) {
      R before = values[slot];
      for (int i = 0; i < count; i++) {
        values[i] = apply(before, values[i]);
      }
    }

    @Override
    public void move(int target, int source) {
      values[target] = values[source];
    }

    @Override
    public R get(int slot) {
      return values[slot];
    }

    @Override
    public void fill(int from, int to, R value) {
      Arrays.fill(values, from, to, value);
    }
  }
}
