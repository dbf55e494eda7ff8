package dev.jptx;

import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * What the compiler recorded about a kernel, as {@code docs/formats.md} specifies it. A missing or
 * malformed value is an {@link IllegalArgumentException}.
 */
final class Metadata {
  /** The offset of what the kernel does not have. */
  static final int ABSENT = -1;

  /**
   * Where an argument goes in the parameter buffer.
   *
   * @param bits the n of {@code @Bits(n)}, or 0
   * @param lengthSize 0 unless it is an array
   */
  record Parameter(
      String name,
      int offset,
      int size,
      int bits,
      int lengthOffset,
      int lengthSize,
      boolean written) {
    boolean isArray() {
      return lengthSize != 0;
    }

    /** Whether the kernel declares it as {@code float[]} or the like. */
    boolean isJavaArray() {
      return lengthSize == Integer.BYTES;
    }
  }

  final String className;
  final String method;
  final String name;
  final String entry;
  final int target;
  final @Nullable Dim3 block;
  final long[] threadLimits;
  final int bytes;
  final Parameter[] parameters;
  final int statusOffset;
  final int outputOffset;
  final int tagOffset;
  private final Properties values;

  Metadata(Properties values) {
    this.values = values;
    className = text("class");
    method = text("method");
    name = String.join(".", className, method);
    entry = text("entry");
    target = number("target");
    block = values.containsKey("block") ? dimensions(text("block")) : null;
    threadLimits = new long[] {limit("limit.x"), limit("limit.y"), limit("limit.z")};
    bytes = number("bytes");
    List<Parameter> all = new ArrayList<>();
    while (values.containsKey(key("argument", all.size(), "name"))) {
      all.add(parameter(all.size()));
    }
    parameters = all.toArray(new Parameter[0]);
    statusOffset = number("status.offset", ABSENT);
    outputOffset = number("output.offset", ABSENT);
    tagOffset = statusOffset == ABSENT && outputOffset == ABSENT ? ABSENT : number("tag.offset");
  }

  private Parameter parameter(int n) {
    int lengthSize = number(key("argument", n, "length.size"), 0);
    return new Parameter(
        text(key("argument", n, "name")),
        number(key("argument", n, "offset")),
        number(key("argument", n, "size")),
        number(key("argument", n, "bits"), 0),
        lengthSize == 0 ? ABSENT : number(key("argument", n, "length.offset")),
        lengthSize,
        Boolean.parseBoolean(values.getProperty(key("argument", n, "written"))));
  }

  /** The text of a {@code fault}'s or a {@code print}'s recipe. */
  String recipe(String list, int n) {
    return text(key(list, n, "recipe"));
  }

  /** A fault's stack trace. */
  StackTraceElement[] frames(int n) {
    List<StackTraceElement> frames = new ArrayList<>();
    String frame;
    while ((frame = values.getProperty(key("fault", n, "frame." + frames.size()))) != null) {
      String[] parts = frame.split("/", 3);
      int slash = parts[2].lastIndexOf('/');
      int line = Integer.parseInt(parts[2].substring(slash + 1));
      frames.add(frame(parts[0], parts[1], parts[2].substring(0, slash), line));
    }
    return frames.toArray(new StackTraceElement[0]);
  }

  /** A frame whose file is empty, and whose line is 0, if unknown. */
  static StackTraceElement frame(String className, String method, String file, int line) {
    return new StackTraceElement(
        className, method, file.isEmpty() ? null : file, line == 0 ? -1 : line);
  }

  private static String key(String list, int n, String field) {
    return String.join(".", list, Integer.toString(n), field); // A first + takes milliseconds.
  }

  private static Dim3 dimensions(String text) {
    String[] sizes = text.split(",", -1);
    if (sizes.length != 3) {
      throw new IllegalArgumentException("its block is " + text);
    }
    return new Dim3(
        Integer.parseInt(sizes[0]), Integer.parseInt(sizes[1]), Integer.parseInt(sizes[2]));
  }

  private long limit(String key) {
    return values.containsKey(key) ? Long.parseLong(text(key)) : Long.MAX_VALUE;
  }

  private int number(String key, int otherwise) {
    return values.containsKey(key) ? number(key) : otherwise;
  }

  private int number(String key) {
    return Integer.parseInt(text(key));
  }

  private String text(String key) {
    String value = values.getProperty(key);
    if (value == null) {
      throw new IllegalArgumentException("it has no " + key);
    }
    return value;
  }
}
