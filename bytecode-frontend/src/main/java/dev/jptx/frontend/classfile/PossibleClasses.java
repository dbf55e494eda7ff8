package dev.jptx.frontend.classfile;

import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.PUTSTATIC;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Predicts the classes of an object of the host's: those that its type permits, or that the code
 * which assigns its fields can make. A miss is safe, since each launch checks the class.
 */
public final class PossibleClasses {
  private static final int MOST_METHODS = 300;
  private static final int MOST_FOUND = 32;

  /** A class, or a lambda's. */
  public sealed interface Candidate {}

  /** It may be abstract, and then stands for subclasses that the kernel cannot tell apart. */
  public record Named(String className) implements Candidate {}

  /** The only lambda of its type that is written in a class. A launch can tell no more. */
  public record Lambda(String host, InvokeDynamicInsnNode site) implements Candidate {}

  private record Code(String owner, MethodNode method) {}

  private final Classes classes;
  private final String declared;
  private final Set<Candidate> found = new LinkedHashSet<>();
  private final List<Code> reached = new ArrayList<>();

  private PossibleClasses(Classes classes, String declared) {
    this.classes = classes;
    this.declared = declared;
  }

  /** For an object of the declared class, at the end of those fields. There is at least one. */
  public static List<Candidate> of(Classes classes, String declared, List<Field> fields) {
    List<Candidate> all =
        classes.withoutDependencies(
            () -> new PossibleClasses(classes, declared).find(fields).stream().toList());
    for (Candidate candidate : all) {
      if (candidate instanceof Lambda lambda) {
        classes.get(lambda.host); // A second lambda there must make the kernel stale.
      }
    }
    return all;
  }

  private Set<Candidate> find(List<Field> fields) {
    ClassNode type = classes.get(declared);
    if (classes.isFinal(declared)
        || classes.isEnum(declared)
        || declared.equals("java/lang/Object")
        || Jdk.isCollection(classes, declared)) {
      return Set.of(new Named(declared));
    }
    if ((type.access & (ACC_ABSTRACT | ACC_INTERFACE)) == 0) {
      found.add(new Named(declared));
    }
    if (type.permittedSubclasses != null) {
      type.permittedSubclasses.forEach(
          permitted -> found.addAll(new PossibleClasses(classes, permitted).find(fields)));
      return found;
    }
    fields.forEach(this::reachWriters);
    for (int i = 0; i < reached.size(); i++) {
      for (AbstractInsnNode node : reached.get(i).method.instructions) {
        try {
          visit(reached.get(i).owner, node);
        } catch (Classes.Unreadable absent) {
          // Libraries name classes of optional dependencies.
        }
      }
    }
    return found.isEmpty() || found.size() > MOST_FOUND ? Set.of(new Named(declared)) : found;
  }

  private void reachWriters(Field field) {
    for (MethodNode method : classes.get(field.owner()).methods) {
      for (AbstractInsnNode node : method.instructions) {
        if (node instanceof FieldInsnNode store
            && (store.getOpcode() == PUTSTATIC || store.getOpcode() == PUTFIELD)
            && store.name.equals(field.name())) {
          reach(field.owner(), method);
        }
      }
    }
  }

  private void reach(String owner, MethodNode method) {
    Code code = new Code(owner, method);
    if (reached.size() < MOST_METHODS && !Library.owns(owner) && !reached.contains(code)) {
      reached.add(code);
    }
  }

  private void visit(String owner, AbstractInsnNode node) {
    if (node instanceof TypeInsnNode made && made.getOpcode() == NEW) {
      if (!Jdk.owns(made.desc) && classes.isSubclass(made.desc, declared)) {
        found.add(new Named(made.desc));
      }
    } else if (node instanceof InvokeDynamicInsnNode site && isFittingLambda(site)) {
      if (fittingLambdasIn(owner) == 1) {
        found.add(new Lambda(owner, site));
      }
    } else if (node instanceof MethodInsnNode call && mayMakeObjects(owner, call)) {
      Method method = classes.resolve(call.owner, call.name, call.desc);
      if (method != null) {
        reach(method.owner(), method.node());
      }
      if (call.getOpcode() == INVOKEVIRTUAL && classes.isEnum(call.owner)) {
        reachConstantBodies(call);
      }
    } else if (node instanceof FieldInsnNode read
        && read.getOpcode() == GETSTATIC
        && classes.isAssignable(read.desc, Descriptors.of(declared))) {
      String type = Descriptors.internalName(read.desc);
      if (!read.desc.startsWith("[") && classes.isEnum(type)) {
        found.add(new Named(type));
      } else {
        classes.field(read).ifPresent(this::reachWriters);
      }
    }
  }

  private void reachConstantBodies(MethodInsnNode call) {
    for (String name : classes.enumConstants(call.owner)) {
      classes
          .field(call.owner, name)
          .flatMap(constant -> Initializers.constructedClass(classes, constant))
          .map(body -> classes.dispatch(body, call.owner, call.name, call.desc))
          .ifPresent(method -> reach(method.owner(), method.node()));
    }
  }

  private static boolean mayMakeObjects(String caller, MethodInsnNode call) {
    return !call.owner.startsWith("[")
        && !Jdk.owns(call.owner)
        && (call.name.equals("<init>")
            || call.owner.equals(caller)
            || Descriptors.isReference(Descriptors.result(call.desc)));
  }

  private boolean isFittingLambda(AbstractInsnNode node) {
    return node instanceof InvokeDynamicInsnNode site
        && site.bsm.getOwner().equals(BootstrapClasses.LAMBDAS)
        && classes.isAssignable(Descriptors.result(site.desc), Descriptors.of(declared));
  }

  private long fittingLambdasIn(String owner) {
    return classes.get(owner).methods.stream()
        .filter(method -> !method.name.equals("$deserializeLambda$"))
        .flatMap(method -> Arrays.stream(method.instructions.toArray()))
        .filter(node -> isFittingLambda(node) || hasFittingMarker(node))
        .count();
  }

  /** A lambda that is cast to {@code A & B} names one of them only among its arguments. */
  private boolean hasFittingMarker(AbstractInsnNode node) {
    return node instanceof InvokeDynamicInsnNode site
        && site.bsm.getOwner().equals(BootstrapClasses.LAMBDAS)
        && Arrays.stream(site.bsmArgs)
            .anyMatch(
                argument ->
                    argument instanceof Type marker
                        && marker.getSort() == Type.OBJECT
                        && classes.isSubclass(marker.getInternalName(), declared));
  }
}
