package dev.jptx;

import dev.jptx.spi.KernelStub;
import java.util.Arrays;

/** Runs a kernel's Java method and reports its faults as the other devices do. */
record JvmKernel(Backend backend, KernelStub stub, Metadata metadata) implements LoadedKernel {
  private static final String FAST_THROW =
      " (HotSpot drops the details of a frequent exception unless it is run with"
          + " -XX:-OmitStackTraceInFastThrow)";

  @Override
  public void run(Shape shape, Arguments arguments) {
    JvmBinding binding = new JvmBinding(backend, metadata, arguments);
    JvmRun.Failure failure = new JvmRun(shape, stub.bind(binding)).complete();
    NullPointerException storedNull = binding.storedNull();
    if (failure == null && storedNull == null) {
      binding.copyOut();
    } else if (failure == null) {
      StackTraceElement[] unknown = {};
      backend.defer(
          new KernelException(
              metadata.name, null, null, unknown, String.valueOf(storedNull), storedNull));
    } else {
      Throwable cause = failure.cause();
      StackTraceElement[] frames = kernelFrames(cause.getStackTrace());
      cause.setStackTrace(frames);
      String problem = cause + (frames.length == 0 ? FAST_THROW : "");
      backend.defer(
          new KernelException(
              metadata.name, failure.block(), failure.thread(), frames, problem, cause));
    }
  }

  /** Leaves what the other devices report: no library above the user's code, and no launcher. */
  private StackTraceElement[] kernelFrames(StackTraceElement[] trace) {
    int end = trace.length;
    while (end > 0 && !isKernel(trace[end - 1])) {
      end--;
    }
    return Arrays.stream(trace, 0, end > 0 ? end : trace.length)
        .dropWhile(JvmKernel::isLibrary)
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

  private static boolean isLibrary(StackTraceElement frame) {
    return "java.base".equals(frame.getModuleName())
        || frame.getClassName().matches("dev\\.jptx\\.\\w+Array");
  }
}
