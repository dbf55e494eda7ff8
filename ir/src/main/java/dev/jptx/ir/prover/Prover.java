package dev.jptx.ir.prover;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Exit;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Range;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Polynomial;
import dev.jptx.ir.launch.Formulas;
import dev.jptx.ir.launch.KernelEntry;
import dev.jptx.ir.launch.Preconditions;
import dev.jptx.ir.launch.Requirement;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Answers questions about integers at one point of a kernel: proved, proved under preconditions, or
 * unknown. It learns from branches, checks and loops on a walk down the dominator tree. For each of
 * {@link #blocks}, call {@link #enter}, then {@link #pass} on each instruction, then {@link
 * #leave}.
 */
public final class Prover {
  private static final int MOST_EXCUSES = 3;
  private static final int DEEPEST = 6;

  private record Scope(BasicBlock block, int mark) {}

  private final Structure structure;
  private final Facts facts;
  private final Uniforms uniforms;
  private final Counters counters = new Counters();
  private final boolean atLaunch;
  private final Deque<Scope> scopes = new ArrayDeque<>();

  /** For each block parameter, what the jumps seen so far can pass. */
  private final Map<Value, Range> arriving = new HashMap<>();

  private int valuesSeen;

  private Prover(IrKernel kernel, Formulas formulas, boolean atLaunch) {
    this.structure = new Structure(kernel);
    this.facts = new Facts(kernel, new TrailingZeros(structure.flow));
    this.uniforms = new Uniforms(formulas, facts);
    this.atLaunch = atLaunch;
  }

  /** One whose proofs have no preconditions. The walk may rewrite what it passes. */
  public static Prover forEveryLaunch(IrKernel kernel) {
    return new Prover(kernel, new Preconditions(kernel.block()).formulas(), false);
  }

  /**
   * Walks an entry with a prover that may ask for preconditions, and shows the visitor each
   * instruction, with what is known just before it. The visitor must not change the code.
   */
  public static void atInstructions(KernelEntry entry, BiConsumer<Value, Prover> visitor) {
    walk(entry, visitor, (block, prover) -> {});
  }

  /** Likewise, but at the end of each block. */
  public static void atExits(KernelEntry entry, BiConsumer<BasicBlock, Prover> visitor) {
    walk(entry, (value, prover) -> {}, visitor);
  }

  private static void walk(
      KernelEntry entry, BiConsumer<Value, Prover> before, BiConsumer<BasicBlock, Prover> atExit) {
    Prover prover = new Prover(entry.kernel(), entry.preconditions().formulas(), true);
    prover.structure.indexForLaunches(prover.uniforms::isComputable);
    for (BasicBlock block : prover.blocks()) {
      prover.enter(block);
      for (Value value : block.body()) {
        before.accept(value, prover);
        prover.pass(value);
      }
      atExit.accept(block, prover);
      prover.leave(block);
    }
  }

  public List<BasicBlock> blocks() {
    return structure.dominators.preorder();
  }

  public void enter(BasicBlock block) {
    BasicBlock parent = structure.dominators.parent(block);
    while (!scopes.isEmpty() && scopes.element().block != parent) {
      facts.forgetSince(scopes.pop().mark);
    }
    scopes.push(new Scope(block, facts.mark()));
    block.parameters().forEach(parameter -> structure.setRank(parameter, valuesSeen++));

    Structure.Test test = structure.testBefore(block);
    if (structure.flow.isLoopHeader(block)) {
      counters.learn(block, structure, this::learn);
      if (atLaunch) {
        learn(query -> Bisection.learn(query, block));
      }
    } else if (test != null) {
      learn(query -> Guards.assume(query, test));
    } else {
      for (Value parameter : block.parameters()) {
        facts.narrow(parameter, arriving.getOrDefault(parameter, Range.of(parameter.type())));
      }
    }
  }

  public void pass(Value instruction) {
    if (instruction.type().isInteger()) {
      structure.setRank(instruction, valuesSeen++);
      facts.narrow(instruction, facts.range(instruction)); // so that later queries stay shallow
    } else if (instruction.is(Op.CHECK) && !atLaunch) {
      // At a launch, one array's length would become a loose bound for the indices of others.
      learn(query -> Guards.assume(query, new Structure.Test(instruction.operand(0), true)));
    }
  }

  public void leave(BasicBlock block) {
    if (block.exit() instanceof Exit.Jump jump) {
      List<Value> parameters = jump.target().parameters();
      for (int i = 0; i < parameters.size(); i++) {
        arriving.merge(parameters.get(i), facts.range(jump.argument(i)), Range::union);
      }
    }
  }

  /** What it can be here in any launch. For a condition, that is exact if it is decided. */
  public Range range(Value value) {
    Range known = facts.range(value);
    if (value.type() != Type.BOOL || known.isExact()) {
      return known;
    }
    return switch (value.op()) {
      case NOT, LT, ULT, EQ ->
          alwaysIs(value, true) ? Range.TRUE : alwaysIs(value, false) ? Range.FALSE : known;
      default -> known;
    };
  }

  private boolean alwaysIs(Value condition, boolean outcome) {
    return ask(false, query -> Comparisons.prove(query, condition, outcome, 1)) != null;
  }

  /** Whether the condition holds here in any launch. */
  public boolean isAlwaysTrue(Value condition) {
    return alwaysIs(condition, true);
  }

  /** Whether the value is at least 0 here in any launch. */
  public boolean isNonNegative(Value value) {
    return facts.range(value).isNonNegative()
        || ask(false, query -> query.nonNegative(query.exact(value))) != null;
  }

  /** Whether {@code a <= b} here in any launch. */
  public boolean isAtMost(Value a, Value b) {
    return ask(false, query -> Comparisons.atMost(query, a, b, 0)) != null;
  }

  public Optional<Proof> toHold(Value condition) {
    return answer(query -> Comparisons.prove(query, condition, true, DEEPEST));
  }

  public Optional<Proof> toStayWithin(Value value, Range range) {
    return answer(
        query ->
            query.within(
                Unwrapping.congruent(query, value), range.intersect(Range.of(value.type()))));
  }

  /** For a polynomial over true integers. */
  public Optional<Proof> toStayWithin(Polynomial sum, Range range) {
    return answer(query -> query.within(Bound.of(sum), range));
  }

  /** That {@code a - b}, over true integers, lies in the range. */
  public Optional<Proof> toDifferWithin(Value a, Value b, Range range) {
    return answer(query -> query.within(query.exact(a).minus(query.exact(b)), range));
  }

  private Optional<Proof> answer(Function<Query, @Nullable Proof> question) {
    return Optional.ofNullable(ask(atLaunch, query -> excuseIfUnreached(question.apply(query))));
  }

  /** A launch whose arguments keep every thread from getting here need meet nothing. */
  private @Nullable Proof excuseIfUnreached(@Nullable Proof proof) {
    List<Fact> tests = facts.aboutLaunch();
    if (proof == null || proof.isUnconditional() || tests.isEmpty()) {
      return proof;
    }
    Polynomial failed = Bound.of(0).value();
    for (Fact test : tests.subList(0, Math.min(MOST_EXCUSES, tests.size()))) {
      failed =
          failed.plus(
              test.kind() == Fact.Kind.NON_ZERO
                  ? uniforms.isZero(test.value())
                  : uniforms.isNegative(test.value()));
    }
    Set<Requirement> excusable = new LinkedHashSet<>();
    for (Requirement requirement : proof.preconditions()) {
      excusable.add(uniforms.unless(failed, requirement));
    }
    return new Proof(excusable);
  }

  /** What a question assumes is forgotten after it. */
  private @Nullable Proof ask(boolean mayRequire, Function<Query, @Nullable Proof> question) {
    int mark = facts.mark();
    try {
      return question.apply(new Query(structure, facts, uniforms, counters, mayRequire));
    } catch (ArithmeticException coefficientTooLarge) {
      return null;
    } finally {
      facts.forgetSince(mark);
    }
  }

  private void learn(Consumer<Query> lesson) {
    int mark = facts.mark();
    try {
      lesson.accept(new Query(structure, facts, uniforms, counters, atLaunch));
    } catch (ArithmeticException coefficientTooLarge) {
      facts.forgetSince(mark);
    }
  }
}
