package dev.jptx.frontend.library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Each exactly specified substitute returns and throws what the running JDK's original does. */
class ExactSubstitutesTest {
  private static final int NEWEST_JDK = 25;

  private static final List<Class<?>> NUMERIC =
      List.of(Math.class, Integer.class, Long.class, Float.class, Double.class, Boolean.class);

  private static final Set<String> INTRINSIC =
      Set.of(
          "abs",
          "min",
          "max",
          "sqrt",
          "fma",
          "floor",
          "ceil",
          "rint",
          "copySign",
          "multiplyHigh",
          "unsignedMultiplyHigh",
          "bitCount",
          "numberOfLeadingZeros",
          "reverse",
          "rotateLeft",
          "divideUnsigned",
          "remainderUnsigned",
          "floatToRawIntBits",
          "intBitsToFloat",
          "doubleToRawLongBits",
          "longBitsToDouble");

  @TestFactory
  Stream<DynamicTest> agreesWithTheJdk() {
    return Stream.concat(NUMERIC.stream(), Stream.of(Character.class, Objects.class))
        .flatMap(
            original ->
                Stream.of(substituteOf(original).getDeclaredMethods())
                    .filter(
                        method ->
                            !Modifier.isPrivate(method.getModifiers()) && !method.isSynthetic())
                    .filter(method -> !TranscendentalsTest.covers(method.getName()))
                    .map(
                        method -> dynamicTest(method.toString(), () -> compare(original, method))));
  }

  @Test
  void everyNumericMethodIsServed() {
    assumeTrue(Runtime.version().feature() <= NEWEST_JDK);
    Stream<Method> missing =
        NUMERIC.stream()
            .flatMap(original -> Stream.of(original.getDeclaredMethods()))
            .filter(
                method ->
                    Modifier.isPublic(method.getModifiers())
                        && Modifier.isStatic(method.getModifiers()))
            .filter(
                method ->
                    method.getReturnType().isPrimitive()
                        && Stream.of(method.getParameterTypes()).allMatch(Class::isPrimitive))
            .filter(method -> !INTRINSIC.contains(method.getName()))
            .filter(
                method -> counterpart(substituteOf(method.getDeclaringClass()), method).isEmpty());
    assertThat(missing).extracting(Method::getName).containsExactly("random");
  }

  private static void compare(Class<?> owner, Method substitute) {
    Optional<Method> original = counterpart(owner, substitute);
    assumeTrue(
        original.isPresent() || Runtime.version().feature() >= NEWEST_JDK, "needs a newer JDK");
    assertThat(original).isPresent();
    // Exceptions are several times cheaper on another thread's shallow stack.
    CompletableFuture.runAsync(() -> compare(original.orElseThrow(), substitute)).join();
  }

  private static void compare(Method original, Method substitute) {
    for (Object[] arguments : argumentsFor(substitute.getParameterTypes())) {
      Outcome expected = Outcome.of(original, arguments);
      Outcome actual = Outcome.of(substitute, arguments);
      if (!actual.matches(expected)) {
        assertThat(actual)
            .as("%s%s", substitute.getName(), Arrays.toString(arguments))
            .isEqualTo(expected);
      }
    }
  }

  /** A result or an exception's class, and its message. */
  private record Outcome(Object result, String message) {
    static Outcome of(Method method, Object[] arguments) {
      Object result;
      String message = "";
      try {
        result = method.invoke(null, arguments);
      } catch (InvocationTargetException e) {
        result = e.getCause().getClass();
        message = e.getCause().getMessage();
      } catch (IllegalAccessException e) {
        throw new IllegalArgumentException(method.toString(), e);
      }
      return new Outcome(result, message);
    }

    /** Boxed floats are equal by their bits, NaNs as a class. Hot code may drop its messages. */
    boolean matches(Outcome other) {
      return Objects.equals(result, other.result)
          && (message == null || other.message == null || message.equals(other.message));
    }
  }

  /** All pairs of edge values, then random ones. */
  private static List<Object[]> argumentsFor(Class<?>[] types) {
    Arguments random = new Arguments();
    long[] longs = Arguments.edgeLongs();
    double[] doubles = Arguments.edgeDoubles();
    int edges = Math.max(longs.length, doubles.length);
    int edgeCases = types.length == 1 ? edges : edges * edges;
    List<Object[]> cases = new ArrayList<>();
    for (int n = 0; n < edgeCases + Arguments.SAMPLES / 4; n++) {
      Object[] arguments = new Object[types.length];
      for (int i = 0; i < types.length; i++) {
        // The last two parameters get every pair, and one before them cycles at its own pace.
        int edge = i == types.length - 1 ? n % edges : i == types.length - 2 ? n / edges : n / 7;
        long integer = n < edgeCases ? longs[edge % longs.length] : random.nextLong();
        double real = n < edgeCases ? doubles[edge % doubles.length] : random.nextDouble();
        arguments[i] = box(types[i], integer, real);
      }
      cases.add(arguments);
    }
    return cases;
  }

  private static Object box(Class<?> type, long integer, double real) {
    return switch (type.getName()) {
      case "boolean" -> (integer & 1) != 0;
      case "byte" -> (byte) integer;
      case "short" -> (short) integer;
      case "char" -> (char) integer;
      case "int" -> (int) integer;
      case "long" -> integer;
      case "float" -> (float) real;
      case "double" -> real;
      default -> (int) Math.abs(integer);
    };
  }

  private static Optional<Method> counterpart(Class<?> owner, Method method) {
    return Stream.of(owner.getDeclaredMethods())
        .filter(other -> other.getName().equals(method.getName()))
        .filter(other -> other.getReturnType().equals(method.getReturnType()))
        .filter(other -> Arrays.equals(other.getParameterTypes(), method.getParameterTypes()))
        .findFirst();
  }

  private static Class<?> substituteOf(Class<?> original) {
    return Objects.requireNonNull(
        Class.forName(
            Hardware.class.getModule(),
            Hardware.class.getPackageName() + "." + original.getSimpleName() + "Substitute"));
  }
}
