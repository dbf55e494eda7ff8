package dev.jptx.frontend.constants;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;

/** Calls those of the JDK's methods that depend only on their arguments, and change only them. */
final class PureJdk {
  private static final Map<String, Class<?>> NUMERIC =
      Map.of(
          "java/lang/Math", StrictMath.class, // so that every machine builds the same PTX
          "java/lang/StrictMath", StrictMath.class,
          "java/lang/Integer", Integer.class,
          "java/lang/Long", Long.class,
          "java/lang/Float", Float.class,
          "java/lang/Double", Double.class);

  private static final Map<String, Class<?>> OTHERS =
      Map.of(
          "java/lang/System.arraycopy", System.class,
          "java/util/Arrays.fill", Arrays.class,
          "java/util/Arrays.copyOf", Arrays.class,
          "java/util/Arrays.copyOfRange", Arrays.class,
          "java/lang/String.length", String.class,
          "java/lang/String.charAt", String.class,
          "java/lang/String.indexOf", String.class,
          "java/lang/String.toCharArray", String.class);

  private static final Set<String> APPROXIMATE =
      Set.of(
          "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "exp",
          "expm1", "log", "log10", "log1p", "pow", "cbrt", "hypot");

  private static final Pattern OF_NUMBERS = Pattern.compile("\\([BSCIJFD]+\\)[ZBSCIJFD]");

  private final ModelHeap heap;
  private final int ulps;
  private boolean hasApproximated;

  /** Here {@code ulps} is added to each result that {@link Math} leaves to the JVM. */
  PureJdk(ModelHeap heap, int ulps) {
    this.heap = heap;
    this.ulps = ulps;
  }

  boolean hasApproximated() {
    return hasApproximated;
  }

  /** Null if the result is unknown. */
  @Nullable Object call(MethodInsnNode call, List<@Nullable Object> arguments) {
    if (call.name.equals("desiredAssertionStatus")) {
      return 0; // Either will do to go on, since javac's field for it is never predicted.
    }
    Class<?> owner =
        NUMERIC.containsKey(call.owner) && OF_NUMBERS.matcher(call.desc).matches()
            ? NUMERIC.get(call.owner)
            : OTHERS.get(call.owner + "." + call.name);
    boolean known =
        arguments.stream()
            .allMatch(one -> one instanceof Number || one instanceof String || heap.isCurrent(one));
    if (known && call.owner.startsWith("[") && call.name.equals("clone")) {
      return heap.add(copyOf(Objects.requireNonNull(arguments.get(0))));
    }
    if (owner == null || !known) {
      arguments.stream().skip(call.name.equals("<init>") ? 1 : 0).forEach(heap::spoil);
      return null;
    }
    Object result = invoke(owner, call, arguments);
    if (call.owner.equals("java/lang/Math")
        && APPROXIMATE.contains(call.name)
        && result instanceof Double value
        && value != Math.rint(value)) {
      hasApproximated = true;
      return value + ulps * Math.ulp(value);
    }
    return result != null && result.getClass().isArray() ? heap.add(result) : Numbers.widen(result);
  }

  private static Object copyOf(Object array) {
    int length = Array.getLength(array);
    Object copy = Array.newInstance(array.getClass().getComponentType(), length);
    System.arraycopy(array, 0, copy, 0, length);
    return copy;
  }

  private static @Nullable Object invoke(
      Class<?> owner, MethodInsnNode call, List<@Nullable Object> arguments) {
    Class<?>[] types = MethodType.fromMethodDescriptorString(call.desc, null).parameterArray();
    int first = call.getOpcode() == Opcodes.INVOKESTATIC ? 0 : 1;
    @Nullable Object[] values = new Object[types.length];
    for (int i = 0; i < types.length; i++) {
      values[i] = Numbers.narrow(arguments.get(first + i), types[i]);
      if (call.name.startsWith("copyOf")
          && values[i] instanceof Integer length
          && length > ModelHeap.MOST_ELEMENTS) {
        return null;
      }
    }
    try {
      return owner.getMethod(call.name, types).invoke(first == 0 ? null : arguments.get(0), values);
    } catch (ReflectiveOperationException failed) {
      throw new InitializerModel.Lost();
    }
  }
}
