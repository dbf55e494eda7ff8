package dev.jptx;

import java.nio.ByteBuffer;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What runs PTX: CUDA or the simulator. Calls take effect in order, and come from one thread at a
 * time. A buffer stands for the bytes below its limit; those for copies are direct.
 */
interface Driver {
  String name();

  /** The compute capability, such as 90. */
  int capability();

  /** The address of so many zeroed bytes, at least one; empty if memory is full. */
  OptionalLong allocate(long bytes);

  /** Whether allocations lie on the Java heap, and fail only when they are written. */
  boolean usesJavaHeap();

  /** Frees memory once the queued launches are over. */
  void free(long address);

  void write(long address, ByteBuffer source);

  void read(long address, ByteBuffer target);

  /** Loads PTX until the driver is closed. Invalid text is an {@link IllegalArgumentException}. */
  Code load(String ptx);

  /** Waits for the queued launches. */
  void synchronize() throws Crash;

  /** Unloads all code and lets go of the device. All memory has been freed. */
  void close();

  /** Loaded PTX. */
  interface Code {
    Entry entry(String name);
  }

  /** A kernel of loaded PTX. */
  interface Entry {
    /** Queues the kernel. A driver that runs it at once may throw its crash here. */
    void launch(Shape shape, ByteBuffer parameters) throws Crash;
  }

  /** The driver stopped a kernel. An unknown file is empty, an unknown line 0. */
  final class Crash extends Exception {
    private static final long serialVersionUID = 1;

    final String problem;
    final @Nullable Dim3 block;
    final @Nullable Dim3 thread;
    final String file;
    final int line;

    Crash(String problem) {
      this(problem, null, null, "", 0);
    }

    Crash(String problem, @Nullable Dim3 block, @Nullable Dim3 thread, String file, int line) {
      super(problem);
      this.problem = problem;
      this.block = block;
      this.thread = thread;
      this.file = file;
      this.line = line;
    }
  }
}
