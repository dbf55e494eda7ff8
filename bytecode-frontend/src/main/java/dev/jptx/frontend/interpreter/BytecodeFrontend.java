package dev.jptx.frontend.interpreter;

import dev.jptx.format.Dependency;
import dev.jptx.frontend.ClassSource;
import dev.jptx.frontend.Finding;
import dev.jptx.frontend.Frontend;
import dev.jptx.frontend.KernelSpec;
import dev.jptx.frontend.Problem;
import dev.jptx.frontend.SourceLocation;
import dev.jptx.frontend.Translation;
import dev.jptx.frontend.arrays.LocalArrays;
import dev.jptx.frontend.classfile.Classes;
import dev.jptx.frontend.classfile.Library;
import dev.jptx.frontend.classfile.Method;
import dev.jptx.frontend.machine.Budget;
import dev.jptx.frontend.machine.Journal;
import dev.jptx.frontend.machine.Knowledge;
import dev.jptx.frontend.machine.LaunchInputs;
import dev.jptx.frontend.machine.Machine;
import dev.jptx.frontend.machine.Refusal;
import dev.jptx.ir.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Interprets a kernel's bytecode, and starts again if it learns something that invalidates an
 * earlier decision. It recurses once per inlined call, so give it a deep stack.
 */
public final class BytecodeFrontend implements Frontend {
  /** The errors that do not depend on where objects are kept, or on how calls are translated. */
  private static final Set<Problem> LASTING =
      Set.of(
          Problem.HOST_STORE,
          Problem.HOST_COLLECTION,
          Problem.UNKNOWN_CLASS,
          Problem.UNSUPPORTED_DATA,
          Problem.INPUT_OUTPUT,
          Problem.SYNCHRONIZED,
          Problem.NATIVE_METHOD);

  private final Classes classes;

  public BytecodeFrontend(ClassSource source) {
    classes = new Classes(Library.alongside(source));
  }

  @Override
  public Translation translate(KernelSpec spec) {
    Translation quick = translate(spec, new Knowledge());
    if (quick.findings().isEmpty()) {
      return quick;
    }
    // Libraries are full of branches that no thread of this kernel can take.
    Knowledge knowledge = new Knowledge();
    knowledge.prunesBranches = true;
    return translate(spec, knowledge);
  }

  private Translation translate(KernelSpec spec, Knowledge knowledge) {
    while (true) {
      Inliner inliner = new Inliner();
      Machine machine = new Machine(classes, spec, knowledge, inliner);
      try {
        interpret(machine, spec);
      } catch (Budget.Exhausted exhausted) {
        if (isRefusedAtAnySize(machine)) {
          return result(machine);
        }
        if (knowledge.prunesBranches
            && (knowledge.learnFrom(machine)
                || (machine.budget().isExhausted()
                    && knowledge.share(inliner.largeCalls.toShare())))) {
          continue;
        }
        machine.report(
            Finding.aboutWhole(spec, Problem.TOO_LARGE, String.valueOf(exhausted.getMessage())));
        return result(machine);
      } catch (Classes.Unreadable unreadable) {
        machine.report(unreadable(spec, unreadable));
        return result(machine);
      } catch (Refusal refusal) {
        Finding finding = refusal.finding();
        machine.report(
            Finding.aboutWhole(spec, finding.problem(), finding.details().toArray(new String[0])));
        return result(machine);
      }
      if (!knowledge.learnFrom(machine)) {
        LocalArrays.checkTotal(machine);
        Translation translation = result(machine);
        if (translation.findings().isEmpty()) {
          inliner.lowerRecursions(translation.kernel());
        }
        return translation;
      }
    }
  }

  /**
   * Further attempts only make the code smaller. Errors after the first may be its consequences.
   */
  private static boolean isRefusedAtAnySize(Machine machine) {
    Journal journal = machine.journal();
    return journal.since(0, Journal.LostIdentity.class).isEmpty()
        && journal.since(0, Journal.Refused.class).stream()
            .limit(1)
            .anyMatch(first -> LASTING.contains(first.finding().problem()));
  }

  @Override
  public Optional<Finding> findDamage(KernelSpec spec) {
    return classes.findDamaged().map(cause -> unreadable(spec, cause));
  }

  private static Finding unreadable(KernelSpec spec, Classes.Unreadable cause) {
    return Finding.aboutWhole(spec, Problem.UNREADABLE_CLASS, String.valueOf(cause.getMessage()));
  }

  private void interpret(Machine machine, KernelSpec spec) {
    Method kernel =
        Objects.requireNonNull(classes.declared(spec.owner(), spec.name(), spec.descriptor()));
    machine.follow(() -> KernelCall.run(machine, kernel));
  }

  private static Translation result(Machine machine) {
    Set<List<Object>> seen = new HashSet<>();
    List<Finding> findings =
        machine.journal().since(0, Journal.Refused.class).stream()
            .map(Journal.Refused::finding)
            .filter(
                finding -> seen.add(List.of(finding.site(), finding.problem(), finding.details())))
            .toList();
    Map<Value, SourceLocation> calls = new HashMap<>();
    machine
        .journal()
        .since(0, Journal.BlockWide.class)
        .forEach(entry -> calls.put(entry.instruction(), entry.position().location()));
    List<Dependency> dependencies =
        machine.classes().takeDependencies().stream()
            .filter(used -> !used.owner().startsWith(Library.PACKAGE))
            .toList();
    List<Translation.Initializer> initializers =
        machine.journal().since(0, Journal.Initializes.class).stream()
            .map(Journal.Initializes::initializer)
            .distinct()
            .toList();
    initializers.forEach(type -> type.failed().ifPresent(machine.out().kernel().parameters()::add));
    LaunchInputs inputs = machine.inputs();
    return new Translation(
        machine.out().kernel(),
        inputs.all(),
        initializers,
        inputs.specialsRead(),
        inputs.hasUserPtx(),
        inputs.hasNativePtx(),
        calls,
        dependencies,
        findings);
  }
}
