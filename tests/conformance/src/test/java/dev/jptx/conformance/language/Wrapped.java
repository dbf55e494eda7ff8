package dev.jptx.conformance.language;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.Device;
import dev.jptx.Grid;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A static method with a primitive signature, and a kernel that calls it once in each thread. */
record Wrapped(String className, Method method) {
  private static final int MOST_FAULTS = 12;

  /** What a call gave: a box, or the description of an exception. Boxes compare by their bits. */
  record Result(Object value, List<String> thrown) {
    static Result of(Method method, Object... arguments) throws IllegalAccessException {
      try {
        return new Result(method.invoke(null, arguments), List.of());
      } catch (InvocationTargetException e) {
        return new Result(null, Outcome.describe(e));
      }
    }
  }

  /** Says what calls should give. */
  interface Judge {
    /** Empty if the call is not to be tried. */
    Optional<Result> expected(Object[] arguments) throws ReflectiveOperationException;

    /** Whether a result that is not the expected one is right all the same. */
    boolean excuses(Object[] arguments, Result actual, Result expected)
        throws ReflectiveOperationException;
  }

  static List<Wrapped> allIn(Stream<Class<?>> classes) {
    List<Method> methods =
        classes
            .flatMap(type -> Stream.of(type.getDeclaredMethods()))
            .filter(
                method ->
                    Modifier.isPublic(method.getModifiers())
                        && Modifier.isStatic(method.getModifiers()))
            .filter(
                method ->
                    method.getReturnType().isPrimitive()
                        && Stream.of(method.getParameterTypes()).allMatch(Class::isPrimitive))
            .sorted(Comparator.comparing(Method::toString))
            .toList();
    return IntStream.range(0, methods.size())
        .mapToObj(i -> new Wrapped("Wrapper" + i, methods.get(i)))
        .toList();
  }

  static Build build(Path folder, List<Wrapped> all) throws IOException {
    return new Build(
        folder, all.stream().collect(Collectors.toMap(Wrapped::className, Wrapped::source)));
  }

  private List<Scalar> parameters() {
    return Stream.of(method.getParameterTypes()).map(Scalar::of).toList();
  }

  private String source() {
    List<Scalar> parameters = parameters();
    String arguments =
        IntStream.range(0, parameters.size())
            .mapToObj(
                i -> parameters.get(i).decoding("in[%d * i + %d]".formatted(parameters.size(), i)))
            .collect(joining(", "));
    String call =
        "%s.%s(%s)"
            .formatted(method.getDeclaringClass().getCanonicalName(), method.getName(), arguments);
    return """
        class %s {
          @dev.jptx.Kernel
          static void run(long[] in, long[] out) {
            int i = dev.jptx.Gpu.globalIdX();
            if (i < out.length) {
              %s;
              out[i] = result;
            }
          }
        }
        """
        .formatted(className, Scalar.of(method.getReturnType()).encoding(call));
  }

  /** Every edge value, every pair of them in the last two places, and then random ones. */
  private List<List<Long>> arguments(int randomCount) {
    List<Scalar> parameters = parameters();
    List<long[]> edges = parameters.stream().map(Scalar::edges).toList();
    int count = parameters.size();
    int edgeCount =
        edges.stream()
            .skip(Math.max(0, count - 2))
            .mapToInt(values -> values.length)
            .reduce(1, (a, b) -> a * b);
    Random random = new Random(1);
    List<List<Long>> all = new ArrayList<>();
    for (int n = 0; n < edgeCount + randomCount; n++) {
      long[] bits = new long[count];
      for (int i = count - 1, rest = n; i >= 0; rest /= edges.get(i--).length) {
        long[] values = edges.get(i);
        bits[i] =
            n >= edgeCount
                ? parameters.get(i).random(random)
                : values[i < count - 2 ? random.nextInt(values.length) : rest % values.length];
      }
      all.add(LongStream.of(bits).boxed().toList());
    }
    Collections.shuffle(all, random);
    return all.stream().distinct().toList();
  }

  private Object[] decode(List<Long> bits) {
    List<Scalar> parameters = parameters();
    return IntStream.range(0, bits.size())
        .mapToObj(i -> parameters.get(i).decode(bits.get(i)))
        .toArray();
  }

  /** All calls that return share a launch. A call that throws needs its own, so only some run. */
  void assertAgrees(Build build, Device device, int randomCount, Judge judge)
      throws ReflectiveOperationException {
    Map<List<Long>, Result> returning = new LinkedHashMap<>();
    Map<List<Long>, Result> throwing = new LinkedHashMap<>();
    Map<String, Integer> faultsOfShape = new HashMap<>();
    for (List<Long> bits : arguments(randomCount)) {
      judge
          .expected(decode(bits))
          .ifPresent(
              expected -> {
                if (expected.thrown.isEmpty()) {
                  returning.put(bits, expected);
                } else if (faultsOfShape.merge(
                        expected.thrown.get(0).replaceAll("[^a-z]", ""), 1, Integer::sum)
                    <= MOST_FAULTS) {
                  throwing.put(bits, expected);
                }
              });
    }
    assertThat(returning.size() + throwing.size()).as("calls to try").isPositive();
    Launchers.Launch launch = bind(build, device);
    assertResults(returning, run(launch, List.copyOf(returning.keySet())), judge);
    assertResults(
        throwing,
        throwing.keySet().stream().flatMap(bits -> run(launch, List.of(bits)).stream()).toList(),
        judge);
  }

  private void assertResults(Map<List<Long>, Result> calls, List<Result> results, Judge judge)
      throws ReflectiveOperationException {
    Iterator<Result> remaining = results.iterator();
    for (Map.Entry<List<Long>, Result> call : calls.entrySet()) {
      Result actual = remaining.next();
      // A full stack is a stated limit, which the message names.
      if (!actual.equals(call.getValue())
          && actual.thrown.stream().noneMatch(text -> text.contains("raise stackBytes"))
          && !judge.excuses(decode(call.getKey()), actual, call.getValue())) {
        assertThat(actual)
            .as("%s of %s", this, Arrays.toString(decode(call.getKey())))
            .isEqualTo(call.getValue());
      }
    }
  }

  Launchers.Launch bind(Build build, Device device) {
    return Launchers.bind(
        Launchers.method(build.load(className), "run", long[].class, long[].class), device);
  }

  /** One launch; if that fails, one for each call, to find which. */
  List<Result> run(Launchers.Launch launch, List<List<Long>> calls) {
    long[] out = new long[calls.size()];
    try {
      launch.run(
          Grid.covering(out.length).blockSize(Math.max(1, Math.min(out.length, 256))),
          calls.stream().flatMap(List::stream).mapToLong(bits -> bits).toArray(),
          out);
    } catch (ReflectiveOperationException e) {
      return calls.size() == 1
          ? List.of(new Result(null, Outcome.describe(e)))
          : calls.stream().flatMap(bits -> run(launch, List.of(bits)).stream()).toList();
    }
    Scalar type = Scalar.of(method.getReturnType());
    return LongStream.of(out).mapToObj(bits -> new Result(type.decode(bits), List.of())).toList();
  }

  @Override
  public String toString() {
    return Stream.of(method.getParameterTypes())
        .map(Class::getName)
        .collect(
            joining(
                ", ", method.getDeclaringClass().getName() + "." + method.getName() + "(", ")"));
  }
}
