package dev.jptx.runtime.range.chain;

import dev.jptx.DeviceArray;
import dev.jptx.IntArray;
import dev.jptx.runtime.collective.WordCodec;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.IntBinaryOperator;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The type of an {@link dev.jptx.IntRange}. */
public record IntValues() implements ValueType.Numeric<Integer, IntConsumer>, WordCodec.OfInt {
  @Override
  public Class<?> javaType() {
    return int.class;
  }

  @Override
  public int words() {
    return 1;
  }

  @Override
  public boolean isExact() {
    return true;
  }

  @Override
  public Integer zero() {
    return 0;
  }

  @Override
  public Integer least() {
    return Integer.MIN_VALUE;
  }

  @Override
  public Integer greatest() {
    return Integer.MAX_VALUE;
  }

  @Override
  public IntBinaryOperator sum() {
    return Integer::sum;
  }

  @Override
  public IntBinaryOperator min() {
    return Math::min;
  }

  @Override
  public IntBinaryOperator max() {
    return Math::max;
  }

  @Override
  public Widened<?, ?> widen(Chain<IntConsumer> chain) {
    return new Widened<>(chain.<LongConsumer>adapt(next -> next::accept), new LongValues());
  }

  @Override
  public IntConsumer sink(Consumer<Integer> receiver) {
    return receiver::accept;
  }

  @Override
  public IntConsumer ignoring(Runnable action) {
    return value -> action.run();
  }

  @Override
  public Integer apply(Object operator, Integer earlier, Integer later) {
    return ((IntBinaryOperator) operator).applyAsInt(earlier, later);
  }

  @Override
  public void store(DeviceArray<?> array, long index, Integer value) {
    ((IntArray) array).set(index, value);
  }

  @Override
  public Slots<Integer, IntConsumer> slots(
      Object array, @Nullable Object operator, Slots.Role role) {
    return Slots.of(IntSlots.class, array, operator, role);
  }

  static final class IntSlots extends Slots<Integer, IntConsumer>
      implements IntConsumer, Slots.Exact {
    private final int[] values;
    private final IntBinaryOperator operator;
    private final Role role;
    private int folded;

    IntSlots(int[] values, IntBinaryOperator operator, Role role) {
      this.values = values;
      this.operator = operator;
      this.role = role;
    }

    @Override
    public void accept(int value) {
      if (role == Role.APPEND) {
        values[size++] = value;
      } else if (role == Role.SCAN) {
        folded = operator.applyAsInt(folded, value);
        values[size++] = folded;
      } else {
        folded = role == Role.FOLD && size++ == 0 ? value : operator.applyAsInt(folded, value);
      }
    }

    @Override
    public Integer exchangeFolded(Integer next) {
      Integer last = folded;
      folded = next;
      return last;
    }

    @Override
    public void combine(int target, int earlier, int later) {
      values[target] = operator.applyAsInt(values[earlier], values[later]);
    }

    @Override
    public void prepend(int slot, int count) {
      int before = values[slot];
      for (int i = 0; i < count; i++) {
        values[i] = operator.applyAsInt(before, values[i]);
      }
    }

    @Override
    public void move(int target, int source) {
      values[target] = values[source];
    }

    @Override
    public Integer get(int slot) {
      return values[slot];
    }

    @Override
    public void fill(int from, int to, Integer value) {
      Arrays.fill(values, from, to, value);
    }
  }
}
