package dev.jptx.ir.analysis;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Inline;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Special;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What can differ between the threads of one block, and which code only some of them run.
 *
 * <p>A thread that will never again store or synchronize counts as exited, and a barrier does not
 * wait for exited threads. So a branch with such a side does not make the others diverge.
 */
public final class Divergence {
  private final ControlFlow flow;

  /** How many low bits hold {@code threadIdxX}. All, if the block's shape is not fixed. */
  private final int threadBits;

  private final Set<BasicBlock> active;
  private final PostDominators postDominators;

  /** The loop header that each parameter of one belongs to. */
  private final Map<Value, BasicBlock> headers = new HashMap<>();

  private final BitSet divergent = new BitSet();
  private final Map<BasicBlock, Exit.Branch> splitBy = new HashMap<>();
  private final Set<BasicBlock> splitting = new HashSet<>();
  private final Set<BasicBlock> afterExits;

  /** Whether it is about the threads of one warpgroup. */
  private final boolean inWarpgroup;

  public Divergence(IrKernel kernel) {
    this(kernel, false);
  }

  /** The same analysis for the threads of one warpgroup. */
  public static Divergence inWarpgroup(IrKernel kernel) {
    return new Divergence(kernel, true);
  }

  private Divergence(IrKernel kernel, boolean inWarpgroup) {
    this.inWarpgroup = inWarpgroup;
    flow = ControlFlow.of(kernel);
    threadBits =
        kernel.block().isEmpty()
            ? Long.SIZE
            : Integer.SIZE - Integer.numberOfLeadingZeros(kernel.block().get(0) - 1);
    for (BasicBlock block : flow.blocks()) {
      if (flow.isLoopHeader(block)) {
        block.parameters().forEach(parameter -> headers.put(parameter, block));
      }
    }
    active = ControlFlow.closure(concerningOthers(), flow::predecessors);
    List<BasicBlock> blocks = flow.blocks().stream().filter(active::contains).toList();
    postDominators = new PostDominators(blocks, this::activeSuccessors);
    for (int known = -1; known < divergent.cardinality() + splitBy.size(); ) {
      known = divergent.cardinality() + splitBy.size();
      blocks.forEach(this::propagate);
    }
    afterExits =
        ControlFlow.closure(
            blocks.stream().flatMap(block -> firstAfterExits(block).stream()).toList(),
            block -> block.exit().successors());
  }

  public boolean differs(Value value) {
    return divergent.get(value.id());
  }

  /** The branch that lets some threads skip this block and go on. */
  public Optional<Exit.Branch> skippedAt(BasicBlock block) {
    return Optional.ofNullable(splitBy.get(block));
  }

  /** Whether no thread can be missing anywhere in this block, unless all are. */
  public boolean allThreadsRun(BasicBlock block) {
    return active.contains(block) && !splitBy.containsKey(block) && !afterExits.contains(block);
  }

  private List<BasicBlock> concerningOthers() {
    List<BasicBlock> found = new ArrayList<>();
    // A store on the way to a fault, as in a finally block, is lost with the launch.
    Set<BasicBlock> failing = new HashSet<>();
    for (int i = flow.blocks().size() - 1; i >= 0; i--) {
      BasicBlock block = flow.blocks().get(i);
      List<BasicBlock> successors = block.exit().successors();
      if (block.endsInFault()
          || (!successors.isEmpty()
              && failing.containsAll(successors)
              && block.body().stream().noneMatch(value -> value.op().isConvergent()))) {
        failing.add(block);
      } else if (block.body().stream().anyMatch(Divergence::concernsOthers)) {
        found.add(block);
      }
    }
    return found;
  }

  private static boolean concernsOthers(Value value) {
    return switch (value.op()) {
      case STORE, STORE_VECTOR -> value.operand(0).type() != Type.LOCAL;
      case BARRIER, BARRIER_COUNT, PTX -> true;
      default -> false;
    };
  }

  private List<BasicBlock> activeSuccessors(BasicBlock block) {
    return block.exit().successors().stream().filter(active::contains).toList();
  }

