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
 * Applies the lambda of a map or a filter, and hands the outcome to the next sink. The tests of its
 * kind cost nothing: a kernel's compiler knows it, and on the CPU each lambda has a copy of this
 * class from the {@link Specializer}.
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
  static final int TO_INT = 0;
  static final int TO_LONG = 1;
  static final int TO_FLOAT = 2;
  static final int TO_DOUBLE = 3;
  static final int TO_RECORD = 4;

  /** A filter that keeps the elements that pass its test. */
  static final int KEEP = 5;

  /** One that drops them. */
  static final int DROP = 6;

  private final Object function;
  private final int kind;
  private final Object next;
  private final @Nullable Slots<?, ?> positions;

  /**
   * Makes the sink of one stage.
   *
   * @param positions who is told of the elements that a filter drops
   */
  StageSink(Object function, int kind, Object next, @Nullable Slots<?, ?> positions) {
    this.function = function;
    this.kind = kind;
    this.next = next;
    this.positions = positions;
  }

  @Override
  public void accept(int value) {
    if (kind == TO_INT) {
      ((IntConsumer) next).accept(((IntRange.ToInt) function).applyAsInt(value));
    } else if (kind == TO_LONG) {
      ((LongConsumer) next).accept(((IntRange.ToLong) function).applyAsLong(value));
    } else if (kind == TO_FLOAT) {
      ((FloatRange.Action) next).accept(((IntRange.ToFloat) function).applyAsFloat(value));
    } else if (kind == TO_DOUBLE) {
      ((DoubleConsumer) next).accept(((IntRange.ToDouble) function).applyAsDouble(value));
    } else if (kind == TO_RECORD) {
      ((Consumer<Record>) next).accept(((IntRange.ToRecord<Record>) function).apply(value));
    } else if (((IntRange.Test) function).test(value) == (kind == KEEP)) {
      ((IntConsumer) next).accept(value);
    } else if (positions != null) {
      positions.skip();
    }
  }

  @Override
  public void accept(long value) {
    if (kind == TO_INT) {
      ((IntConsumer) next).accept(((LongRange.ToInt) function).applyAsInt(value));
    } else if (kind == TO_LONG) {
      ((LongConsumer) next).accept(((LongRange.ToLong) function).applyAsLong(value));
    } else if (kind == TO_FLOAT) {
      ((FloatRange.Action) next).accept(((LongRange.ToFloat) function).applyAsFloat(value));
    } else if (kind == TO_DOUBLE) {
      ((DoubleConsumer) next).accept(((LongRange.ToDouble) function).applyAsDouble(value));
    } else if (kind == TO_RECORD) {
      ((Consumer<Record>) next).accept(((LongRange.ToRecord<Record>) function).apply(value));
    } else if (((LongRange.Test) function).test(value) == (kind == KEEP)) {
      ((LongConsumer) next).accept(value);
    } else if (positions != null) {
      positions.skip();
    }
  }

  @Override
  public void accept(float value) {
    if (kind == TO_INT) {
      ((IntConsumer) next).accept(((FloatRange.ToInt) function).applyAsInt(value));
    } else if (kind == TO_LONG) {
      ((LongConsumer) next).accept(((FloatRange.ToLong) function).applyAsLong(value));
    } else if (kind == TO_FLOAT) {
      ((FloatRange.Action) next).accept(((FloatRange.ToFloat) function).applyAsFloat(value));
    } else if (kind == TO_DOUBLE) {
      ((DoubleConsumer) next).accept(((FloatRange.ToDouble) function).applyAsDouble(value));
    } else if (kind == TO_RECORD) {
      ((Consumer<Record>) next).accept(((FloatRange.ToRecord<Record>) function).apply(value));
    } else if (((FloatRange.Test) function).test(value) == (kind == KEEP)) {
      ((FloatRange.Action) next).accept(value);
    } else if (positions != null) {
      positions.skip();
    }
  }

  @Override
  public void accept(double value) {
    if (kind == TO_INT) {
      ((IntConsumer) next).accept(((DoubleRange.ToInt) function).applyAsInt(value));
    } else if (kind == TO_LONG) {
      ((LongConsumer) next).accept(((DoubleRange.ToLong) function).applyAsLong(value));
    } else if (kind == TO_FLOAT) {
      ((FloatRange.Action) next).accept(((DoubleRange.ToFloat) function).applyAsFloat(value));
    } else if (kind == TO_DOUBLE) {
      ((DoubleConsumer) next).accept(((DoubleRange.ToDouble) function).applyAsDouble(value));
    } else if (kind == TO_RECORD) {
      ((Consumer<Record>) next).accept(((DoubleRange.ToRecord<Record>) function).apply(value));
    } else if (((DoubleRange.Test) function).test(value) == (kind == KEEP)) {
      ((DoubleConsumer) next).accept(value);
    } else if (positions != null) {
      positions.skip();
    }
  }

  @Override
  public void accept(Record value) {
    if (kind == TO_INT) {
      ((IntConsumer) next).accept(((RecordRange.ToInt<Record>) function).applyAsInt(value));
    } else if (kind == TO_LONG) {
      ((LongConsumer) next).accept(((RecordRange.ToLong<Record>) function).applyAsLong(value));
    } else if (kind == TO_FLOAT) {
      ((FloatRange.Action) next)
          .accept(((RecordRange.ToFloat<Record>) function).applyAsFloat(value));
    } else if (kind == TO_DOUBLE) {
      ((DoubleConsumer) next)
          .accept(((RecordRange.ToDouble<Record>) function).applyAsDouble(value));
    } else if (kind == TO_RECORD) {
      ((Consumer<Record>) next)
          .accept(((RecordRange.ToRecord<Record, Record>) function).apply(value));
    } else if (((RecordRange.Test<Record>) function).test(value) == (kind == KEEP)) {
      ((Consumer<Record>) next).accept(value);
    } else if (positions != null) {
      positions.skip();
    }
  }

  @Override
  public void accept(int row, int column) {
    if (kind == TO_INT) {
      ((IntConsumer) next).accept(((Range2d.ToInt) function).applyAsInt(row, column));
    } else if (kind == TO_LONG) {
      ((LongConsumer) next).accept(((Range2d.ToLong) function).applyAsLong(row, column));
    } else if (kind == TO_FLOAT) {
      ((FloatRange.Action) next).accept(((Range2d.ToFloat) function).applyAsFloat(row, column));
    } else if (kind == TO_DOUBLE) {
      ((DoubleConsumer) next).accept(((Range2d.ToDouble) function).applyAsDouble(row, column));
    } else {
      ((Consumer<Record>) next).accept(((Range2d.ToRecord<Record>) function).apply(row, column));
    }
  }

  @Override
  public void accept(int layer, int row, int column) {
    if (kind == TO_INT) {
      ((IntConsumer) next).accept(((Range3d.ToInt) function).applyAsInt(layer, row, column));
    } else if (kind == TO_LONG) {
      ((LongConsumer) next).accept(((Range3d.ToLong) function).applyAsLong(layer, row, column));
    } else if (kind == TO_FLOAT) {
      ((FloatRange.Action) next)
          .accept(((Range3d.ToFloat) function).applyAsFloat(layer, row, column));
    } else if (kind == TO_DOUBLE) {
      ((DoubleConsumer) next)
          .accept(((Range3d.ToDouble) function).applyAsDouble(layer, row, column));
    } else {
      ((Consumer<Record>) next)
          .accept(((Range3d.ToRecord<Record>) function).apply(layer, row, column));
    }
  }
}
