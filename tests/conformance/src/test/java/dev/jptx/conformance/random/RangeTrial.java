package dev.jptx.conformance.random;

import dev.jptx.Device;
import dev.jptx.KernelException;
import dev.jptx.conformance.random.Trial.Devices;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** Runs one compiled chain, and throws an {@link AssertionError} unless it is as on a stream. */
record RangeTrial(Program program, Class<?> owner, Devices devices, Tally tally) {
  private record Outcome(Object value, Map<String, Object> results, Throwable thrown) {}

  void run() {
    for (int number = 0; number < Launch.Plan.countFor(program.family()); number++) {
      Launch launch = Launch.of(program, program.parameters(), number);
      Outcome expected = run(Streams.WHOLE, devices.cpu(), launch);
      if (expected.thrown == null && program.mentions("::sum).toArray")) {
        // A scan promises only that every device rounds alike.
        expected = run(devices.cpu(), devices.cpu(), launch);
      }
      for (Device device : List.of(devices.choosing(), devices.cpu())) {
        Optional<String> difference = difference(expected, run(device, device, launch), launch);
        if (difference.isPresent()) {
          throw new AssertionError(difference.get() + "\non " + device + " with " + launch);
        }
      }
      tally.count(program.family(), Tally.Column.CHAINS);
    }
  }

  private Optional<String> difference(Outcome expected, Outcome actual, Launch launch) {
    if (expected.thrown instanceof Elements.TargetTooShort) {
      return actual.thrown instanceof IllegalArgumentException
          ? Optional.empty()
          : Optional.of("missed exception: the target is too short, but got " + actual.thrown);
    }
    if (actual.thrown != null) {
      return isThrownByAnIndex(actual.thrown, launch)
          ? Optional.empty()
          : Optional.of("wrong exception: " + actual.thrown + "\nnot " + expected.thrown);
    }
    if (expected.thrown != null) {
      // Any index can decide a match, also one beyond that which fails.
      return program.mentions("Match(")
          ? Optional.empty()
          : Optional.of("missed exception: " + expected.thrown);
    }
    if (!expected.value.equals(actual.value)) {
      return Optional.of("wrong value: %.400s\nnot %.400s".formatted(actual.value, expected.value));
    }
    return Memory.difference(expected.results, actual.results);
  }

  /** Any index's exception may be the one, and a search may go on beyond its answer. */
  private boolean isThrownByAnIndex(Throwable thrown, Launch launch) {
    try (Memory memory = memory(devices.cpu(), launch)) {
      Object[] arguments = memory.arguments();
      return thrown instanceof KernelException
          && IntStream.range(0, Values.LONGEST_ARRAY)
              .mapToObj(index -> invoke(new Streams(index, index + 1), arguments).thrown)
              .anyMatch(java -> Trial.isSame(java, thrown.getCause()));
    }
  }

  private Outcome run(Object source, Device device, Launch launch) {
    try (Memory memory = memory(device, launch)) {
      Outcome outcome = invoke(source, memory.arguments());
      device.synchronize();
      return new Outcome(outcome.value, memory.results(), outcome.thrown);
    } catch (KernelException queued) {
      return new Outcome(null, Map.of(), queued);
    }
  }

  private Memory memory(Device device, Launch launch) {
    return new Memory(device, launch, program.style().dialect());
  }

  private Outcome invoke(Object source, Object[] arguments) {
    Method method =
        Trial.runMethods(owner)
            .filter(one -> one.getParameterTypes()[0].isInstance(source))
            .findFirst()
            .orElseThrow();
    method.setAccessible(true);
    try {
      return new Outcome(
          boxed(method.invoke(null, Trial.prepend(source, arguments))), Map.of(), null);
    } catch (InvocationTargetException e) {
      return new Outcome(null, Map.of(), e.getCause());
    } catch (IllegalAccessException e) {
      throw new LinkageError(method.toString(), e);
    }
  }

  /** Boxes are equal if they have the same bits, or are both NaN. */
  private static Object boxed(Object value) {
    if (value instanceof OptionalInt one) {
      return one.stream().boxed().findAny();
    } else if (value instanceof OptionalLong one) {
      return one.stream().boxed().findAny();
    } else if (value instanceof OptionalDouble one) {
      return one.stream().boxed().findAny();
    }
    return value.getClass().isArray()
        ? IntStream.range(0, Array.getLength(value)).mapToObj(i -> Array.get(value, i)).toList()
        : value;
  }
}
