package dev.jptx.conformance.random;

import dev.jptx.Device;
import dev.jptx.DeviceArray;
import dev.jptx.conformance.random.Launch.View;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A launch's arguments for one run: on a device, or as Java's arrays if the dialect says so. */
final class Memory implements AutoCloseable {
  private final Launch launch;
  private final Map<String, DeviceArray<?>> wholes = new HashMap<>();

  /** Java has no slices. Views of one array are equal, so one copy stands for them all. */
  private final Map<View, Object> copies = new HashMap<>();

  private final List<Object> arguments = new ArrayList<>();

  Memory(Device device, Launch launch, Dialect dialect) {
    this.launch = launch;
    for (Object argument : launch.arguments().values()) {
      if (argument instanceof View view) {
        arguments.add(
            dialect == Dialect.JAVA_ARRAYS
                ? copies.computeIfAbsent(view, one -> cut(one.whole(), one.from(), one.length()))
                : wholes
                    .computeIfAbsent(view.owner(), owner -> upload(device, view.whole()))
                    .slice(view.from(), view.length()));
      } else {
        arguments.add(argument instanceof Host.Recipe recipe ? new Host(recipe) : argument);
      }
    }
  }

  Object[] arguments() {
    return arguments.toArray();
  }

  /** The allocations that the program may write, margins included. */
  Map<String, Object> results() {
    Map<String, Object> results = new TreeMap<>();
    launch.arguments().keySet().stream()
        .filter(Parameter::isWritten)
        .map(launch::view)
        .forEach(view -> results.put(view.owner(), wholeOf(view)));
    for (Object argument : arguments) {
      if (argument instanceof Host host) {
        results.put("host.rows", host.written());
      }
    }
    return results;
  }

  static Optional<String> difference(Map<String, Object> expected, Map<String, Object> results) {
    for (Map.Entry<String, Object> result : results.entrySet()) {
      Object java = expected.get(result.getKey());
      Object actual = result.getValue();
      if (!Objects.deepEquals(java, actual)) { // To which all NaNs are equal, and no zeros.
        int i =
            IntStream.iterate(0, at -> at + 1)
                .filter(at -> !Array.get(java, at).equals(Array.get(actual, at)))
                .findFirst()
                .orElseThrow();
        return Optional.of(
            "wrong result: %s[%s] is %s, not %s"
                .formatted(result.getKey(), i, Array.get(actual, i), Array.get(java, i)));
      }
    }
    return Optional.empty();
  }

  private Object wholeOf(View view) {
    if (copies.isEmpty()) {
      return wholes.get(view.owner()).toArray();
    }
    Object whole = cut(view.whole(), 0, Array.getLength(view.whole()));
    System.arraycopy(copies.get(view), 0, whole, view.from(), view.length());
    return whole;
  }

  private static Object cut(Object whole, int from, int length) {
    Object part = Array.newInstance(whole.getClass().getComponentType(), length);
    System.arraycopy(whole, from, part, 0, length);
    return part;
  }

  private static DeviceArray<?> upload(Device device, Object array) {
    return switch (array.getClass().getComponentType().getName()) {
      case "int" -> device.ints((int[]) array);
      case "long" -> device.longs((long[]) array);
      case "float" -> device.floats((float[]) array);
      case "double" -> device.doubles((double[]) array);
      case "byte" -> device.bytes((byte[]) array);
      case "short" -> device.shorts((short[]) array);
      case "char" -> device.chars((char[]) array);
      case "boolean" -> device.booleans((boolean[]) array);
      default -> device.records((Record[]) array);
    };
  }

  @Override
  public void close() {
    wholes.values().forEach(DeviceArray::close);
  }
}
