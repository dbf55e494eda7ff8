package dev.jptx;

import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where the first failing thread leaves its fault, as {@code docs/formats.md} specifies. */
final class StatusBlock {
  static final int WORDS = 64;
  private static final int TAG = 0;
  private static final int FAULT = 4;
  private static final int THREAD = 5;
  private static final int BLOCK = 8;
  private static final int VALUES = 12;

  private record Tagged(Metadata metadata, Class<?> launcher) {}

  private final Region region;
  private final List<Tagged> kernels = new ArrayList<>();
  private final int[] words = new int[WORDS];

  StatusBlock(Region region) {
    this.region = region;
  }

  long address() {
    return DriverHeap.address(region);
  }

  /** Gives a kernel its tag. Its exceptions are found through {@code launcher}'s class loader. */
  int tag(Metadata metadata, Class<?> launcher) {
    kernels.add(new Tagged(metadata, launcher));
    return kernels.size();
  }

  /** Removes the fault, if there is one. No kernel may be running. */
  @Nullable KernelException take() {
    region.memory.read(0, words);
    if (words[TAG] == 0) {
      return null;
    }
    region.memory.write(0, new int[WORDS]);
    Tagged kernel = kernels.get(words[TAG] - 1);
    Metadata.Fault fault = kernel.metadata().fault(words[FAULT]);
    String template = fault.template();
    Throwable cause =
        create(fault.exception(), template == null ? null : expand(template), kernel.launcher());
    StackTraceElement[] frames = fault.frames().toArray(new StackTraceElement[0]);
    cause.setStackTrace(frames);
    return new KernelException(
        kernel.metadata().name, position(BLOCK), position(THREAD), frames, cause.toString(), cause);
  }

  private Dim3 position(int at) {
    return new Dim3(words[at], words[at + 1], words[at + 2]);
  }

  private String expand(String template) {
    StringBuilder message = new StringBuilder();
    int at = VALUES;
    for (int i = 0; i < template.length(); i++) {
      char c = template.charAt(i);
      if (c != '%' || template.charAt(++i) == '%') {
        message.append(c);
      } else {
        message.append(value(template.charAt(i), words[at], words[at + 1]));
        at += 2;
      }
    }
    return message.toString();
  }

  private static Object value(char type, int low, int high) {
    long wide = (long) high << 32 | Integer.toUnsignedLong(low);
    return switch (type) {
      case 'I' -> low;
      case 'J' -> wide;
      case 'F' -> Float.intBitsToFloat(low);
      case 'D' -> Double.longBitsToDouble(wide);
      case 'Z' -> low != 0;
      case 'C' -> (char) low;
      default -> "%" + type;
    };
  }

  /** Makes the exception, or if its class does not allow that, a stand-in that names it. */
  private static Throwable create(String className, @Nullable String message, Class<?> launcher) {
    try {
      Class<? extends Throwable> type =
          Class.forName(className, false, launcher.getClassLoader()).asSubclass(Throwable.class);
      Constructor<? extends Throwable> constructor =
          message == null
              ? type.getDeclaredConstructor()
              : type.getDeclaredConstructor(
                  type == AssertionError.class ? Object.class : String.class);
      constructor.trySetAccessible();
      return message == null ? constructor.newInstance() : constructor.newInstance(message);
    } catch (ReflectiveOperationException e) {
      return new RuntimeException(message == null ? className : className + ": " + message);
    }
  }
}
