package dev.jptx.runtime.jvm;

import dev.jptx.runtime.device.JvmMemory;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.element.Element;
import dev.jptx.runtime.element.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A block's shared arrays. The k-th that each thread makes is the block's k-th. */
public final class JvmShared {
  /** How far one of the kernel's threads has got in making them. */
  static final class Cursor {
    private long x = -1;
    private int y;
    private int z;
    private int arrays;
    private long dynamicBytes;

    /** Starts afresh if the worker has moved on, which costs its other kernels nothing. */
    private static Cursor of(JvmWorker worker) {
      Cursor cursor = worker.cursor;
      if (cursor.x != worker.globalX()
          || cursor.y != worker.globalY
          || cursor.z != worker.globalZ) {
        cursor.x = worker.globalX();
        cursor.y = worker.globalY;
        cursor.z = worker.globalZ;
        cursor.arrays = 0;
        cursor.dynamicBytes = 0;
      }
      return cursor;
    }
  }

  /** {@code start} is the address that it would have, as far as alignment goes. */
  private record Made(Class<?> type, JvmMemory memory, long start) {}

  private final JvmRun run;
  private final List<@Nullable Made> arrays = new ArrayList<>();

  /** How many arrays all threads have made before their last barrier. */
  private int settled;

  JvmShared(JvmRun run) {
    this.run = run;
  }

  static JvmShared current() {
    return Objects.requireNonNull(JvmWorker.current().shared);
  }

  /** The thread's next array, a static one. */
  public static JvmMemory declare(Class<?> type, int length) {
    return current().next(type, nonNegative(length), 0);
  }

  /** The thread's next array, a dynamic one. */
  public static JvmMemory carve(Class<?> type, int length) {
    JvmShared shared = current();
    Cursor cursor = Cursor.of(JvmWorker.current());
    Element element = shared.elementOf(type);
    long start = (cursor.dynamicBytes + element.alignment() - 1) & -element.alignment();
    cursor.dynamicBytes = start + (long) nonNegative(length) * element.size();
    if (cursor.dynamicBytes > shared.run.shape.sharedBytes) {
      throw new IllegalStateException(
          "dynamic shared arrays need %s bytes, but Grid.sharedBytes gives %s"
              .formatted(cursor.dynamicBytes, shared.run.shape.sharedBytes));
    }
    return shared.next(type, length, start);
  }

  public static Region regionOf(JvmMemory memory) {
    return new Region(current().run.binding.backend, memory);
  }

  private static int nonNegative(int length) {
    if (length < 0) {
      throw new NegativeArraySizeException(String.valueOf(length));
    }
    return length;
  }

  private Element elementOf(Class<?> type) {
    return type.isPrimitive() ? Primitive.of(type) : run.binding.backend.layouts.of(type);
  }

  /** No thread will ask for the arrays so far, so those that a loop has made can be collected. */
  synchronized void passBarrier() {
    for (; settled < arrays.size(); settled++) {
      Made made = arrays.get(settled);
      arrays.set(settled, made != null && made.start != 0 ? made : null);
    }
  }

  private synchronized JvmMemory next(Class<?> type, int length, long start) {
    int k = Cursor.of(JvmWorker.current()).arrays++;
    Made made = k < arrays.size() ? arrays.get(k) : null;
    if (made == null || made.type != type || made.memory.length != length || made.start != start) {
      // A JvmRowRun uses one set of arrays for block after block, and they may differ.
      arrays.subList(k, arrays.size()).clear();
      made = new Made(type, new JvmMemory(elementOf(type), length), start);
      made.memory.flatten();
      arrays.add(made);
    }
    return made.memory;
  }

  /** How many bytes past an aligned address a shared or global Java array would start. */
  static long startOf(Object elements) {
    // A range has no block, and reaches its arrays in place.
    JvmShared shared = JvmWorker.inKernel() ? JvmWorker.current().shared : null;
    return shared == null ? 0 : shared.startInLaunch(elements);
  }

  private synchronized long startInLaunch(Object elements) {
    for (Made made : arrays) {
      if (made != null && made.memory.flat == elements) {
        return made.start;
      }
    }
    return run.binding.startOf(elements);
  }
}
