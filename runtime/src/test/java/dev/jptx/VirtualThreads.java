package dev.jptx;

import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Reaches virtual threads from code that is compiled for Java 17. */
final class VirtualThreads {
  private VirtualThreads() {}

  static Optional<ExecutorService> executor() throws ReflectiveOperationException {
    return Runtime.version().feature() < 21
        ? Optional.empty()
        : Optional.of(
            (ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null));
  }
}
