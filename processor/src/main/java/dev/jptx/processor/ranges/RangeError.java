package dev.jptx.processor.ranges;

import dev.jptx.frontend.Construct;
import dev.jptx.frontend.classfile.Classes;
import dev.jptx.ir.Site;
import dev.jptx.processor.errors.Messages;
import dev.jptx.processor.errors.ProcessorProblem;
import java.util.Objects;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Why a chain cannot be compiled, at a call of the named method. */
public record RangeError(Site site, String method, String message) {
  /** Ends the work on one chain. */
  static final class Refused extends Exception {
    private static final long serialVersionUID = 1;

    final transient MethodInsnNode call;

    Refused(MethodInsnNode call, ProcessorProblem problem, Object... details) {
      super(problem.describe(details), null, false, false);
      this.call = call;
    }

    Refused(MethodInsnNode call, Classes.Unreadable cause) {
      super(Messages.describe(cause), null, false, false);
      this.call = call;
    }
  }

  static RangeError at(
      ClassNode type, MethodNode method, AbstractInsnNode place, String called, String message) {
    return new RangeError(site(type, method, place), called, message);
  }

  static Site site(ClassNode type, MethodNode method, AbstractInsnNode place) {
    String file = Objects.requireNonNullElse(type.sourceFile, "");
    return new Site(type.name.replace('/', '.'), method.name, file, Producers.line(place), null);
  }

  /** The message, after the place, for a tool that has no source to show. */
  public String describe() {
    return "%s.%s(%s:%s): %s"
        .formatted(site.className(), site.method(), site.file(), site.line(), message);
  }

  public Construct construct() {
    return new Construct(Construct.Kind.CALL, method);
  }
}
