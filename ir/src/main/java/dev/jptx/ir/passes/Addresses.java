package dev.jptx.ir.passes;

import dev.jptx.ir.Aux;
import dev.jptx.ir.Block;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Kernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Facts;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns element addresses into 64-bit byte offsets, with the constant part last. Neighbours such as
 * {@code a[i - 1]} and {@code a[i + 1]} then share one address and differ in a displacement.
 *
 * <p>An {@code int} index may have wrapped, so its constant cannot simply move past the widening.
 * But the index is not negative, and a sum that wraps upward would be. So {@code i + c} is the true
 * sum if {@code c >= 0}, and any neighbour is a true sum on top of the lowest one.
 */
final class Addresses {
  /** An index as a variable plus a constant. */
  private record Index(Value variable, long constant) {
    static Index of(Value index) {
      return index.isWithConstant(Op.ADD)
          ? new Index(index.operand(0), index.operand(1).bits())
          : new Index(index, 0);
    }
  }

  private record Row(Value array, Value variable) {}

  private final Map<Row, Long> lowestConstants = new HashMap<>();

  private Addresses() {}

  static void run(Kernel kernel) {
    Addresses pass = new Addresses();
    for (Block block : new ControlFlow(kernel).blocks()) {
      for (Value value : block.body()) {
        if (value.is(Op.ELEMENT)) {
          Index index = Index.of(value.operand(1));
          pass.lowestConstants.merge(
              new Row(value.operand(0), index.variable), index.constant, Math::min);
        }
      }
    }
    Rewriter.withFacts(kernel, pass::lower);
  }

  private @Nullable Value lower(Builder out, Value value, Facts facts) {
    if (!value.is(Op.ELEMENT)) {
      return null;
    }
    Value array = value.operand(0);
    long size = ((Aux.Bytes) value.aux()).count();
    Index index = Index.of(value.operand(1));
    Value start = index.variable;
    long displacement = index.constant;
    Type width = array.type().asInteger();
    if (width == Type.I32) {
      // The address wraps just as the index does.
      start = start.type() == Type.I64 ? out.emit(Op.TRUNC, start) : start;
    } else if (start.type() == Type.I32 && facts.isNonNegative(start)) {
      start = out.emit(Op.ZEXT, start);
    } else if (start.type() == Type.I32) {
      long lowest = Math.min(0, lowestConstants.getOrDefault(new Row(array, start), displacement));
      if (displacement - lowest > Integer.MAX_VALUE) {
        lowest = displacement;
      }
      start = out.emit(Op.SEXT, out.emit(Op.ADD, start, lowest));
      displacement -= lowest;
    }
    Value shared = out.emit(Op.OFFSET, array, out.emit(Op.MUL, start, size));
    return out.emit(Op.OFFSET, shared, out.constant(width, displacement * size));
  }
}
