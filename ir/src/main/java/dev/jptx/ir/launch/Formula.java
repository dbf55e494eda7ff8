package dev.jptx.ir.launch;

import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Range;
import dev.jptx.ir.Special;
import dev.jptx.ir.Symbol;
import dev.jptx.ir.Type;
import java.util.List;
import java.util.Locale;
import java.util.function.LongBinaryOperator;

/** A true integer that a launcher can compute. {@link Formulas} makes one of each. */
public final class Formula implements Symbol {
  public enum Operator {
    ADD(Math::addExact),
    SUB(Math::subtractExact),
    MUL(Math::multiplyExact),
    DIV((a, b) -> b == -1 ? Math.negateExact(a) : a / b),
    /** A count outside 0 to 62 is an overflow. */
    SHL((a, b) -> Math.multiplyExact(a, powerOfTwo(b))),
    AND((a, b) -> a & b),
    MIN(Math::min),
    MAX(Math::max);

    @SuppressWarnings("ImmutableEnumChecker") // It is a pure function.
    private final LongBinaryOperator exact;

    Operator(LongBinaryOperator exact) {
      this.exact = exact;
    }

    /** Throws {@link ArithmeticException} where a launcher would refuse the launch. */
    public long apply(long a, long b) {
      return exact.applyAsLong(a, b);
    }

    private static long powerOfTwo(long count) {
      if (count < 0 || count >= Long.SIZE - 1) {
        throw new ArithmeticException("long overflow");
      }
      return 1L << count;
    }

    boolean commutes() {
      return this != SUB && this != DIV && this != SHL;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public sealed interface Source {}

  public record Constant(long value) implements Source {}

  public record Argument(KernelParameter.Part part) implements Source {}

  /** The block's or the grid's extent along an axis, as the user asked for it. */
  public record Extent(Special special) implements Source {}

  public enum Resource implements Source {
    DYNAMIC_SHARED_BYTES,
    /** How many threads the device can keep in flight. */
    RESIDENT_THREADS;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public record Operation(Operator operator, Formula left, Formula right) implements Source {}

  private final Source source;
  private final Range range;
  private final Range aboveOne;
  private final boolean mayOverflow;
  private final int id;

  Formula(int id, Source source, Range range, Range aboveOne) {
    this.id = id;
    this.source = source;
    this.range = range;
    this.aboveOne = aboveOne;
    // A range of every long may stand for overflow, which only the launcher can detect.
    this.mayOverflow =
        source instanceof Operation operation
            && (range.equals(Range.of(Type.I64))
                || operation.left.mayOverflow
                || operation.right.mayOverflow);
  }

  /** Negative, unlike a value's. */
  @Override
  public int id() {
    return id;
  }

  public Source source() {
    return source;
  }

  public List<Formula> operands() {
    return source instanceof Operation operation
        ? List.of(operation.left, operation.right)
        : List.of();
  }

  boolean mayOverflow() {
    return mayOverflow;
  }

  /** What it can be in any launch. */
  public Range range() {
    return range;
  }

  /** What it can be if every argument, length and extent along x is at least 2. */
  Range rangeAboveOne() {
    return aboveOne;
  }

  @Override
  public int hashCode() {
    return id;
  }
}