  private void propagate(BasicBlock block) {
    boolean split = splitBy.containsKey(block);
    for (Value value : block.body()) {
      if (split
          || (!isCommon(value)
              && (isSource(value)
                  || (value.operands().stream().anyMatch(this::differs)
                      && !comparesWholeBlocks(value))))) {
        divergent.set(value.id());
      }
    }
    if (block.exit() instanceof Exit.Jump jump) {
      for (int i = 0; i < jump.arguments().size(); i++) {
        if (split || differs(jump.argument(i))) {
          divergent.set(jump.target().parameters().get(i).id());
        }
      }
    } else if (!split
        && block.exit() instanceof Exit.Branch branch
        && differs(branch.condition())
        && activeSuccessors(block).size() == 2
        && splitting.add(block)) {
      markSplit(block, branch);
    }
  }

  /** The same in all threads though its operands are not: a count, or the block's first id. */
  private boolean isCommon(Value value) {
    if (value.aux() instanceof Inline inline) {
      return inWarpgroup
          && inline.lanes() == Inline.Lanes.WARPGROUP
          && inline.access() == Inline.Access.NONE;
    }
    return value.is(Op.BARRIER_COUNT)
        || (value.is(Op.SUB)
            && value.operand(0).aux() instanceof Special id
            && id.kind() == Special.Kind.GLOBAL_ID
            && value.operand(1).aux().equals(new Special(Special.Kind.THREAD_IDX, id.axis())));
  }

  /**
   * The test of {@code for (i = threadIdxX(); i < 4 * BLOCK; i += BLOCK)}: the threads differ only
   * in low bits, which are zero in the bound.
   */
  private boolean comparesWholeBlocks(Value value) {
    return value.is(Op.LT)
        && isCommonMultiple(value.operand(1))
        && differsOnlyInThreadBits(value.operand(0), new HashSet<>());
  }

  private boolean isCommonMultiple(Value value) {
    if (value.isConstant()) {
      return threadBits < Integer.SIZE && Long.numberOfTrailingZeros(value.bits()) >= threadBits;
    }
    return !differs(value)
        && ((value.isWithConstant(Op.MUL) && isCommonMultiple(value.operand(1)))
            || (value.isWithConstant(Op.SHL) && (value.operand(1).bits() & 31) >= threadBits));
  }

  private boolean differsOnlyInThreadBits(Value value, Set<Value> assumed) {
    if (value.is(Op.ADD)) {
      return IntStream.of(0, 1)
          .filter(i -> isCommonMultiple(value.operand(i)))
          .limit(1)
          .anyMatch(i -> differsOnlyInThreadBits(value.operand(1 - i), assumed));
    }
    if (!value.is(Op.BLOCK_PARAMETER)) {
      return value.is(Op.SPECIAL)
          && value.aux().equals(new Special(Special.Kind.THREAD_IDX, Special.Axis.X));
    }
    BasicBlock header = headers.get(value);
    return header != null
        && (!assumed.add(value)
            || flow.predecessors(header).stream()
                .allMatch(
                    from ->
                        !splitBy.containsKey(from)
                            && differsOnlyInThreadBits(
                                from.jumpArguments().get(header.parameters().indexOf(value)),
                                assumed)));
  }

  private static boolean isSource(Value value) {
    if (value.aux() instanceof Special special) {
      return switch (special.kind()) {
        case THREAD_IDX, GLOBAL_ID, GLOBAL_ID_LONG -> true;
        default -> false;
      };
    }
    return value.aux() instanceof Inline || value.is(Op.STACK) || value.is(Op.LIVE_LANES);
  }

  private void markSplit(BasicBlock block, Exit.Branch branch) {
    BasicBlock meeting = postDominators.meetingPoint(block);
    // It goes on through blocks that are marked, since an inner branch may have been found first.
    Set<BasicBlock> region =
        ControlFlow.closure(
            branch.successors(), next -> next == meeting ? List.of() : activeSuccessors(next));
    region.remove(meeting);
    region.forEach(next -> splitBy.putIfAbsent(next, branch));
  }

  /** Where the others go on, if some threads can exit in the block. */
  private List<BasicBlock> firstAfterExits(BasicBlock block) {
    boolean split = splitBy.containsKey(block);
    if (block.body().stream()
        .anyMatch(
            value ->
                value.is(Op.POLL)
                    || (value.is(Op.CHECK) && (split || differs(value.operand(0)))))) {
      return List.of(block);
    }
    boolean oneSideExits =
        block.exit() instanceof Exit.Branch branch
            && (split || differs(branch.condition()))
            && activeSuccessors(block).size() == 1;
    return oneSideExits ? activeSuccessors(block) : List.of();
  }
}
