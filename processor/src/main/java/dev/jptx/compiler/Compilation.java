package dev.jptx.compiler;

import dev.jptx.format.Dependency;
import dev.jptx.frontend.Finding;
import dev.jptx.ir.Remark;
import dev.jptx.ir.Site;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What came of compiling one kernel. */
public sealed interface Compilation {
  /**
   * The ASCII resources that {@code docs/formats.md} describes, and what is known about them.
   *
   * @param modules the PTX by the end of its resource's name, {@code .ptx} first
   * @param dependencies the parts of classes that went into it
   * @param repeatedUpdate where every thread reads and writes the same element, if it does
   */
  record Compiled(
      Map<String, String> modules,
      String metadata,
      List<Dependency> dependencies,
      List<Entry> entries,
      Optional<Site> repeatedUpdate)
      implements Compilation {}

  /**
   * One of the PTX entries that a launch chooses among.
   *
   * @param requires its preconditions in words; none for the general entry, which comes last
   * @param block the block that it runs in; empty if the user chooses that at each launch
   */
  record Entry(String name, List<String> requires, List<Integer> block, List<Remark> remarks) {}

  record Refused(List<Finding> findings) implements Compilation {}
}
