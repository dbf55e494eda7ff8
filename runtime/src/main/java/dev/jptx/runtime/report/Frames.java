package dev.jptx.runtime.report;

import dev.jptx.fingerprint.ParsedClass;
import dev.jptx.runtime.metadata.Metadata;
import dev.jptx.runtime.reflect.UserCode;
import dev.jptx.spi.KernelStub;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** The frames of a kernel's stack traces. */
public final class Frames {
  private static final String UNKNOWN_METHOD = "?";

  private Frames() {}

  /** A frame whose file is empty, and whose line is 0, if unknown. */
  public static StackTraceElement of(String className, String method, String file, int line) {
    return new StackTraceElement(
        className, method, file.isEmpty() ? null : file, line == 0 ? -1 : line);
  }

  /** Those that the metadata gives for a fault, each as {@code class/method/file/line}. */
  static StackTraceElement[] ofFault(Metadata metadata, int fault) {
    List<StackTraceElement> frames = new ArrayList<>();
    for (String frame : metadata.frames(fault)) {
      String[] parts = frame.split("/", 3);
      int slash = parts.length < 3 ? -1 : parts[2].lastIndexOf('/');
      if (slash < 0 || !parts[2].substring(slash + 1).matches("\\d{1,9}")) {
        throw metadata.damaged("it has the frame " + frame);
      }
      int line = Integer.parseInt(parts[2].substring(slash + 1));
      frames.add(of(parts[0], parts[1], parts[2].substring(0, slash), line));
    }
    return frames.toArray(new StackTraceElement[0]);
  }

  /**
   * PTX names only a line, and a path such as {@code com/example/Blas.java}. This finds the method
   * in the class files' line tables.
   */
  public static StackTraceElement atLine(KernelStub stub, String path, int line) {
    String file = path.substring(path.lastIndexOf('/') + 1);
    String outermost = path.replaceFirst("\\.\\w+$", "").replace('/', '.');
    try {
      for (Class<?> type : new UserCode(stub).named(outermost).getNestMembers()) {
        try (InputStream bytes = stub.open("/" + type.getName().replace('.', '/') + ".class")) {
          String method =
              bytes == null ? null : ParsedClass.of(bytes.readAllBytes()).methodAt(line);
          if (method != null) {
            return of(type.getName(), method, file, line);
          }
        }
      }
    } catch (IOException | ClassNotFoundException | LinkageError unreadable) {
      // The file and the line are still right.
    }
    return of(outermost, UNKNOWN_METHOD, file, line);
  }
}
