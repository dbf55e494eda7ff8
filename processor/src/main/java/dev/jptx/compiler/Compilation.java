package dev.jptx.compiler;

import dev.jptx.frontend.Finding;
import java.util.List;

/** What came of compiling one kernel. */
public sealed interface Compilation {
  /** The two ASCII resources that {@code docs/formats.md} describes. */
  record Compiled(String ptx, String metadata) implements Compilation {}

  record Refused(List<Finding> findings) implements Compilation {}
}
