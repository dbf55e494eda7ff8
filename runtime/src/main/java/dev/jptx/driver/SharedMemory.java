package dev.jptx.driver;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The limits on a block's shared memory, worded alike on every device. */
public final class SharedMemory {
  /** The most that any GPU gives a block. */
  public static final int MOST_BYTES = 227 << 10;

  /** The most, static and dynamic together, that a kernel gets without asking. */
  static final int DEFAULT_BYTES = 48 << 10;

  private static final int ALIGNMENT = 16;
  private static final String DECLARATION = "  .shared .align 16 .b8 ";

  private SharedMemory() {}

  /** What the shared arrays of fixed size take in the PTX that jptx writes. */
  public static int staticBytes(String ptx) {
    int bytes = 0;
    if (ptx.contains(DECLARATION)) { // A first pattern takes milliseconds.
      Matcher array = Pattern.compile(Pattern.quote(DECLARATION) + "\\w+\\[(\\d+)]").matcher(ptx);
      while (array.find()) {
        bytes += (Integer.parseInt(array.group(1)) + ALIGNMENT - 1) & -ALIGNMENT;
      }
    }
    return bytes;
  }

  public static void requireRoom(String kernel, int fixed, int dynamic, int limit, String where) {
    if (fixed + dynamic > limit) {
      throw new IllegalArgumentException(
          ("%s: %s bytes of static and %s of dynamic shared memory exceed the %s that a block can"
                  + " have on %s; give Grid.sharedBytes at most %s")
              .formatted(kernel, fixed, dynamic, limit, where, limit - fixed));
    }
  }
}
