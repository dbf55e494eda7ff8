package dev.jptx.frontend.classfile;

import static java.util.Map.entry;

import dev.jptx.format.Format;
import dev.jptx.frontend.ClassSource;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The Java code in {@link dev.jptx.frontend.library}, which kernels get in place of the JDK's. */
public final class Library {
  public static final String PACKAGE = "dev/jptx/frontend/library/";

  /**
   * For each, a class such as {@code MathSubstitute} has static methods of the same signatures. It
   * lies in the given subpackage.
   */
  private static final Map<String, String> SUBSTITUTED =
      Map.ofEntries(
          entry("java/lang/Math", ""),
          entry("java/lang/StrictMath", "strict/"),
          entry("java/lang/Boolean", ""),
          entry("java/lang/Character", ""),
          entry("java/lang/Integer", ""),
          entry("java/lang/Long", ""),
          entry("java/lang/Float", ""),
          entry("java/lang/Double", ""),
          entry("java/lang/NumberFormatException", ""),
          entry("java/lang/System", ""),
          entry("java/util/Arrays", ""),
          entry("java/util/Objects", ""),
          entry("java/util/stream/Collectors", "stream/"),
          entry("java/util/stream/Stream", "stream/"),
          entry("java/util/stream/IntStream", "stream/"),
          entry("java/util/stream/LongStream", "stream/"),
          entry("java/util/stream/DoubleStream", "stream/"),
          entry("jdk/internal/util/ArraysSupport", ""),
          entry("dev/jptx/FloatMath", ""),
          entry("java/lang/ref/Reference", "bytes/"),
          entry("java/nio/ByteOrder", "bytes/"));

  /** For a class that a kernel cannot make, the subclass that it makes instead. */
  private static final Map<String, String> SUBCLASSES =
      Map.of(
          "java/util/HashMap", PACKAGE + "subclass/HashMapSubstitute",
          "java/util/HashSet", PACKAGE + "subclass/HashSetSubstitute",
          "java/util/zip/CRC32", PACKAGE + "subclass/Crc32Substitute");

  private Library() {}

  /** The class of the objects that {@code new} makes in a kernel. */
  public static String madeFor(String className) {
    return SUBCLASSES.getOrDefault(className, className);
  }

  /** The class that an object of this one would have on the JVM. */
  public static String standsFor(String className) {
    return SUBCLASSES.keySet().stream()
        .filter(jdk -> madeFor(jdk).equals(className))
        .findFirst()
        .orElse(className);
  }

  /** The user's classes, and the library's, which come with the compiler. */
  public static ClassSource alongside(ClassSource user) {
    return name -> name.startsWith(PACKAGE) ? ClassSource.own(name) : user.read(name);
  }

  /** Whether it is jptx's own code, here or in the runtime, and so no concern of the user's. */
  public static boolean owns(String className) {
    return className.startsWith(PACKAGE)
        || Format.isRuntimeClass(RuntimeClasses.PACKAGE, className);
  }

  /** Whether its local arrays are operands of the tensor cores, which cannot be in memory. */
  public static boolean keepsArraysInRegisters(String className) {
    return className.startsWith(RuntimeClasses.PACKAGE + "/hopper/");
  }

  /** Whether it is jptx's or the JDK's code, which counts as the line that calls it. */
  public static boolean isOpaque(String className) {
    return owns(className) || Jdk.owns(className);
  }

  /** A substitute that takes an {@code Object} for each array serves all types of array. */
  public static @Nullable Method substituteFor(Classes classes, MethodCall call) {
    String home = SUBSTITUTED.get(call.owner());
    if (home == null) {
      return null;
    }

    String substitute = PACKAGE + home + Descriptors.simpleName(call.owner()) + "Substitute";
    Method method = classes.declared(substitute, call.name(), call.descriptor());
    if (method == null && call.owner().equals("java/lang/Character")) {
      method = classes.declared(RuntimeClasses.UNICODE, call.name(), call.descriptor());
    }
    if (method == null) {
      String erased = call.descriptor().replaceAll("\\[+(L[^;]+;|.)", Descriptors.OBJECT);
      method = classes.declared(substitute, call.name(), erased);
    }
    return method;
  }
}
