package dev.jptx.processor.javac;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import javax.lang.model.element.ExecutableElement;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/** A place for an error. Unlike an element, it is still good after javac has written the class. */
record Caret(Tree tree, CompilationUnitTree unit) {
  static Caret at(TreePath path) {
    return new Caret(path.getLeaf(), path.getCompilationUnit());
  }

  /**
   * Null if it has no source. {@link Trees#getPath} would search the whole file for each method.
   */
  static @Nullable Caret at(ExecutableElement method, Trees trees) {
    Tree tree = trees.getTree(method);
    TreePath owner = trees.getPath(method.getEnclosingElement());
    return tree == null || owner == null ? null : new Caret(tree, owner.getCompilationUnit());
  }

  void error(Trees trees, String message) {
    trees.printMessage(Diagnostic.Kind.ERROR, message, tree, unit);
  }

  void warning(Trees trees, String message) {
    trees.printMessage(Diagnostic.Kind.WARNING, message, tree, unit);
  }
}
