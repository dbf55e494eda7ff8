package dev.jptx.frontend.constants;

import static org.objectweb.asm.Opcodes.*;

import dev.jptx.frontend.classfile.Jdk;
import dev.jptx.frontend.constants.ModelInstructions.Operand;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Interpreter;
import org.objectweb.asm.tree.analysis.Value;

/** What each instruction that is no jump does in an {@link InitializerModel}. */
final class ModelInstructions extends Interpreter<Operand> {
  /** By the operand of {@code NEWARRAY}, from {@code T_BOOLEAN} on. */
  private static final String ELEMENT_DESCRIPTORS = "ZCFDBSIJ";

  private static final List<Class<?>> ELEMENTS =
      List.of(
          boolean.class,
          char.class,
          float.class,
          double.class,
          byte.class,
          short.class,
          int.class,
          long.class);

  /** Gives the size of each result, known or not. */
  private static final BasicInterpreter TYPES = new BasicInterpreter();

  private static final BasicValue ANY = BasicValue.REFERENCE_VALUE;

  record Operand(@Nullable Object value, int size) implements Value {
    static final Operand UNKNOWN = new Operand(null, 1);

    @Override
    public int getSize() {
      return size;
    }

    int asInt() {
      if (value instanceof Integer number) {
        return number;
      }
      throw new InitializerModel.Lost();
    }
  }

  private final InitializerModel model;

  ModelInstructions(InitializerModel model) {
    super(ASM9);
    this.model = model;
  }

  private static Operand result(@Nullable Object value, @Nullable BasicValue type) {
    return new Operand(value, type == null ? 1 : type.getSize());
  }

  @Override
  public Operand newValue(@Nullable Type type) {
    return Operand.UNKNOWN;
  }

  @Override
  public Operand newOperation(AbstractInsnNode node) throws AnalyzerException {
    int opcode = node.getOpcode();
    Object value =
        switch (opcode) {
          case ACONST_NULL -> null;
          case LCONST_0, LCONST_1 -> (long) opcode - LCONST_0;
          case FCONST_0, FCONST_1, FCONST_2 -> (float) (opcode - FCONST_0);
          case DCONST_0, DCONST_1 -> (double) (opcode - DCONST_0);
          case BIPUSH, SIPUSH -> ((IntInsnNode) node).operand;
          case LDC -> literal(((LdcInsnNode) node).cst);
          case GETSTATIC -> model.get((FieldInsnNode) node, null);
          case NEW -> newInstance(((TypeInsnNode) node).desc);
          default -> opcode - ICONST_0;
        };
    return result(value, TYPES.newOperation(node));
  }

  private static @Nullable Object literal(Object constant) {
    return constant instanceof Number || constant instanceof String ? constant : null;
  }

  private @Nullable Object newInstance(String className) {
    return Jdk.owns(className) ? null : model.heap.newInstance(className);
  }

  /** A variable that a gap in the path has left unknown has no size of its own. */
  @Override
  public Operand copyOperation(AbstractInsnNode node, Operand operand) {
    boolean isWide = node.getOpcode() == LLOAD || node.getOpcode() == DLOAD;
    return isWide ? new Operand(operand.value, 2) : operand;
  }

  @Override
  public Operand unaryOperation(AbstractInsnNode node, Operand operand) throws AnalyzerException {
    Object x = operand.value;
    Object value =
        switch (node.getOpcode()) {
          case IINC -> x instanceof Integer number ? number + ((IincInsnNode) node).incr : null;
          case GETFIELD -> model.get((FieldInsnNode) node, x);
          case PUTSTATIC -> {
            model.put((FieldInsnNode) node, null, x);
            yield null;
          }
          case NEWARRAY ->
              newArray(ELEMENTS.get(((IntInsnNode) node).operand - T_BOOLEAN), List.of(operand));
          case ANEWARRAY -> newArray(Object.class, List.of(operand));
          case ARRAYLENGTH -> x == null ? null : ModelHeap.length(x);
          case CHECKCAST -> ModelHeap.cast(x, ((TypeInsnNode) node).desc);
          case INSTANCEOF, MONITORENTER, MONITOREXIT -> null;
          default -> x instanceof Number number ? Numbers.unary(node.getOpcode(), number) : null;
        };
    return result(value, TYPES.unaryOperation(node, ANY));
  }

  private @Nullable Object newArray(Class<?> element, List<? extends Operand> lengths) {
    if (lengths.stream().anyMatch(length -> length.value() == null)) {
      return null;
    }
    List<Integer> known = lengths.stream().map(Operand::asInt).toList();
    model.charge(known.size() == 1 ? known.get(0) : ModelHeap.MOST_ELEMENTS);
    return model.heap.newArray(element, known);
  }

  @Override
  public Operand binaryOperation(AbstractInsnNode node, Operand left, Operand right)
      throws AnalyzerException {
    Object value = null;
    if (node instanceof FieldInsnNode access) {
      model.put(access, left.value, right.value);
    } else if (node.getOpcode() <= SALOAD) {
      value = model.heap.load(left.value, right.value);
    } else if (left.value instanceof Number x && right.value instanceof Number y) {
      value = Numbers.binary(node.getOpcode(), x, y);
    }
    return result(value, TYPES.binaryOperation(node, ANY, ANY));
  }

  @Override
  public Operand ternaryOperation(
      AbstractInsnNode node, Operand array, Operand index, Operand element) {
    model.heap.store(array.value, index.value, element.value);
    return Operand.UNKNOWN;
  }

  @Override
  public Operand naryOperation(AbstractInsnNode node, List<? extends Operand> operands)
      throws AnalyzerException {
    Object value = null;
    if (node instanceof MethodInsnNode call) {
      value = model.call(call, operands);
    } else if (node instanceof MultiANewArrayInsnNode array) {
      int primitive = ELEMENT_DESCRIPTORS.indexOf(array.desc.charAt(array.dims));
      value = newArray(primitive < 0 ? Object.class : ELEMENTS.get(primitive), operands);
    } else {
      model.heap.doubtAll(); // A lambda may store anywhere.
    }
    return result(value, TYPES.naryOperation(node, List.of()));
  }

  @Override
  public void returnOperation(AbstractInsnNode node, Operand value, Operand expected) {}

  @Override
  public Operand merge(Operand one, Operand other) {
    throw new UnsupportedOperationException("one path is followed, so none are joined");
  }
}
