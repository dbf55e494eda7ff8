package dev.jptx.ir.launch;

import dev.jptx.ir.Block;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Op;
import dev.jptx.ir.Special;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Dominators;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The comparisons whose outcome is known at some place: a list that dominated places share. */
final class Guards {
  static final Guards NONE = new Guards(null, false, null);

  /** An {@link Op#LT} or {@link Op#EQ}; null at the end of the list. */
  final @Nullable Value comparison;

  final boolean holds;
  final @Nullable Guards earlier;

  private Guards(@Nullable Value comparison, boolean holds, @Nullable Guards earlier) {
    this.comparison = comparison;
    this.holds = holds;
    this.earlier = earlier;
  }

  /** The guards at the top of each block. */
  static Map<Block, Guards> of(Dominators dominators) {
    Map<Block, Guards> all = new HashMap<>();
    for (Block block : dominators.preorder()) {
      Block parent = dominators.parent(block);
      Guards guards = all.getOrDefault(parent, NONE);
      if (parent.exit() instanceof Exit.Branch branch && branch.successors().contains(block)) {
        guards = guards.assuming(branch.condition(), block == branch.ifTrue());
      }
      all.put(block, guards);
    }
    return all;
  }

  /** Both sides of every comparison. */
  Stream<Value> operands() {
    return all()
        .flatMap(
            guard ->
                guard.comparison == null ? Stream.empty() : guard.comparison.operands().stream());
  }

  /** Whether a test says what this special is. */
  boolean fixes(Special special) {
    return all()
        .anyMatch(
            guard ->
                guard.holds
                    && guard.comparison != null
                    && guard.comparison.is(Op.EQ)
                    && guard.comparison.operands().stream()
                        .anyMatch(operand -> operand.aux().equals(special)));
  }

  private Stream<Guards> all() {
    return Stream.iterate(
        this, guard -> guard != NONE, guard -> Objects.requireNonNull(guard.earlier));
  }

  Guards assuming(Value condition, boolean outcome) {
    return switch (condition.op()) {
      case NOT -> assuming(condition.operand(0), !outcome);
      case AND, OR ->
          outcome == condition.is(Op.AND)
              ? assuming(condition.operand(0), outcome).assuming(condition.operand(1), outcome)
              : this;
      case LT, EQ -> new Guards(condition, outcome, this);
      default -> this;
    };
  }
}
