package dev.jptx;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A launch failed. Where Java would have thrown, the cause is that exception, with the kernel's
 * stack trace. If several threads failed, this describes any one of them.
 */
public final class KernelException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String kernel;
  private final @Nullable Dim3 block;
  private final @Nullable Dim3 thread;
  private final StackTraceElement[] sourceLines;

  KernelException(
      String kernel,
      @Nullable Dim3 block,
      @Nullable Dim3 thread,
      StackTraceElement[] sourceLines,
      String problem,
      @Nullable Throwable cause) {
    super(
        kernel
            + " failed"
            + (block == null ? "" : " in block " + block + ", thread " + thread)
            + (sourceLines.length == 0 ? "" : ", at " + sourceLines[0])
            + ": "
            + problem,
        cause);
    this.kernel = kernel;
    this.block = block;
    this.thread = thread;
    this.sourceLines = sourceLines;
  }

  /** The kernel, as {@code com.example.Blas.saxpy}; for {@link Device#loadPtx}, the entry. */
  public String kernel() {
    return kernel;
  }

  /** The failing block's index in the grid. Empty if the whole launch was stopped. */
  public Optional<Dim3> block() {
    return Optional.ofNullable(block);
  }

  /** The failing thread's index in its block. Empty if the whole launch was stopped. */
  public Optional<Dim3> thread() {
    return Optional.ofNullable(thread);
  }

  /** Where the thread was, from the innermost helper out to the kernel. Empty if unknown. */
  public List<StackTraceElement> sourceLines() {
    return List.of(sourceLines);
  }
}
