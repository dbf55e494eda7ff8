package dev.jptx.processor.javac;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The source files that javac found by itself, on the source path or the class path. Only the order
 * of events shows them: javac enters the named and generated files as one batch, which finishes in
 * the order in which it started. It enters any other file inside that batch, or after processing.
 */
final class ImplicitFiles implements TaskListener {
  private final Set<CompilationUnitTree> entering = new LinkedHashSet<>();
  private final Set<CompilationUnitTree> implicit = new HashSet<>();
  private boolean processed;

  boolean contains(CompilationUnitTree unit) {
    return implicit.contains(unit);
  }

  @Override
  public void started(TaskEvent event) {
    if (event.getKind() == TaskEvent.Kind.ENTER) {
      entering.add(event.getCompilationUnit());
    }
  }

  @Override
  public void finished(TaskEvent event) {
    processed |= event.getKind() == TaskEvent.Kind.ANNOTATION_PROCESSING;
    CompilationUnitTree unit = event.getCompilationUnit();
    if (event.getKind() == TaskEvent.Kind.ENTER && entering.contains(unit)) {
      if (processed || !entering.iterator().next().equals(unit)) {
        implicit.add(unit);
      }
      entering.remove(unit);
    }
  }
}
