package dev.jptx.frontend;

import dev.jptx.frontend.classfile.Descriptors;
import java.util.Map;
import java.util.Optional;

/** The classes of jptx's runtime that the compiler knows by name. */
final class RuntimeTypes {
  static final String PACKAGE = "dev/jptx";
  static final String GPU = "dev/jptx/Gpu";
  static final String INT128 = "Ldev/jptx/Int128;";
  static final String HALF_ARRAY = "Ldev/jptx/HalfArray;";
  static final String BFLOAT16_ARRAY = "Ldev/jptx/BFloat16Array;";
  static final String DEVICE_ARRAY = "Ldev/jptx/DeviceArray;";
  private static final String RECORD_ARRAY = "Ldev/jptx/RecordArray;";

  private static final Map<String, Primitive> DEVICE_ARRAYS =
      Map.of(
          "Ldev/jptx/BooleanArray;",
          Primitive.BOOLEAN,
          "Ldev/jptx/ByteArray;",
          Primitive.BYTE,
          "Ldev/jptx/ShortArray;",
          Primitive.SHORT,
          "Ldev/jptx/CharArray;",
          Primitive.CHAR,
          "Ldev/jptx/IntArray;",
          Primitive.INT,
          "Ldev/jptx/LongArray;",
          Primitive.LONG,
          "Ldev/jptx/FloatArray;",
          Primitive.FLOAT,
          "Ldev/jptx/DoubleArray;",
          Primitive.DOUBLE,
          HALF_ARRAY,
          Primitive.SHORT,
          BFLOAT16_ARRAY,
          Primitive.SHORT);

  private RuntimeTypes() {}

  /** What a device array of primitives stores. */
  static Optional<Primitive> storedBy(String type) {
    return Optional.ofNullable(DEVICE_ARRAYS.get(type));
  }

  static boolean isDeviceArray(String type) {
    return DEVICE_ARRAYS.containsKey(type) || type.equals(RECORD_ARRAY);
  }

  /** Whether the class manages devices and their memory, or is a launcher's link to those. */
  static boolean isHostOnly(String className) {
    return switch (className) {
      case GPU, "dev/jptx/Device", "dev/jptx/Grid" -> true;
      default -> isDeviceArray(Descriptors.of(className)) || className.startsWith("dev/jptx/spi/");
    };
  }
}
