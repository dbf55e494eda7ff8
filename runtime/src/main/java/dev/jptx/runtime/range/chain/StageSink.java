package dev.jptx.runtime.range.chain;

import dev.jptx.DoubleRange;
import dev.jptx.FloatRange;
import dev.jptx.IntRange;
import dev.jptx.LongRange;
import dev.jptx.Range2d;
import dev.jptx.Range3d;
import dev.jptx.RecordRange;
import dev.jptx.runtime.reflect.Specializer;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Applies the lambda of a map or a filter, and hands the outcome to the next sink. The tests of the
 * lambda's type cost nothing: a kernel's compiler knows it, and on the CPU each lambda has a copy
 * of this class from the {@link Specializer}.
 */
@SuppressWarnings({"unchecked", "serial"}) // The ranges' signatures have checked the types.
final class StageSink
    implements IntConsumer,
        LongConsumer,
        FloatRange.Action,
        DoubleConsumer,
        Consumer<Record>,
        Range2d.Action,
        Range3d.Action {
  private final Object function;
  private final boolean kept;
  private final Object next;
  private final @Nullable Slots<?, ?> positions;

  /**
   * Makes the sink of one stage.
   *
   * @param kept the outcome of a filter's test for the elements that go on
   * @param positions who is told of the others
   */
  StageSink(Object function, boolean kept, Object next, @Nullable Slots<?, ?> positions) {
    this.function = function;
    this.kept = kept;
    this.next = next;
    this.positions = positions;
  }

  @Override
  public void accept(int value) {
    if (function instanceof IntRange.ToInt mapper) {
      ((IntConsumer) next).accept(mapper.applyAsInt(value));
    } else if (function instanceof IntRange.ToLong mapper) {
      ((LongConsumer) next).accept(mapper.applyAsLong(value));
    } else if (function instanceof IntRange.ToFloat mapper) {
      ((FloatRange.Action) next).accept(mapper.applyAsFloat(value));
    } else if (function instanceof IntRange.ToDouble mapper) {
      ((DoubleConsumer) next).accept(mapper.applyAsDouble(value));
    } else if (function instanceof IntRange.ToRecord) {
      ((Consumer<Record>) next).accept(((IntRange.ToRecord<Record>) function).apply(value));
    } else if (((IntRange.Test) function).test(value) == kept) {
      ((IntConsumer) next).accept(value);
    } else if (positions != null) {
      positions.skip();
    }
  }

  @Override
  public void accept(long value) {
    if (function instanceof LongRange.ToInt mapper) {
      ((IntConsumer) next).accept(mapper.applyAsInt(value));
    } else if (function instanceof LongRange.ToLong mapper) {
      ((LongConsumer) next).accept(mapper.applyAsLong(value));
    } else if (function instanceof LongRange.ToFloat mapper) {
      ((FloatRange.Action) next).accept(mapper.applyAsFloat(value));
    } else if (function instanceof LongRange.ToDouble mapper) {
      ((DoubleConsumer) next).accept(mapper.applyAsDouble(value));
    } else if (function instanceof LongRange.ToRecord) {
      ((Consumer<Record>) next).accept(((LongRange.ToRecord<Record>) function).apply(value));
    } else if (((LongRange.Test) function).test(value) == kept) {
      ((LongConsumer) next).accept(value);
    } else if (positions != null) {
      positions.skip();
    }
  }

  @Override
  public void accept(float value) {
    if (function instanceof FloatRange.ToInt mapper) {
      ((IntConsumer) next).accept(mapper.applyAsInt(value));
    } else if (function instanceof FloatRange.ToLong mapper) {
      ((LongConsumer) next).accept(mapper.applyAsLong(value));
    } else if (function instanceof FloatRange.ToFloat mapper) {
      ((FloatRange.Action) next).accept(mapper.applyAsFloat(value));
    } else if (function instanceof FloatRange.ToDouble mapper) {
      ((DoubleConsumer) next).accept(mapper.applyAsDouble(value));
    } else if (function instanceof FloatRange.ToRecord) {
      ((Consumer<Record>) next).accept(((FloatRange.ToRecord<Record>) function).apply(value));
    } else if (((FloatRange.Test) function).test(value) == kept) {
      ((FloatRange.Action) next).accept(value);
    } else if (positions != null) {
      positions.skip();
    }
  }

  @Override
  public void accept(double value) {
    if (function instanceof DoubleRange.ToInt mapper) {
      ((IntConsumer) next).accept(mapper.applyAsInt(value));
    } else if (function instanceof DoubleRange.ToLong mapper) {
      ((LongConsumer) next).accept(mapper.applyAsLong(value));
    } else if (function instanceof DoubleRange.ToFloat mapper) {
      ((FloatRange.Action) next).accept(mapper.applyAsFloat(value));
    } else if (function instanceof DoubleRange.ToDouble mapper) {
      ((DoubleConsumer) next).accept(mapper.applyAsDouble(value));
    } else if (function instanceof DoubleRange.ToRecord) {
      ((Consumer<Record>) next).accept(((DoubleRange.ToRecord<Record>) function).apply(value));
    } else if (((DoubleRange.Test) function).test(value) == kept) {
      ((DoubleConsumer) next).accept(value);
    } else if (positions != null) {
      positions.skip();
    }
  }

  @Override
  public void accept(Record value) {
    if (function instanceof RecordRange.ToInt) {
      ((IntConsumer) next).accept(((RecordRange.ToInt<Record>) function).applyAsInt(value));
    } else if (function instanceof RecordRange.ToLong) {
      ((LongConsumer) next).accept(((RecordRange.ToLong<Record>) function).applyAsLong(value));
    } else if (function instanceof RecordRange.ToFloat) {
      ((FloatRange.Action) next)
          .accept(((RecordRange.ToFloat<Record>) function).applyAsFloat(value));
    } else if (function instanceof RecordRange.ToDouble) {
      ((DoubleConsumer) next)
          .accept(((RecordRange.ToDouble<Record>) function).applyAsDouble(value));
    } else if (function instanceof RecordRange.ToRecord) {
      ((Consumer<Record>) next)
          .accept(((RecordRange.ToRecord<Record, Record>) function).apply(value));
    } else if (((RecordRange.Test<Record>) function).test(value) == kept) {
      ((Consumer<Record>) next).accept(value);
    } else if (positions != null) {
      positions.skip();
    }
  }

  @Override
  public void accept(int row, int column) {
    if (function instanceof Range2d.ToInt mapper) {
      ((IntConsumer) next).accept(mapper.applyAsInt(row, column));
    } else if (function instanceof Range2d.ToLong mapper) {
      ((LongConsumer) next).accept(mapper.applyAsLong(row, column));
    } else if (function instanceof Range2d.ToFloat mapper) {
      ((FloatRange.Action) next).accept(mapper.applyAsFloat(row, column));
    } else if (function instanceof Range2d.ToDouble mapper) {
      ((DoubleConsumer) next).accept(mapper.applyAsDouble(row, column));
    } else {
      ((Consumer<Record>) next).accept(((Range2d.ToRecord<Record>) function).apply(row, column));
    }
  }

  @Override
  public void accept(int layer, int row, int column) {
    if (function instanceof Range3d.ToInt mapper) {
      ((IntConsumer) next).accept(mapper.applyAsInt(layer, row, column));
    } else if (function instanceof Range3d.ToLong mapper) {
      ((LongConsumer) next).accept(mapper.applyAsLong(layer, row, column));
    } else if (function instanceof Range3d.ToFloat mapper) {
      ((FloatRange.Action) next).accept(mapper.applyAsFloat(layer, row, column));
    } else if (function instanceof Range3d.ToDouble mapper) {
      ((DoubleConsumer) next).accept(mapper.applyAsDouble(layer, row, column));
    } else {
      ((Consumer<Record>) next)
          .accept(((Range3d.ToRecord<Record>) function).apply(layer, row, column));
    }
  }
}
