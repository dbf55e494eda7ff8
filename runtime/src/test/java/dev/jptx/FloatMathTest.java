package dev.jptx;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Set;
import org.junit.jupiter.api.Test;

class FloatMathTest {
  @Test
  void agreesWithTheDoubleFunctionOfTheSameName() throws ReflectiveOperationException {
    for (Method method : FloatMath.class.getMethods()) {
      if (method.getReturnType() != float.class
          || Set.of("rsqrt", "exp2", "log2").contains(method.getName())) {
        continue;
      }
      int arity = method.getParameterCount();
      Class<?>[] doubles = Arrays.copyOf(new Class<?>[] {double.class, double.class}, arity);
      Object[] arguments = Arrays.copyOf(new Object[] {0.3f, 1.7f}, arity);
      Double exact =
          (Double) StrictMath.class.getMethod(method.getName(), doubles).invoke(null, arguments);
      assertThat(method.invoke(null, arguments)).as(method.getName()).isEqualTo(exact.floatValue());
    }
  }

  @Test
  void powersOfTwoAreExact() {
    for (int n = -149; n <= 127; n++) {
      assertThat(FloatMath.exp2((float) n)).isEqualTo(Math.scalb(1f, n));
      assertThat(FloatMath.log2(Math.scalb(1f, n))).isEqualTo((float) n);
    }
  }

  @Test
  void rsqrtKeepsTheSignOfZero() {
    assertThat(FloatMath.rsqrt(0x1p-148f)).isEqualTo(0x1p74f);
    assertThat(FloatMath.rsqrt(-0f)).isEqualTo(Float.NEGATIVE_INFINITY);
    assertThat(FloatMath.rsqrt(-1)).isNaN();
  }
}
