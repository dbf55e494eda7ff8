package dev.jptx.frontend.classfile;

import static java.util.stream.Collectors.toMap;

import dev.jptx.format.DeviceArrayType;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The classes of jptx's runtime that the compiler knows by name. */
public final class RuntimeClasses {
  static final String PACKAGE = "dev/jptx";
  public static final String GPU = "dev/jptx/Gpu";
  public static final String BLOCK_INTRINSICS = "dev/jptx/runtime/intrinsic/BlockIntrinsics";
  public static final String JDK_MESSAGES = "dev/jptx/runtime/intrinsic/JdkMessages";
  static final String UNICODE = "dev/jptx/runtime/intrinsic/Unicode";
  public static final String SHUFFLES = "dev/jptx/runtime/intrinsic/Shuffles";
  public static final String VECTORS = "dev/jptx/runtime/intrinsic/Vectors";
  public static final String INT128 = "Ldev/jptx/Int128;";
  public static final String HALF_ARRAY = "Ldev/jptx/HalfArray;";
  public static final String BFLOAT16_ARRAY = "Ldev/jptx/BFloat16Array;";
  public static final String DEVICE_ARRAY = "Ldev/jptx/DeviceArray;";
  private static final String RECORD_ARRAY = descriptorOf(DeviceArrayType.RECORDS);

  private static final Map<String, PrimitiveType> DEVICE_ARRAYS =
      Stream.of(DeviceArrayType.values())
          .collect(
              toMap(
                  type -> descriptorOf(type.simpleName()),
                  type -> PrimitiveType.of(type.element())));

  private RuntimeClasses() {}

  private static String descriptorOf(String simpleName) {
    return Descriptors.of(PACKAGE + "/" + simpleName);
  }

  /** What a device array of primitives stores. */
  public static Optional<PrimitiveType> storedBy(String type) {
    return Optional.ofNullable(DEVICE_ARRAYS.get(type));
  }

  public static boolean isDeviceArray(String type) {
    return DEVICE_ARRAYS.containsKey(type) || type.equals(RECORD_ARRAY);
  }

  /** Whether the class manages devices and their memory, or is a launcher's link to those. */
  public static boolean isHostOnly(String className) {
    return switch (className) {
      case GPU, "dev/jptx/Device", "dev/jptx/DeviceAllocator", "dev/jptx/Grid" -> true;
      default -> isDeviceArray(Descriptors.of(className)) || className.startsWith("dev/jptx/spi/");
    };
  }
}
