package dev.jptx;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The limits on a block's shared memory, worded alike on every device. */
final class SharedMemory {
  /** The most that any GPU gives a block. */
  static final int MOST_BYTES = 227 << 10;

  private static final int ALIGNMENT = 16;
  private static final Pattern ARRAY =
      Pattern.compile("(?m)^\\s*\\.shared \\.align 16 \\.b8 \\w+\\[(\\d+)]");

  private SharedMemory() {}

  /** What the shared arrays of fixed size take in the PTX that jptx writes. */
  static int staticBytes(String ptx) {
    int bytes = 0;
    for (Matcher array = ARRAY.matcher(ptx); array.find(); ) {
      bytes += (Integer.parseInt(array.group(1)) + ALIGNMENT - 1) & -ALIGNMENT;
    }
    return bytes;
  }

  static void requireRoom(String kernel, int fixed, int dynamic, int limit, String where) {
    if (fixed + dynamic > limit) {
      throw new IllegalArgumentException(
          ("%s: %s bytes of static and %s of dynamic shared memory exceed the %s that a block can"
                  + " have on %s; give Grid.sharedBytes at most %s")
              .formatted(kernel, fixed, dynamic, limit, where, limit - fixed));
    }
  }
}
