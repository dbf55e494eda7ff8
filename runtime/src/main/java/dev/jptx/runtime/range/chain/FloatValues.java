package dev.jptx.runtime.range.chain;

import dev.jptx.DeviceArray;
import dev.jptx.FloatArray;
import dev.jptx.FloatBinaryOperator;
import dev.jptx.FloatRange;
import dev.jptx.runtime.collective.WordCodec;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/** The type of a {@link FloatRange}. */
public record FloatValues()
    implements ValueType.Numeric<Float, FloatRange.Action>, WordCodec.OfFloat {
  @Override
  public Class<?> javaType() {
    return float.class;
  }

  @Override
  public int words() {
    return 1;
  }

  @Override
  public boolean isExact() {
    return false;
  }

  @Override
  public Float zero() {
    return 0f;
  }

  @Override
  public Float least() {
    return Float.NEGATIVE_INFINITY;
  }

  @Override
  public Float greatest() {
    return Float.POSITIVE_INFINITY;
  }

  @Override
  public FloatBinaryOperator sum() {
    return Float::sum;
  }

  @Override
  public FloatBinaryOperator min() {
    return Math::min;
  }

  @Override
  public FloatBinaryOperator max() {
    return Math::max;
  }

  @Override
  public Widened<?, ?> widen(Chain<FloatRange.Action> chain) {
    return new Widened<>(chain.<DoubleConsumer>adapt(next -> next::accept), new DoubleValues());
  }

  @Override
  public FloatRange.Action sink(Consumer<Float> receiver) {
    return receiver::accept;
  }

  @Override
  public FloatRange.Action ignoring(Runnable action) {
    return value -> action.run();
  }

  @Override
  public Float apply(Object operator, Float earlier, Float later) {
    return ((FloatBinaryOperator) operator).applyAsFloat(earlier, later);
  }

  @Override
  public void store(DeviceArray<?> array, long index, Float value) {
    ((FloatArray) array).set(index, value);
  }

  @Override
  public Slots<Float, FloatRange.Action> slots(
      Object array, @Nullable Object operator, Slots.Role role) {
    return Slots.of(FloatSlots.class, array, operator, role);
  }

  @SuppressWarnings("serial")
  static final class FloatSlots extends Slots<Float, FloatRange.Action>
      implements FloatRange.Action, Slots.Pairwise {
    private final float[] values;
    private final FloatBinaryOperator operator;
    private final Role role;
    private float folded;

    FloatSlots(float[] values, FloatBinaryOperator operator, Role role) {
      this.values = values;
      this.operator = operator;
      this.role = role;
    }

    @Override
    public void accept(float value) {
      if (role == Role.APPEND) {
        values[size++] = value;
      } else {
        folded = role == Role.FOLD && size++ == 0 ? value : operator.applyAsFloat(folded, value);
      }
    }

    @Override
    public Float exchangeFolded(Float next) {
      Float last = folded;
      folded = next;
      return last;
    }

    @Override
    public void combine(int target, int earlier, int later) {
      values[target] = operator.applyAsFloat(values[earlier], values[later]);
    }

    @Override
    public void combineEight(int target, int first) {
      values[target] = operator.applyAsFloat(four(first), four(first + 4));
    }

    private float four(int first) {
      return operator.applyAsFloat(
          operator.applyAsFloat(values[first], values[first + 1]),
          operator.applyAsFloat(values[first + 2], values[first + 3]));
    }

    @Override
    public void move(int target, int source) {
      values[target] = values[source];
    }

    @Override
    public Float get(int slot) {
      return values[slot];
    }

    @Override
    public void fill(int from, int to, Float value) {
      Arrays.fill(values, from, to, value);
    }
  }
}
