package dev.jptx.benchmarks.measure;

import dev.jptx.Grid;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;

/** Calls generated launchers by name, so that one argument list serves Java and CUDA C. */
public final class Launchers {
  private Launchers() {}

  /** What queues the kernel once more, on device arrays. */
  public static Runnable byName(Object launcher, String kernel, Grid grid, List<Object> arguments) {
    Method queued =
        Stream.of(launcher.getClass().getDeclaredMethods())
            .filter(method -> method.getName().equals(kernel))
            .filter(method -> Stream.of(method.getParameterTypes()).noneMatch(Class::isArray))
            .findFirst()
            .orElseThrow();
    queued.setAccessible(true);
    Object[] values = Stream.concat(Stream.of(grid), arguments.stream()).toArray();
    return () -> {
      try {
        queued.invoke(launcher, values);
      } catch (InvocationTargetException e) {
        throw new IllegalStateException(kernel + " did not launch: " + e.getCause(), e);
      } catch (IllegalAccessException e) {
        throw new LinkageError("it was made accessible", e);
      }
    };
  }
}
