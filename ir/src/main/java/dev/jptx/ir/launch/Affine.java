package dev.jptx.ir.launch;

import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import org.jspecify.annotations.Nullable;

/** {@code scale * x + offset}, with a positive scale. */
record Affine(long scale, long offset) {
  private static final long LARGEST = 1 << 20;

  /** Null unless the expression is such a function of x, with small constants. */
  static @Nullable Affine of(Value expression, Value x) {
    if (expression == x || (expression.is(Op.SEXT) && expression.operand(0) == x)) {
      return new Affine(1, 0);
    }
    boolean adds = expression.isWithConstant(Op.ADD) && isSmall(expression.operand(1).bits());
    Value product = adds ? expression.operand(0) : expression;
    long scale =
        product == x
            ? 1
            : product.isWithConstant(Op.MUL) && product.operand(0) == x
                ? product.operand(1).bits()
                : 0;
    return scale > 0 && isSmall(scale)
        ? new Affine(scale, adds ? expression.operand(1).bits() : 0)
        : null;
  }

  private static boolean isSmall(long constant) {
    return -LARGEST <= constant && constant <= LARGEST;
  }

  boolean isIdentity() {
    return scale == 1 && offset == 0;
  }
}
