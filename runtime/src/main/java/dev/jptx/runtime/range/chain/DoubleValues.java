package dev.jptx.runtime.range.chain;

import dev.jptx.DeviceArray;
import dev.jptx.DoubleArray;
import dev.jptx.runtime.collective.WordCodec;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/** The type of a {@link dev.jptx.DoubleRange}. */
public record DoubleValues()
    implements ValueType.Numeric<Double, DoubleConsumer>, WordCodec.OfDouble {
  @Override
  public Class<?> javaType() {
    return double.class;
  }

  @Override
  public int words() {
    return 2;
  }

  @Override
  public boolean isExact() {
    return false;
  }

  @Override
  public Double zero() {
    return 0.0;
  }

  @Override
  public Double least() {
    return Double.NEGATIVE_INFINITY;
  }

  @Override
  public Double greatest() {
    return Double.POSITIVE_INFINITY;
  }

  @Override
  public DoubleBinaryOperator sum() {
    return Double::sum;
  }

  @Override
  public DoubleBinaryOperator min() {
    return Math::min;
  }

  @Override
  public DoubleBinaryOperator max() {
    return Math::max;
  }

  @Override
  public Widened<?, ?> widen(Chain<DoubleConsumer> chain) {
    return new Widened<>(chain, this);
  }

  @Override
  public DoubleConsumer sink(Consumer<Double> receiver) {
    return receiver::accept;
  }

  @Override
  public DoubleConsumer ignoring(Runnable action) {
    return value -> action.run();
  }

  @Override
  public Double apply(Object operator, Double earlier, Double later) {
    return ((DoubleBinaryOperator) operator).applyAsDouble(earlier, later);
  }

  @Override
  public void store(DeviceArray<?> array, long index, Double value) {
    ((DoubleArray) array).set(index, value);
  }

  @Override
  public Slots<Double, DoubleConsumer> slots(
      Object array, @Nullable Object operator, Slots.Role role) {
    return Slots.of(DoubleSlots.class, array, operator, role);
  }

  static final class DoubleSlots extends Slots<Double, DoubleConsumer>
      implements DoubleConsumer, Slots.Pairwise {
    private final double[] values;
    private final DoubleBinaryOperator operator;
    private final Role role;
    private double folded;

    DoubleSlots(double[] values, DoubleBinaryOperator operator, Role role) {
      this.values = values;
      this.operator = operator;
      this.role = role;
    }

    @Override
    public void accept(double value) {
      if (role == Role.APPEND) {
        values[size++] = value;
      } else {
        folded = role == Role.FOLD && size++ == 0 ? value : operator.applyAsDouble(folded, value);
      }
    }

    @Override
    public Double exchangeFolded(Double next) {
      Double last = folded;
      folded = next;
      return last;
    }

    @Override
    public void combine(int target, int earlier, int later) {
      values[target] = operator.applyAsDouble(values[earlier], values[later]);
    }

    @Override
    public void combineEight(int target, int first) {
      values[target] = operator.applyAsDouble(four(first), four(first + 4));
    }

    private double four(int first) {
      return operator.applyAsDouble(
          operator.applyAsDouble(values[first], values[first + 1]),
          operator.applyAsDouble(values[first + 2], values[first + 3]));
    }

    @Override
    public void move(int target, int source) {
      values[target] = values[source];
    }

    @Override
    public Double get(int slot) {
      return values[slot];
    }

    @Override
    public void fill(int from, int to, Double value) {
      Arrays.fill(values, from, to, value);
    }
  }
}
