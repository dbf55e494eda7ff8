package dev.jptx.processor.javac;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.util.HashMap;
import java.util.Map;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;

/** A place for an error. Unlike an element, it is still good after javac has written the class. */
record Caret(Tree tree, CompilationUnitTree unit) {
  static Caret at(TreePath path) {
    return new Caret(path.getLeaf(), path.getCompilationUnit());
  }

  /**
   * The places of a class's methods; none if it has no source. {@link Trees#getPath} would search
   * the class again for each.
   */
  static Map<Element, Caret> ofMethods(TypeElement type, Trees trees) {
    Map<Element, Caret> methods = new HashMap<>();
    TreePath owner = trees.getPath(type);
    if (owner != null && owner.getLeaf() instanceof ClassTree declaration) {
      for (Tree member : declaration.getMembers()) {
        if (member instanceof MethodTree) {
          TreePath path = new TreePath(owner, member);
          methods.put(trees.getElement(path), at(path));
        }
      }
    }
    return methods;
  }

  void error(Trees trees, String message) {
    trees.printMessage(Diagnostic.Kind.ERROR, message, tree, unit);
  }

  void warning(Trees trees, String message) {
    trees.printMessage(Diagnostic.Kind.WARNING, message, tree, unit);
  }
}
