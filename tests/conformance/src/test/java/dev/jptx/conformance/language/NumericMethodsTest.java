package dev.jptx.conformance.language;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.jptx.Device;
import dev.jptx.FloatMath;
import dev.jptx.conformance.DeviceKind;
import dev.jptx.conformance.Tags;
import dev.jptx.frontend.Problem;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Every static method with a primitive signature that the running JDK's numeric classes have. */
@Tag(Tags.TOOLCHAIN)
class NumericMethodsTest {
  private static final int RANDOM_CALLS = 1000;

  /** The errors that Math specifies, in ulps. */
  private static final Map<String, Double> MATH_BOUNDS =
      bounds(
          Map.of(
              1.0,
              "sin cos tan asin acos atan exp expm1 log log10 log1p pow cbrt hypot",
              2.0,
              "atan2",
              2.5,
              "sinh cosh tanh"));

  private static final Map<String, Double> FLOAT_MATH_BOUNDS =
      bounds(
          Map.of(
              1.0,
              "log cbrt hypot expm1 log1p sinh cosh",
              2.0,
              "log2 sin cos acos",
              2.5,
              "rsqrt log10",
              3.0,
              "asin atan atan2",
              3.5,
              "tanh",
              5.0,
              "exp exp2 tan",
              8.0,
              "pow"));

  private static final Pattern NEEDS_A_RARE_UNICODE_TABLE =
      Pattern.compile(
          ".*Identifier.*|isJavaLetter.*|is(Emoji.*|Extended.*|Ideographic|Mirrored)|getDirectionality|toTitleCase");

  private static Map<String, Double> bounds(Map<Double, String> names) {
    Map<String, Double> bounds = new HashMap<>();
    names.forEach(
        (bound, list) -> Stream.of(list.split(" ")).forEach(name -> bounds.put(name, bound)));
    return bounds;
  }

  @TestFactory
  Stream<DynamicTest> agreeWithTheJvm(@TempDir Path folder) throws IOException {
    List<Wrapped> all =
        Wrapped.allIn(
            Stream.of(
                Math.class,
                StrictMath.class,
                Integer.class,
                Long.class,
                Short.class,
                Byte.class,
                Float.class,
                Double.class,
                Boolean.class,
                Character.class,
                FloatMath.class));
    Build build = Wrapped.build(folder, all);
    return all.stream()
        .map(wrapped -> dynamicTest(wrapped.toString(), () -> check(build, wrapped)))
        .onClose(build::close);
  }

  private static void check(Build build, Wrapped wrapped) throws ReflectiveOperationException {
    Optional<Problem> refusal = refusalOf(wrapped.method());
    if (refusal.isPresent()) {
      assertThat(build.problemsIn(wrapped.className())).containsExactly(refusal.get());
      return;
    }
    for (DeviceKind kind : DeviceKind.chosen()) {
      if (kind != DeviceKind.JVM) {
        try (Device device = kind.open()) {
          wrapped.assertAgrees(build, device, RANDOM_CALLS, new WithinBound(wrapped.method()));
        }
      }
    }
  }

  private static Optional<Problem> refusalOf(Method method) {
    Class<?> owner = method.getDeclaringClass();
    String name = method.getName();
    if (name.equals("random")) {
      return Optional.of(Problem.RANDOM);
    }
    return owner == Character.class && NEEDS_A_RARE_UNICODE_TABLE.matcher(name).matches()
        ? Optional.of(Problem.JDK_MEMBER)
        : Optional.empty();
  }

  private record WithinBound(Method method) implements Wrapped.Judge {
    @Override
    public Optional<Wrapped.Result> expected(Object[] arguments) throws IllegalAccessException {
      return Optional.of(Wrapped.Result.of(method, arguments));
    }

    /**
     * The JVM errs too: by Math's bound, or by FloatMath's one rounding. Special results are exact.
     */
    @Override
    public boolean excuses(Object[] arguments, Wrapped.Result actual, Wrapped.Result expected) {
      if (!(actual.value() instanceof Number got && expected.value() instanceof Number wanted)) {
        return false;
      }
      double error = Math.abs(got.doubleValue() - wanted.doubleValue());
      if (method.getDeclaringClass() == FloatMath.class
          && FLOAT_MATH_BOUNDS.containsKey(method.getName())) {
        return isWithin(
            error / Math.ulp(wanted.floatValue()), FLOAT_MATH_BOUNDS.get(method.getName()) + 0.5);
      }
      return method.getDeclaringClass() == Math.class
          && isWithin(
              error / Math.ulp(wanted.doubleValue()),
              2 * MATH_BOUNDS.getOrDefault(method.getName(), 0.0));
    }

    /** No error at all, between results that differ, means zeros of opposite signs. */
    private static boolean isWithin(double ulps, double bound) {
      return ulps > 0 && ulps <= bound;
    }
  }
}
