package dev.jptx.runtime.range.chain;

import dev.jptx.DeviceArray;
import dev.jptx.LongArray;
import dev.jptx.runtime.collective.WordCodec;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.LongBinaryOperator;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The type of a {@link dev.jptx.LongRange}. */
public record LongValues() implements ValueType.Numeric<Long, LongConsumer>, WordCodec.OfLong {
  @Override
  public Class<?> javaType() {
    return long.class;
  }

  @Override
  public int words() {
    return 2;
  }

  @Override
  public boolean isExact() {
    return true;
  }

  @Override
  public Long zero() {
    return 0L;
  }

  @Override
  public Long least() {
    return Long.MIN_VALUE;
  }

  @Override
  public Long greatest() {
    return Long.MAX_VALUE;
  }

  @Override
  public LongBinaryOperator sum() {
    return Long::sum;
  }

  @Override
  public LongBinaryOperator min() {
    return Math::min;
  }

  @Override
  public LongBinaryOperator max() {
    return Math::max;
  }

  @Override
  public Widened<?, ?> widen(Chain<LongConsumer> chain) {
    return new Widened<>(chain, this);
  }

  @Override
  public LongConsumer sink(Consumer<Long> receiver) {
    return receiver::accept;
  }

  @Override
  public LongConsumer ignoring(Runnable action) {
    return value -> action.run();
  }

  @Override
  public Long apply(Object operator, Long earlier, Long later) {
    return ((LongBinaryOperator) operator).applyAsLong(earlier, later);
  }

  @Override
  public void store(DeviceArray<?> array, long index, Long value) {
    ((LongArray) array).set(index, value);
  }

  @Override
  public Slots<Long, LongConsumer> slots(Object array, @Nullable Object operator, Slots.Role role) {
    return Slots.of(LongSlots.class, array, operator, role);
  }

  static final class LongSlots extends Slots<Long, LongConsumer>
      implements LongConsumer, Slots.Exact {
    private final long[] values;
    private final LongBinaryOperator operator;
    private final Role role;
    private long folded;

    LongSlots(long[] values, LongBinaryOperator operator, Role role) {
      this.values = values;
      this.operator = operator;
      this.role = role;
    }

    @Override
    public void accept(long value) {
      if (role == Role.APPEND) {
        values[size++] = value;
      } else if (role == Role.SCAN) {
        folded = operator.applyAsLong(folded, value);
        values[size++] = folded;
      } else {
        folded = role == Role.FOLD && size++ == 0 ? value : operator.applyAsLong(folded, value);
      }
    }

    @Override
    public Long exchangeFolded(Long next) {
      Long last = folded;
      folded = next;
      return last;
    }

    @Override
    public void combine(int target, int earlier, int later) {
      values[target] = operator.applyAsLong(values[earlier], values[later]);
    }

    @Override
    public void prepend(int slot, int count) {
      long before = values[slot];
      for (int i = 0; i < count; i++) {
        values[i] = operator.applyAsLong(before, values[i]);
      }
    }

    @Override
    public void move(int target, int source) {
      values[target] = values[source];
    }

    @Override
    public Long get(int slot) {
      return values[slot];
    }

    @Override
    public void fill(int from, int to, Long value) {
      Arrays.fill(values, from, to, value);
    }
  }
}
