package dev.jptx.frontend.interpreter;

import dev.jptx.frontend.classfile.Library;
import dev.jptx.frontend.classfile.Method;
import dev.jptx.frontend.machine.InlinedCall;
import dev.jptx.frontend.machine.Journal;
import dev.jptx.frontend.machine.Machine;
import java.util.HashSet;
import java.util.Set;

/**
 * The methods that made a kernel too large. As subroutines they are translated once for all their
 * calls, at the price of a trip through the dispatch loop for each.
 */
final class LargeCalls {
  private static final int LEAST_STEPS = 3000;

  private final Set<Method> seen = new HashSet<>();
  private final Set<Method> toShare = new HashSet<>();

  /** Threads that cooperate must meet at one call, and not at code that two calls share. */
  private final Set<Method> cooperative = new HashSet<>();

  /**
   * Comes when a call ends. One that the budget cut short counts as repeated: as a subroutine, it
   * lets all the calls inside it share their code.
   */
  void note(Machine machine, InlinedCall call) {
    Method method = call.method();
    if (machine.budget().spent() - call.stepsBefore() < LEAST_STEPS
        || Library.isOpaque(method.owner())
        || method.name().equals("<init>")) {
      return;
    }
    Journal journal = machine.journal();
    if (!journal.since(call.journalMark(), Journal.BlockWide.class).isEmpty()
        || !journal.since(call.journalMark(), Journal.CallsPtx.class).isEmpty()) {
      cooperative.add(method);
    } else if (!seen.add(method) || machine.budget().isExhausted()) {
      toShare.add(method);
    }
  }

  Set<Method> toShare() {
    Set<Method> methods = new HashSet<>(toShare);
    methods.removeAll(cooperative);
    return methods;
  }
}
