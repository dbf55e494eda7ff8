package dev.jptx.conformance.language;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jptx.conformance.DeviceKind;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A file of kernels for {@link Case}. Each is a line {@code == Name}, then any members and a line
 * {@code --}, then statements. Those see a small number {@code n} and an array {@code data}. The
 * file may begin with imports.
 */
final class Snippets {
  private static final String CLASS =
      """
      import java.math.*;
      import java.nio.*;
      import java.time.*;
      import java.time.temporal.*;
      import java.util.*;
      import java.util.concurrent.*;
      import java.util.concurrent.atomic.*;
      import java.util.function.*;
      import java.util.random.*;
      import java.util.stream.*;
      import java.util.zip.*;

      class %s {
        %s
        @dev.jptx.Kernel
        static void run(int x, int y, long[] out) {
          int n = x & 7;
          int[] data = {x, y, 3, x ^ y, -7, x + y, 12, y - 1};
          %s
        }
      }
      """;

  private Snippets() {}

  /** The source of each snippet's class, by its name. */
  static Map<String, String> read(String file) throws IOException {
    return read(file, CLASS);
  }

  /** The template takes a class's name, its members and its kernel's statements. */
  static Map<String, String> read(String file, String template) throws IOException {
    Map<String, String> sources = new LinkedHashMap<>();
    try (InputStream in = Snippets.class.getResourceAsStream("/language/" + file)) {
      String[] snippets = new String(in.readAllBytes(), UTF_8).split("(?m)^== ", -1);
      for (int i = 1; i < snippets.length; i++) {
        String[] nameAndCode = snippets[i].split("\\R", 2);
        String[] parts = nameAndCode[1].split("(?m)^--$", 2);
        String members = parts.length == 2 ? parts[0] : "";
        String name = nameAndCode[0];
        sources.put(name, snippets[0] + template.formatted(name, members, parts[parts.length - 1]));
      }
    }
    return sources;
  }

  static void assertAgrees(Build build, String name) {
    for (DeviceKind kind : DeviceKind.chosen()) {
      if (kind != DeviceKind.JVM) {
        Case.named(build.load(name), "run").assertAgreesOn(kind);
      }
    }
  }
}
