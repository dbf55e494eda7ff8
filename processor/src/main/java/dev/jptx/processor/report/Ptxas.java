package dev.jptx.processor.report;

import dev.jptx.compiler.Assembler;
import java.io.IOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Asks NVIDIA's assembler what each entry of a kernel needs. */
final class Ptxas {
  record Usage(int registers, int stackBytes, int spilledBytes, int sharedBytes) {}

  private static final Pattern ENTRY =
      Pattern.compile("(?s)Compiling entry function '(.+?)'.*?Used \\d+ registers[^\\n]*");

  private Ptxas() {}

  /** Measures the module that such a GPU would load. The exception's message says why it cannot. */
  static Map<String, Usage> measure(Collection<String> modules, Architecture architecture)
      throws IOException {
    String module =
        modules.stream()
            .filter(ptx -> target(ptx) <= architecture.capability())
            .max(Comparator.comparingInt(Ptxas::target))
            .orElseThrow(() -> new IOException("the kernel does not run on " + architecture));
    Map<String, Usage> usages = new HashMap<>();
    Matcher entry = ENTRY.matcher(assemble(module, architecture));
    while (entry.find()) {
      String said = entry.group();
      usages.put(
          entry.group(1),
          new Usage(
              number("(\\d+) registers", said),
              number("(\\d+) bytes stack frame", said),
              number("(\\d+) bytes spill stores", said),
              number("(\\d+) bytes smem", said)));
    }
    return usages;
  }

  private static String assemble(String ptx, Architecture architecture) throws IOException {
    boolean isSpecific = ptx.contains("\n.target " + architecture + "a\n");
    Assembler ptxas = Assembler.run(ptx, architecture + (isSpecific ? "a" : ""), "-v");
    if (!ptxas.accepted()) {
      throw new IOException("ptxas failed: " + ptxas.said().strip());
    }
    return ptxas.said();
  }

  private static int target(String ptx) {
    return number("(?m)^\\.target sm_(\\d+)", ptx);
  }

  private static int number(String pattern, String text) {
    Matcher found = Pattern.compile(pattern).matcher(text);
    return found.find() ? Integer.parseInt(found.group(1)) : 0;
  }
}
