package dev.jptx.runtime.jvm;

import static dev.jptx.runtime.device.ApiAccess.api;

import dev.jptx.DeviceArray;
import dev.jptx.Dim3;
import dev.jptx.KernelException;
import dev.jptx.format.Format;
import dev.jptx.runtime.device.Arguments;
import dev.jptx.runtime.device.ArrayPassing;
import dev.jptx.runtime.device.Backend;
import dev.jptx.runtime.device.LoadedKernel;
import dev.jptx.runtime.driver.Interrupts;
import dev.jptx.runtime.metadata.Metadata;
import dev.jptx.runtime.metadata.Shape;
import dev.jptx.runtime.reflect.UserCode;
import dev.jptx.runtime.statics.ClassInitializer;
import dev.jptx.spi.JvmBody;
import dev.jptx.spi.KernelStub;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a kernel's Java method and reports its faults as the other devices do. */
public final class JvmKernel implements LoadedKernel {
  private static final String RUNTIME = KernelException.class.getPackageName().replace('.', '/');
  private static final double MOST_BRIEF_THREADS = 0x1p32;
  private static final String FAST_THROW =
      " (HotSpot drops the details of a frequent exception unless it is run with"
          + " -XX:-OmitStackTraceInFastThrow)";

  private final Backend backend;
  private final KernelStub stub;
  private final Metadata metadata;
  private final Infallibility infallibility;
  private final Pace pace;

  /** Whether the classes that it uses are known to have finished their initialization. */
  private volatile boolean initialized;

  public JvmKernel(Backend backend, KernelStub stub, Metadata metadata) {
    this.backend = backend;
    this.stub = stub;
    this.metadata = metadata;
    this.infallibility = new Infallibility(metadata);
    this.pace = new Pace(metadata.loopFree);
  }

  @Override
  public Metadata metadata() {
    return metadata;
  }

  /** An initializer that ran on a worker could not use the stream, which the launch holds. */
  @Override
  public void prepare() {
    if (!initialized) {
      ClassInitializer.initializeAll(metadata, new UserCode(stub));
      if (!mayUseAny(ClassInitializer.running())) {
        initialized = true;
      }
    }
  }

  /** Whether the Java method can take a launch as it is. Comes after {@link #prepare}. */
  public boolean accepts(Arguments arguments) {
    return initialized && !JvmBinding.mayHideWrites(metadata, arguments);
  }

  @Override
  public ArrayPassing passing(Shape shape, Arguments arguments) {
    return initialized && isBrief(shape) && infallibility.holds(shape, arguments)
        ? ArrayPassing.IN_PLACE
        : ArrayPassing.COPY_WRITTEN;
  }

  /** Whether a launch is sure to end within seconds, so that no interrupt needs to end it. */
  private boolean isBrief(Shape shape) {
    return metadata.loopFree
        && !(metadata.communicates && metadata.staticShared + shape.sharedBytes > 0)
        && (double) shape.threadsX() * (double) shape.threadsY() * (double) shape.threadsZ()
            <= MOST_BRIEF_THREADS;
  }

  @Override
  public void run(Shape shape, Arguments arguments) {
    if (initialized && !metadata.onlyPtx) {
      runMethod(shape, arguments);
      return;
    }
    try {
      SimulatedLaunch.run(stub, metadata, shape, arguments);
    } catch (KernelException failure) {
      arguments.queue().fail(failure);
    }
  }

  /** Format 1 does not list all the classes, and none lists what a report's code goes on to use. */
  private boolean mayUseAny(List<String> classes) {
    return !classes.isEmpty()
        && (stub.format() == 1
            || classes.stream().anyMatch(metadata::namesClass)
            || metadata.reportsUseUserClasses());
  }

  private void runMethod(Shape shape, Arguments arguments) {
    JvmBinding binding = new JvmBinding(backend, metadata, arguments);
    JvmBody body = stub.bind(binding);
    JvmRun.Failure failure = complete(shape, arguments, binding, body);
    NullPointerException storedNull = binding.storedNull();
    if (failure != null) {
      arguments.queue().fail(explain(failure));
    } else if (storedNull != null) {
      arguments.queue().fail(api().failure(metadata.name, storedNull.toString(), storedNull));
    } else {
      binding.copyOut();
    }
  }

  private JvmRun.@Nullable Failure complete(
      Shape shape, Arguments arguments, JvmBinding binding, JvmBody body) {
    boolean isBrief = isBrief(shape);
    if (metadata.communicates && !isBrief) {
      return new JvmBlockRun(shape, binding, body).complete();
    }
    JvmRowRun run = new JvmRowRun(shape, workingThreads(shape, arguments), binding, body, pace);
    if (!isBrief) {
      return run.complete();
    }
    run.lead();
    return run.failure();
  }

  /**
   * The threads along each axis, without those that the kernel's first tests turn away. If the JIT
   * never sees those tests fail, it takes them out of the row's loop, and can vectorize that.
   */
  private long[] workingThreads(Shape shape, Arguments arguments) {
    long[] threads = {shape.threadsX(), shape.threadsY(), shape.threadsZ()};
    for (Metadata.Guard guard : metadata.guards) {
      for (int i = 0; i < metadata.parameters.length; i++) {
        Metadata.Parameter parameter = metadata.parameters[i];
        boolean isLength = parameter.isArray() && arguments.references[i] instanceof DeviceArray;
        // Only the Java method reads the numbers in the host's objects.
        if (isLength
            ? guard.offset() == parameter.lengthOffset()
            : guard.offset() == parameter.offset()
                && !parameter.isStatic()
                && !parameter.isOnlyForPtx()) {
          long bound = isLength ? arguments.region(i).length : arguments.scalars[i];
          threads[guard.axis()] = Math.max(0, Math.min(threads[guard.axis()], bound));
        }
      }
    }
    return threads;
  }

  private KernelException explain(JvmRun.Failure failure) {
    Dim3 block = failure.block();
    Dim3 position = failure.thread();
    if (block == null || position == null) {
      return api().failure(metadata.name, Interrupts.PROBLEM, null);
    }
    Throwable cause = ClassInitializer.asFirstUser(failure.cause(), new UserCode(stub));
    StackTraceElement[] frames = kernelFrames(cause.getStackTrace());
    cause.setStackTrace(frames);
    String problem = cause + (frames.length == 0 ? FAST_THROW : "");
    KernelException.Party thread = new KernelException.Party(block, position, List.of(frames));
    return api().failure(metadata.name, thread, null, problem, cause);
  }

  /**
   * Leaves what the other devices report: the user's code, without jptx, the JDK or the launcher.
   */
  private StackTraceElement[] kernelFrames(StackTraceElement[] trace) {
    int end = 0;
    while (end < trace.length && !trace[end].getClassName().equals(JvmRowRun.class.getName())) {
      end++; // The frames of a guest's launch follow, and one may have the kernel's name.
    }
    while (end > 0 && !isKernel(trace[end - 1])) {
      end--;
    }
    return Arrays.stream(trace, 0, end > 0 ? end : trace.length)
        .filter(frame -> !Format.isRuntimeClass(RUNTIME, frame.getClassName().replace('.', '/')))
        .dropWhile(frame -> "java.base".equals(frame.getModuleName()))
        .map(
            frame ->
                new StackTraceElement(
                    frame.getClassName(),
                    frame.getMethodName(),
                    frame.getFileName(),
                    frame.getLineNumber()))
        .toArray(StackTraceElement[]::new);
  }

  private boolean isKernel(StackTraceElement frame) {
    return frame.getClassName().equals(metadata.className)
        && frame.getMethodName().equals(metadata.method);
  }
}
