package dev.jptx.ir.prover;

import dev.jptx.ir.Aux;
import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Exit;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Site;
import dev.jptx.ir.Special;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.ValueMap;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Dominators;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the prover reads from the kernel's shape: where values come from, and in which order. */
final class Structure {
  private static final int SOURCE_DEPTH = 4;

  /** Of a longer path, only the two ends are assumed. */
  private static final int MOST_TESTS = 16;

  /** A condition with its outcome. */
  record Test(Value condition, boolean holds) {}

  private record Piece(Division division, boolean remainder) {}

  final IrKernel kernel;
  final ControlFlow flow;
  final Dominators dominators;
  private final ValueMap<Integer> ranks = new ValueMap<>();
  private final ValueMap<BasicBlock> joins = new ValueMap<>();
  private final Map<Piece, Value> pieces = new HashMap<>();
  private final Map<List<Value>, Value> powers = new HashMap<>();
  private final List<Value> ids = new ArrayList<>();

  Structure(IrKernel kernel) {
    this.kernel = kernel;
    this.flow = ControlFlow.of(kernel);
    this.dominators = flow.dominators();
  }

  /** Indexes what only proofs about launches look up. */
  void indexForLaunches(Predicate<Value> isComputable) {
    for (BasicBlock block : dominators.preorder()) {
      if (!flow.isLoopHeader(block)) {
        block.parameters().forEach(parameter -> joins.put(parameter, block));
      }
      for (Value value : block.body()) {
        Division division = Division.of(this, value, isComputable);
        if (division != null) {
          pieces.putIfAbsent(new Piece(division, Division.givesRemainder(value)), value);
        } else if (value.is(Op.SPECIAL) && !Uniforms.isGiven(value) && ids.size() < 32) {
          ids.add(value);
        }
      }
    }
  }

  void setRank(Value value, int rank) {
    ranks.put(value, rank);
  }

  /** A value's bounds are mostly in terms of values of lower rank. */
  int rank(Value value) {
    if (value.is(Op.ARGUMENT) || value.is(Op.SPECIAL)) {
      return Uniforms.isGiven(value) ? -2 : -1;
    }
    Integer rank = ranks.get(value);
    return rank != null ? rank : Integer.MAX_VALUE / 2 + value.id();
  }

  /** The block that the value is a parameter of, unless that heads a loop. */
  @Nullable BasicBlock joinOf(Value value) {
    return joins.get(value);
  }

  /** The values that a select or a join chooses from. Empty for others, or if there are many. */
  List<Value> alternatives(Value value) {
    if (value.is(Op.SELECT)) {
      return value.operands().subList(1, 3);
    }
    BasicBlock join = joinOf(value);
    return join == null || flow.predecessors(join).size() > Cases.MOST
        ? List.of()
        : flow.incoming(join, value);
  }

  /** The tests on the way to a join through one of its predecessors. */
  List<Test> testsInto(BasicBlock join, int way) {
    return testsBetween(dominators.parent(join), flow.predecessors(join).get(way));
  }

  /** The division's quotient or remainder; one in no block, if the kernel does not compute it. */
  Value piece(Division division, boolean remainder) {
    return pieces.computeIfAbsent(
        new Piece(division, remainder),
        unused ->
            kernel.newInstruction(
                remainder ? Op.REM : Op.DIV,
                Aux.NONE,
                List.of(division.dividend(), division.divisor()),
                Site.UNKNOWN));
  }

  /** {@code 1 << count}, in no block. */
  Value powerOfTwo(Type type, Value count) {
    return powers.computeIfAbsent(
        List.of(kernel.constant(type, 1), count),
        operands -> kernel.newInstruction(Op.SHL, Aux.NONE, operands, Site.UNKNOWN));
  }

  /** Whether two integers are equal, folded; perhaps in no block of the kernel. */
  Value equality(Value a, Value b) {
    Builder scratch = new Builder(kernel);
    scratch.enter(kernel.newBlock());
    return scratch.emit(Op.EQ, a, b);
  }

  /** The varying values that it is computed from or moves with, and itself. */
  Set<Value> sources(Value value) {
    Set<Value> sources = new LinkedHashSet<>();
    addSources(value, SOURCE_DEPTH, sources);
    return sources;
  }

  private void addSources(Value value, int depth, Set<Value> sources) {
    if (value.isConstant() || Uniforms.isGiven(value) || !sources.add(value) || depth == 0) {
      return;
    }
    if (value.is(Op.BLOCK_PARAMETER)) {
      alternatives(value).forEach(passed -> addSources(passed, depth - 1, sources));
    } else if (value.aux() instanceof Special special) {
      ids.stream()
          .filter(other -> moveTogether(special, (Special) other.aux()))
          .forEach(sources::add);
    } else if (value.op().isPure()) {
      value.operands().forEach(operand -> addSources(operand, depth - 1, sources));
    }
  }

  /** A global id is made of the other two along its axis. */
  private static boolean moveTogether(Special a, Special b) {
    return a.axis() == b.axis()
        && a.kind() != b.kind()
        && (a.kind().isGlobalId() || b.kind().isGlobalId());
  }

  /** The test whose outcome leads to the block, if it is the target of a branch. */
  @Nullable Test testBefore(BasicBlock block) {
    return dominators.parent(block).exit() instanceof Exit.Branch branch
            && (block == branch.ifTrue() || block == branch.ifFalse())
        ? new Test(branch.condition(), block == branch.ifTrue())
        : null;
  }

  /** The tests that every path from a block to one that it dominates passes, in order. */
  List<Test> testsBetween(BasicBlock from, BasicBlock to) {
    List<Test> tests = new ArrayList<>();
    for (BasicBlock block = to; block != from; block = dominators.parent(block)) {
      Test test = testBefore(block);
      if (test != null) {
        if (tests.size() == MOST_TESTS) {
          tests.remove(MOST_TESTS / 2);
        }
        tests.add(test);
      }
    }
    Collections.reverse(tests);
    return tests;
  }
}
