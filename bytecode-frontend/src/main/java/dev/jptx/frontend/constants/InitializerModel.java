package dev.jptx.frontend.constants;

import static org.objectweb.asm.Opcodes.*;

import dev.jptx.frontend.classfile.Classes;
import dev.jptx.frontend.classfile.Field;
import dev.jptx.frontend.classfile.Jdk;
import dev.jptx.frontend.classfile.Method;
import dev.jptx.frontend.constants.ModelHeap.Instance;
import dev.jptx.frontend.constants.ModelInstructions.Operand;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;

/**
 * Propagates constants through a class's initializer and all that it calls, along the one path that
 * they decide. Null stands for what is unknown, such as anything that comes from outside the code.
 */
final class InitializerModel {
  /** For the code up to each store to a static field. */
  private static final int MOST_STEPS_FOR_A_FIELD = 100_000;

  private static final int MOST_STEPS = 400_000;
  private static final int DEEPEST_CALL = 64;

  /** The path cannot be followed any further. */
  static final class Lost extends RuntimeException {
    private static final long serialVersionUID = 1;

    Lost() {
      super(null, null, false, false);
    }
  }

  final ModelHeap heap = new ModelHeap();
  final PureJdk jdk;
  private final Classes classes;
  private final ModelInstructions instructions = new ModelInstructions(this);
  private final Map<Field, @Nullable Object> statics = new HashMap<>();
  private final Set<String> started = new HashSet<>();

  /** The initializers under way, as long as none of their code has been passed over. */
  private final Set<String> followed = new HashSet<>();

  private int steps;
  private int lastStep = MOST_STEPS_FOR_A_FIELD;
  private int depth;

  /** Here {@code ulps} is as for {@link PureJdk}. */
  InitializerModel(Classes classes, String owner, int ulps) {
    this.classes = classes;
    jdk = new PureJdk(heap, ulps);
    initialize(owner);
  }

  /** What lies behind a static field and further fields. */
  @Nullable Object valueAt(List<Field> path) {
    Object value = statics.get(path.get(0));
    for (Field field : path.subList(1, path.size())) {
      value = value instanceof Instance instance ? instance.fields().get(field) : null;
    }
    return value;
  }

  private void initialize(String owner) {
    Method initializer = started.add(owner) ? classes.declared(owner, "<clinit>", "()V") : null;
    if (initializer == null) {
      return;
    }
    followed.add(owner);
    Frame<Operand> frame = frameOf(initializer);
    AbstractInsnNode at = initializer.node().instructions.getFirst();
    while (at != null && at.getOpcode() != RETURN && steps < MOST_STEPS) {
      try {
        allowSteps(at.getOpcode() == PUTSTATIC);
        at = step(at, frame);
      } catch (RuntimeException | AnalyzerException lost) {
        passOver();
        allowSteps(true);
        frame = frameOf(initializer);
        at = resumption(initializer, at);
      }
    }
    followed.remove(owner);
  }

  private void allowSteps(boolean isNewField) {
    if (isNewField) {
      lastStep = Math.min(MOST_STEPS, steps + MOST_STEPS_FOR_A_FIELD);
    }
  }

  private void passOver() {
    heap.doubtAll();
    followed.clear();
  }

  /** The last join before the next store to a static field, or else what follows that store. */
  private static @Nullable AbstractInsnNode resumption(Method initializer, AbstractInsnNode lost) {
    AbstractInsnNode join = null;
    for (AbstractInsnNode at = lost; at != null; at = at.getNext()) {
      if (at.getOpcode() == PUTSTATIC) {
        return join != null ? join : at.getNext();
      }
      if (at.getNext() instanceof LabelNode label && initializer.graph().isJumpedTo(label)) {
        join = label;
      }
    }
    return null;
  }

  private static Frame<Operand> frameOf(Method method) {
    Frame<Operand> frame = new Frame<>(method.node().maxLocals, method.node().maxStack);
    for (int i = 0; i < frame.getLocals(); i++) {
      frame.setLocal(i, Operand.UNKNOWN);
    }
    return frame;
  }

