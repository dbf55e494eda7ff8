package dev.jptx.conformance.random;

import dev.jptx.Device;
import dev.jptx.Dim3;
import dev.jptx.Gpu;
import dev.jptx.Kernel;
import dev.jptx.Ptx;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Runs a kernel's method as Java, in every thread of a launch. Unlike a launch on {@code jvm()} it
 * goes on after an exception, since a device may report any of the threads that fail.
 */
public final class Reference implements AutoCloseable {
  /** What each failing thread threw, by its block and thread; or else the written arrays. */
  record Outcome(Map<List<Dim3>, Throwable> thrown, Map<String, Object> results, boolean tooLong) {
    boolean succeeds() {
      return thrown.isEmpty() && !tooLong;
    }
  }

  private static final int MOST_TRIPS = 20_000;
  private static final AtomicInteger TRIPS = new AtomicInteger();
  private static volatile Runnable work;

  private final Device jvm = Device.jvm();
  private final ReferenceLauncher launcher = new ReferenceLauncher(jvm);

  /** The barrier is never reached. It makes {@code jvm()} ready for the barriers of any program. */
  @Kernel
  static void everyThread(boolean never) {
    if (never) {
      Gpu.barrier();
    }
    oneThread();
  }

  @Ptx("fence.acq_rel.cta;")
  static void oneThread() {
    work.run();
  }

  /** {@link Batch} has each loop of a program call this. */
  public static void trip() {
    if (TRIPS.incrementAndGet() > MOST_TRIPS) {
      throw new IllegalStateException("too many trips");
    }
  }

  /** With {@code toTheEnd} false, tells only whether the launch succeeds. */
  Outcome run(Method kernel, Dialect dialect, Launch launch, boolean toTheEnd) {
    try (Memory memory = new Memory(jvm, launch, dialect)) {
      Map<List<Dim3>, Throwable> thrown = run(kernel, launch, memory.arguments(), toTheEnd);
      return new Outcome(thrown, toTheEnd ? memory.results() : Map.of(), isTooLong());
    }
  }

  private Map<List<Dim3>, Throwable> run(
      Method kernel, Launch launch, Object[] arguments, boolean toTheEnd) {
    Map<List<Dim3>, Throwable> thrown = new ConcurrentHashMap<>();
    TRIPS.set(0);
    work =
        () -> {
          try {
            if (!isTooLong() && (toTheEnd || thrown.isEmpty())) {
              kernel.invoke(null, arguments);
            }
          } catch (InvocationTargetException e) {
            Dim3 block = new Dim3(Gpu.blockIdxX(), Gpu.blockIdxY(), Gpu.blockIdxZ());
            Dim3 thread = new Dim3(Gpu.threadIdxX(), Gpu.threadIdxY(), Gpu.threadIdxZ());
            thrown.put(List.of(block, thread), e.getCause());
          } catch (IllegalAccessException e) {
            throw new LinkageError(kernel.toString(), e);
          }
        };
    launcher.everyThread(launch.grid(), false);
    jvm.synchronize();
    return thrown;
  }

  private static boolean isTooLong() {
    return TRIPS.get() > MOST_TRIPS;
  }

  @Override
  public void close() {
    jvm.close();
  }
}
