package dev.jptx.processor.javac;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import dev.jptx.frontend.Construct;
import dev.jptx.ir.Site;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** What javac has made of each source file so far. Classes go by their internal names. */
final class SourceFiles {
  private final Trees trees;
  private final Map<CompilationUnitTree, SourceIndex> indexes = new HashMap<>();
  private final Map<String, CompilationUnitTree> generated = new HashMap<>();
  private final Map<CompilationUnitTree, SortedSet<String>> classes = new HashMap<>();

  /** The classes that javac writes unless it finds an error. */
  private final Set<String> expected = new HashSet<>();

  /** The classes of {@link ImplicitFiles}, which it never writes under -implicit:none. */
  private final Set<String> implicit = new HashSet<>();

  SourceFiles(Trees trees) {
    this.trees = trees;
  }

  void analysed(String topLevelClass, TreePath tree, boolean isImplicit) {
    (isImplicit ? implicit : expected).add(topLevelClass);
    indexes.computeIfAbsent(tree.getCompilationUnit(), unit -> new SourceIndex(trees)).add(tree);
  }

  void generated(String className, CompilationUnitTree unit) {
    generated.put(className, unit);
    classes.computeIfAbsent(unit, unused -> new TreeSet<>()).add(className);
  }

  boolean isGenerated(String className) {
    return generated.containsKey(className);
  }

  /** False after an ordinary error, at which javac stops writing classes. */
  boolean allGenerated() {
    return generated.keySet().containsAll(expected);
  }

  /** False under -implicit:none, or after an error in an implicit file. They look the same. */
  boolean allImplicitGenerated() {
    return generated.keySet().containsAll(implicit);
  }

  List<String> classesOf(CompilationUnitTree unit) {
    return List.copyOf(classes.getOrDefault(unit, Collections.emptySortedSet()));
  }

  /** Where a frame's construct stands, if its class is from one of these files and has lines. */
  Optional<Caret> find(Site frame, Construct construct) {
    CompilationUnitTree unit = generated.get(frame.className().replace('.', '/'));
    SourceIndex index = indexes.get(unit);
    return unit == null || index == null
        ? Optional.empty()
        : index.find(frame.line(), construct).map(tree -> new Caret(tree, unit));
  }
}
