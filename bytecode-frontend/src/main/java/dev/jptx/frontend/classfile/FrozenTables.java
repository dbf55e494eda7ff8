package dev.jptx.frontend.classfile;

import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;

/**
 * Proves that a static table cannot change once its class is initialized, which spares each launch
 * a comparison: the field is private, its array is made on the spot, and the code that can see it
 * only ever reads elements and the length.
 */
public final class FrozenTables {
  private FrozenTables() {}

  public static boolean isFrozen(Classes classes, Field field) {
    if ((field.node().access & ACC_PRIVATE) == 0 || field.descriptor().length() != 2) {
      return false;
    }
    if (!Initializers.isFreshArray(classes, field)) {
      return false;
    }
    try {
      for (ClassNode member : nest(classes, field.owner())) {
        for (MethodNode method : member.methods) {
          if (mentions(method, field)) {
            new Analyzer<>(
                    new Tracker(
                        field, method.name.equals("<clinit>") && member.name.equals(field.owner())))
                .analyze(member.name, method);
          }
        }
      }
      return true;
    } catch (AnalyzerException | Classes.Unreadable leaksOrUnknown) {
      return false;
    }
  }

  private static List<ClassNode> nest(Classes classes, String className) {
    ClassNode host =
        classes.get(Objects.requireNonNullElse(classes.get(className).nestHostClass, className));
    List<ClassNode> nest = new ArrayList<>(List.of(host));
    Objects.requireNonNullElse(host.nestMembers, List.<String>of())
        .forEach(member -> nest.add(classes.get(member)));
    return nest;
  }

  private static boolean mentions(MethodNode method, Field field) {
    for (AbstractInsnNode node : method.instructions) {
      if (node.getOpcode() == GETSTATIC && reads(node, field)) {
        return true;
      }
    }
    return false;
  }

  private static boolean reads(AbstractInsnNode node, Field field) {
    // The owner may be named through a subclass; a namesake only makes the proof fail.
    return node instanceof FieldInsnNode access && access.name.equals(field.name());
  }

  /** Follows the table through stack and locals, and throws where it is written or let out. */
  private static final class Tracker extends BasicInterpreter {
    private static final BasicValue TABLE = new BasicValue(Type.getObjectType("table"));

    private final Field field;
    private final boolean initializing;

    Tracker(Field field, boolean initializing) {
      super(ASM9);
      this.field = field;
      this.initializing = initializing;
    }

    @Override
    public BasicValue newOperation(AbstractInsnNode node) throws AnalyzerException {
      return reads(node, field) ? TABLE : super.newOperation(node);
    }

    @Override
    public BasicValue merge(BasicValue a, BasicValue b) {
      return (TABLE.equals(a) || TABLE.equals(b)) && a.getSize() == b.getSize()
          ? TABLE
          : super.merge(a, b);
    }

    @Override
    public @Nullable BasicValue unaryOperation(AbstractInsnNode node, BasicValue value)
        throws AnalyzerException {
      keep(node, node.getOpcode() == ARRAYLENGTH ? List.of() : List.of(value));
      return super.unaryOperation(node, value);
    }

    @Override
    public @Nullable BasicValue binaryOperation(AbstractInsnNode node, BasicValue a, BasicValue b)
        throws AnalyzerException {
      keep(node, List.of(b));
      return super.binaryOperation(node, a, b);
    }

    @Override
    public @Nullable BasicValue ternaryOperation(
        AbstractInsnNode node, BasicValue array, BasicValue index, BasicValue value)
        throws AnalyzerException {
      keep(node, initializing ? List.of(value) : List.of(array, value));
      return super.ternaryOperation(node, array, index, value);
    }

    @Override
    public @Nullable BasicValue naryOperation(
        AbstractInsnNode node, List<? extends BasicValue> values) throws AnalyzerException {
      keep(node, values);
      return super.naryOperation(node, values);
    }

    private static void keep(AbstractInsnNode node, List<? extends BasicValue> leaving)
        throws AnalyzerException {
      if (leaving.contains(TABLE)) {
        throw new AnalyzerException(node, "the table may change");
      }
    }
  }
}
