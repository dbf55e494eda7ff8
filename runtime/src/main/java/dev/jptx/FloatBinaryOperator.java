package dev.jptx;

/** The {@code float} counterpart of {@link java.util.function.DoubleBinaryOperator}. */
@FunctionalInterface
public interface FloatBinaryOperator {
  /** Combines two values. */
  float applyAsFloat(float left, float right);
}
