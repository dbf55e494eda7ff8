package dev.jptx.processor.ranges;

import static dev.jptx.processor.errors.ProcessorProblem.RANGE_THREADS;

import dev.jptx.compiler.Compilation;
import dev.jptx.format.Dependency;
import dev.jptx.frontend.ClassSource;
import dev.jptx.frontend.Construct;
import dev.jptx.frontend.KernelSpec;
import dev.jptx.ir.Site;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The kernel of a chain.
 *
 * @param resource the name of its files, without the extension
 * @param place where the chain ends
 * @param terminal the name of the method that is called there
 * @param writtenIn the methods whose code holds the chain, or makes a lambda that holds it
 */
public record RangeKernel(
    KernelSpec spec, String resource, Site place, String terminal, List<Dependency> writtenIn) {

  public Construct construct() {
    return new Construct(Construct.Kind.CALL, terminal);
  }

  /**
   * The calls by which the code that went into it reads a thread's position, or synchronizes
   * threads.
   */
  public List<RangeError> threadUses(Compilation.Compiled compiled, ClassSource classes) {
    List<RangeError> errors = new ArrayList<>();
    Map<String, ClassNode> parsed = new HashMap<>();
    for (Dependency used : compiled.dependencies()) {
      if (used.part() == Dependency.Part.CODE && !RangeApi.isRuntime(used.owner())) {
        ClassNode type =
            parsed.computeIfAbsent(used.owner(), name -> Bytecode.parse(name, classes));
        for (MethodNode method : type.methods) {
          if (method.name.equals(used.name()) && method.desc.equals(used.descriptor())) {
            addThreadUses(type, method, errors);
          }
        }
      }
    }
    return errors;
  }

  private static void addThreadUses(ClassNode type, MethodNode method, List<RangeError> errors) {
    for (AbstractInsnNode instruction : method.instructions) {
      String called = instruction instanceof MethodInsnNode call ? call.name : "";
      RangeApi.threadMethodOf(instruction)
          .map(RANGE_THREADS::describe)
          .ifPresent(text -> errors.add(RangeError.at(type, method, instruction, called, text)));
    }
  }

  /**
   * Has the result depend on the methods that the chain is written in, in place of the kernel's
   * own, which no class file has. They mention all that those do.
   */
  public Compilation.Compiled withRealDependencies(Compilation.Compiled compiled) {
    Stream<Dependency> real =
        compiled.dependencies().stream()
            .filter(
                used -> !used.owner().equals(spec.owner()) || !used.name().startsWith(spec.name()));
    return new Compilation.Compiled(
        compiled.modules(),
        compiled.metadata(),
        Stream.concat(real, writtenIn.stream()).distinct().toList(),
        compiled.entries(),
        compiled.repeatedUpdate());
  }
}
