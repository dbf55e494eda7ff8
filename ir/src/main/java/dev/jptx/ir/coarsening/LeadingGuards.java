package dev.jptx.ir.coarsening;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Exit;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Special.Axis;
import dev.jptx.ir.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The tests at a kernel's start that a thread must pass, or return having done nothing. */
final class LeadingGuards {
  /** One part of a conjunction, and the outcome with which a thread goes on. */
  record Term(Value condition, boolean outcome) {}

  private final Map<BasicBlock, List<Term>> terms = new LinkedHashMap<>();

  LeadingGuards(IrKernel kernel) {
    BasicBlock block = kernel.entry();
    while (block.exit() instanceof Exit.Branch guard
        && guard.ifTrue().onlyReturns() != guard.ifFalse().onlyReturns()
        && block.body().stream().allMatch(value -> value.op().isPure())) {
      boolean outcome = guard.ifFalse().onlyReturns();
      terms.put(block, split(guard.condition(), outcome));
      block = guard.target(outcome);
    }
  }

  /** The parts that must all be so for the condition to have that outcome. */
  static List<Term> split(Value whole, boolean outcome) {
    List<Term> parts = new ArrayList<>();
    Set<Term> seen = new HashSet<>();
    Deque<Term> pending = new ArrayDeque<>(List.of(new Term(whole, outcome)));
    while (!pending.isEmpty()) {
      Term term = pending.pop();
      Value condition = term.condition;
      if (!seen.add(term)) {
        continue;
      }
      if (condition.is(Op.NOT)) {
        pending.add(new Term(condition.operand(0), !term.outcome));
      } else if (condition.is(term.outcome ? Op.AND : Op.OR)) {
        condition.operands().forEach(part -> pending.add(new Term(part, term.outcome)));
      } else {
        parts.add(term);
      }
    }
    return parts;
  }

  /** Those that depend on the id along that axis, and on no other. */
  List<Term> termsOf(Axis axis, Lockstep lockstep) {
    return terms.values().stream()
        .flatMap(List::stream)
        .filter(term -> lockstep.variesOnlyAlong(term.condition, axis))
        .toList();
  }

  /** Whether one says that the id along that axis is below the limit. */
  boolean limitsId(Axis axis, Value limit) {
    return terms.values().stream()
        .flatMap(List::stream)
        .filter(term -> term.outcome && term.condition.is(Op.LT))
        .map(Term::condition)
        .anyMatch(test -> Lockstep.axisOfId(test.operand(0)) == axis && test.operand(1) == limit);
  }

  /** Those of the branch that ends the block; none if that is no such test. */
  List<Term> termsAfter(BasicBlock block) {
    return terms.getOrDefault(block, List.of());
  }

  /** The instructions that compute them all, in order. None has an effect. */
  List<Value> code() {
    return terms.keySet().stream().flatMap(block -> block.body().stream()).toList();
  }
}
