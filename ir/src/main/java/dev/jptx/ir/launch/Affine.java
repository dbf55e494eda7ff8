package dev.jptx.ir.launch;

import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A value as {@code scale * x + offset}, where those two are the same throughout a launch.
 *
 * @param scale null for 1
 * @param offsets what is added to the product
 */
record Affine(@Nullable Value scale, List<Value> offsets) {
  /** Null unless the expression is such a function of x. */
  static @Nullable Affine of(Value expression, Value x) {
    if (expression == x || (expression.is(Op.SEXT) && expression.operand(0) == x)) {
      return new Affine(null, List.of());
    }
    List<Value> offsets = new ArrayList<>();
    Value rest = expression;
    for (int side; rest != x && rest.is(Op.ADD) && (side = uniformSide(rest)) >= 0; ) {
      offsets.add(rest.operand(side));
      rest = rest.operand(1 - side);
    }
    if (rest == x) {
      return new Affine(null, offsets);
    }
    int side = rest.is(Op.MUL) ? uniformSide(rest) : -1;
    return side >= 0 && rest.operand(1 - side) == x
        ? new Affine(rest.operand(side), offsets)
        : null;
  }

  private static int uniformSide(Value operation) {
    return isUniform(operation.operand(1), 3) ? 1 : isUniform(operation.operand(0), 3) ? 0 : -1;
  }

  private static boolean isUniform(Value value, int depth) {
    return switch (value.op()) {
      case CONSTANT, ARGUMENT -> true;
      case ADD, SUB, MUL, NEG, SEXT ->
          depth > 0 && value.operands().stream().allMatch(operand -> isUniform(operand, depth - 1));
      default -> false;
    };
  }

  boolean isIdentity() {
    return scale == null && offsets.isEmpty();
  }
}
