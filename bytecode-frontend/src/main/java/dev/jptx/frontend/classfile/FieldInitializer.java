package dev.jptx.frontend.classfile;

import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.PUTSTATIC;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/** Cuts the expression that gives a static final field its value out of the static initializer. */
public final class FieldInitializer {
  private FieldInitializer() {}

  /**
   * A method that evaluates it. Empty if it has branches or variables, or if it makes an array that
   * later statements may fill.
   */
  public static Optional<Method> of(Classes classes, Field field) {
    Method initializer = classes.initializer(field);
    if (initializer == null || !field.isFinal()) {
      return Optional.empty();
    }
    MethodNode whole = initializer.node();
    List<AbstractInsnNode> uses =
        Stream.of(whole.instructions.toArray())
            .filter(node -> node instanceof FieldInsnNode use && use.name.equals(field.name()))
            .filter(node -> node.getOpcode() == PUTSTATIC || field.descriptor().startsWith("["))
            .toList();
    Frame<BasicValue>[] frames = frames(field.owner(), whole);
    List<Optional<MethodNode>> expressions =
        uses.stream()
            .map(use -> expressionBefore(use, initializer, frames, field))
            .filter(code -> code.stream().noneMatch(FieldInitializer::readsArchive))
            .toList();
    return expressions.size() == 1
        ? expressions.get(0).map(initializer::withCode)
        : Optional.empty();
  }

  private static Optional<MethodNode> expressionBefore(
      AbstractInsnNode use, Method initializer, Frame<BasicValue>[] frames, Field field) {
    if (use.getOpcode() != PUTSTATIC) {
      return Optional.empty();
    }
    MethodNode whole = initializer.node();
    MethodNode code =
        new MethodNode(ACC_STATIC, field.name(), "()" + field.descriptor(), null, null);
    for (int i = whole.instructions.indexOf(use); frames[i].getStackSize() > 0; i--) {
      AbstractInsnNode node = whole.instructions.get(i - 1);
      if (node instanceof VarInsnNode
          || Bytecodes.endsBlock(node)
          || (node instanceof LabelNode label && initializer.graph().isJumpedTo(label))) {
        return Optional.empty();
      }
      if (node.getOpcode() >= 0) {
        code.instructions.insert(node.clone(Map.of()));
      }
    }
    code.instructions.add(new InsnNode(Type.getType(field.descriptor()).getOpcode(IRETURN)));
    code.maxStack = whole.maxStack;
    return Optional.of(code);
  }

  /** The JDK may take a constant from its shared archive, in place of making an equal one. */
  private static boolean readsArchive(MethodNode code) {
    return code.instructions.getFirst() instanceof FieldInsnNode read
        && Jdk.owns(read.owner)
        && read.name.startsWith("archived");
  }

  private static Frame<BasicValue>[] frames(String owner, MethodNode method) {
    try {
      return new Analyzer<>(new BasicInterpreter()).analyze(owner, method);
    } catch (AnalyzerException e) {
      throw new Classes.Unreadable(owner, "its static initializer is damaged");
    }
  }
}