  /** Returns the next instruction. */
  private AbstractInsnNode step(AbstractInsnNode at, Frame<Operand> frame)
      throws AnalyzerException {
    int opcode = at.getOpcode();
    if (opcode < 0) {
      return at.getNext();
    }
    if (++steps > lastStep || opcode == ATHROW) {
      throw new Lost();
    }
    if (at instanceof JumpInsnNode jump) {
      return jumps(opcode, frame) ? jump.label : at.getNext();
    }
    if (at instanceof TableSwitchInsnNode table) {
      int key = frame.pop().asInt();
      return table.min <= key && key <= table.max ? table.labels.get(key - table.min) : table.dflt;
    }
    if (at instanceof LookupSwitchInsnNode lookup) {
      int place = lookup.keys.indexOf(frame.pop().asInt());
      return place < 0 ? lookup.dflt : lookup.labels.get(place);
    }
    frame.execute(at, instructions);
    return at.getNext();
  }

  private static boolean jumps(int opcode, Frame<Operand> frame) {
    if (opcode == GOTO) {
      return true;
    }
    if ((opcode == IFNULL || opcode == IFNONNULL) && frame.pop().value() != null) {
      return opcode == IFNONNULL;
    }
    if (opcode > IF_ICMPLE) {
      throw new Lost();
    }
    int right = opcode >= IF_ICMPEQ ? frame.pop().asInt() : 0;
    return Numbers.jumps(opcode, frame.pop().asInt(), right);
  }

  /** Charges for making so many elements. */
  void charge(int elements) {
    steps += Math.min(elements, ModelHeap.MOST_ELEMENTS) / Long.BYTES;
  }

  @Nullable Object get(FieldInsnNode access, @Nullable Object object) {
    Field field = Jdk.owns(access.owner) ? null : classes.field(access).orElse(null);
    if (field == null) {
      return null;
    }
    if (access.getOpcode() == GETFIELD) {
      return object instanceof Instance instance && (field.isFinal() || heap.isCurrent(instance))
          ? instance.fields().get(field)
          : null;
    }
    initialize(field.owner());
    // Anything may have changed another class's variable by now.
    return field.isFinal() || followed.contains(field.owner()) ? statics.get(field) : null;
  }

  void put(FieldInsnNode access, @Nullable Object object, @Nullable Object value) {
    Field field = Jdk.owns(access.owner) ? null : classes.field(access).orElse(null);
    if (field != null && object instanceof Instance instance) {
      instance.fields().put(field, value);
    } else if (field != null && access.getOpcode() == PUTSTATIC) {
      statics.put(field, followed.contains(field.owner()) || isStoredOnce(field) ? value : null);
    } else {
      heap.spoil(value);
    }
  }

  /** Of several stores, the one that is met after a gap in the path may be the wrong one. */
  private boolean isStoredOnce(Field field) {
    Method initializer = classes.initializer(field);
    return initializer != null
        && Stream.of(initializer.node().instructions.toArray())
                .filter(node -> node.getOpcode() == PUTSTATIC)
                .filter(node -> ((FieldInsnNode) node).name.equals(field.name()))
                .count()
            == 1;
  }

  @Nullable Object call(MethodInsnNode call, List<? extends Operand> arguments) {
    List<@Nullable Object> values =
        arguments.stream().<@Nullable Object>map(Operand::value).toList();
    if (call.owner.startsWith("[") || Jdk.owns(call.owner)) {
      return jdk.call(call, values);
    }
    try {
      depth++;
      Method target = target(call, values);
      if (target == null || depth > DEEPEST_CALL) {
        throw new Lost();
      }
      return run(target, arguments);
    } catch (RuntimeException | AnalyzerException lost) {
      passOver();
      values.forEach(heap::spoil);
      return null;
    } finally {
      depth--;
    }
  }

  private @Nullable Method target(MethodInsnNode call, List<@Nullable Object> values) {
    if (call.getOpcode() == INVOKESTATIC || call.getOpcode() == INVOKESPECIAL) {
      return classes.resolve(call.owner, call.name, call.desc);
    }
    return values.get(0) instanceof Instance receiver
        ? classes.dispatch(receiver.className(), call.owner, call.name, call.desc)
        : null;
  }

  private @Nullable Object run(Method method, List<? extends Operand> arguments)
      throws AnalyzerException {
    if (Jdk.owns(method.owner()) || method.has(ACC_NATIVE | ACC_ABSTRACT)) {
      throw new Lost();
    }
    Frame<Operand> frame = frameOf(method);
    int local = 0;
    for (Operand argument : arguments) {
      frame.setLocal(local, argument);
      local += argument.getSize();
    }
    AbstractInsnNode at = method.node().instructions.getFirst();
    while (at.getOpcode() < IRETURN || at.getOpcode() > RETURN) {
      at = step(at, frame);
    }
    return at.getOpcode() == RETURN ? null : frame.pop().value();
  }
}
