package dev.jptx.ir.passes;

import static java.util.Objects.requireNonNull;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Inline;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.RecipeText;
import dev.jptx.ir.Site;
import dev.jptx.ir.Special;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Divergence;
import dev.jptx.ir.analysis.EarlyReturns;
import dev.jptx.ir.analysis.Usage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A failing thread exits, and others may depend on it. This keeps them from waiting for ever, and
 * from running an instruction that is undefined without it, or without one that has returned.
 */
public final class FaultContainment {
  /** A thread and those around it, from the fewest to the most. */
  private enum Scope {
    THREAD(""),
    WARP("all 32 lanes of the warp"),
    WARPGROUP("all 128 threads of the warpgroup"),
    BLOCK("all threads of the block");

    final String members;

    Scope(String members) {
      this.members = members;
    }

    boolean isWithin(Scope other) {
      return compareTo(other) <= 0;
    }
  }

  private static final int WARPGROUP_THREADS = 128;

  private final Usage usage;
  private final Builder out;
  private final ControlFlow flow;
  private final boolean hasWarpgroups;

  /** The threads that are known to be there at the instruction in hand. */
  private Scope present = Scope.THREAD;

  private FaultContainment(IrKernel kernel, Usage usage) {
    this.usage = usage;
    out = new Builder(kernel);
    flow = ControlFlow.of(kernel);
    hasWarpgroups = usage.has(Inline.Lanes.WARPGROUP);
  }

  public static void run(IrKernel kernel) {
    if (ControlFlow.of(kernel).hasInstruction(value -> value.op().isConvergent())) {
      new FaultContainment(kernel, Usage.of(kernel)).contain();
    }
  }

  private void contain() {
    Set<BasicBlock> afterReturns = blocksThatMayMissThreads();
    if (usage.faults() || !afterReturns.isEmpty()) {
      WaitingLoops.find(flow, usage).forEach(this::poll);
      if (usage.has(Inline.Lanes.CLUSTER)) {
        flow.blocks().forEach(this::pollAfterClusterBarriers);
      }
      keepThreadsTogether(afterReturns);
    }
  }

  /** The blocks in which an instruction that needs other threads may miss some that returned. */
  private Set<BasicBlock> blocksThatMayMissThreads() {
    Set<BasicBlock> blocks = new HashSet<>();
    IrKernel kernel = out.kernel();
    Predicate<Value> needsBlock = value -> needs(value) == Scope.BLOCK;
    Predicate<Value> needsOthers = value -> needs(value) != Scope.THREAD;
    if (usage.has(needsOthers)) {
      Divergence divergence =
          hasWarpgroups ? Divergence.inWarpgroup(kernel) : new Divergence(kernel);
      blocks.addAll(blocksAfter(new EarlyReturns(kernel, divergence), needsOthers));
    }
    if (hasWarpgroups && usage.has(needsBlock)) {
      blocks.addAll(blocksAfter(new EarlyReturns(kernel), needsBlock));
    }
    return blocks;
  }

  private List<BasicBlock> blocksAfter(EarlyReturns returns, Predicate<Value> instruction) {
    return flow.blocks().stream()
        .filter(block -> returns.mayPrecede(block) && block.body().stream().anyMatch(instruction))
        .toList();
  }

  /**
   * The threads without which an instruction is undefined, or would wait for ever. Where there are
   * warpgroups, a warp that leaves waits until its warpgroup counts itself, so that must come
   * before any wider barrier.
   */
  private Scope needs(Value value) {
    Scope atBarriers = hasWarpgroups ? Scope.WARPGROUP : Scope.THREAD;
    if (!(value.aux() instanceof Inline inline)) {
      return value.is(Op.BARRIER) || value.is(Op.BARRIER_COUNT) ? atBarriers : Scope.THREAD;
    }
    return switch (inline.lanes()) {
      case ONE, MASKED, ALL -> Scope.THREAD;
      case TOGETHER -> Scope.WARP;
      case WARPGROUP -> Scope.WARPGROUP;
      case BLOCK -> Scope.BLOCK;
      case CLUSTER -> atBarriers;
    };
  }

  private void poll(BasicBlock header) {
    Value trips = out.kernel().addParameter(header, Type.I32);
    List<Value> body = List.copyOf(header.body());
    header.body().clear();
    out.enter(header);
    out.at(Site.UNKNOWN);
    Value next = out.emit(Op.ADD, trips, 1);
    out.emit(Op.POLL, next);
    header.body().addAll(body);
    for (BasicBlock predecessor : flow.predecessors(header)) {
      List<Value> arguments = new ArrayList<>(predecessor.jumpArguments());
      arguments.add(flow.isBackEdge(predecessor, header) ? next : out.i32(0));
      predecessor.exitBy(new Exit.Jump(header, arguments));
    }
  }

  /** A block whose threads have all failed may be gone after it, with its shared memory. */
  private void pollAfterClusterBarriers(BasicBlock block) {
    List<Value> body = List.copyOf(block.body());
    block.body().clear();
    out.enter(block);
    for (Value value : body) {
      block.body().add(value);
      if (value.aux() instanceof Inline inline && inline.lanes() == Inline.Lanes.CLUSTER) {
        out.at(value.site());
        out.emit(Op.POLL, out.i32(0));
      }
    }
  }

  /** At the start of each block, the threads of which none can have failed since their count. */
  private Map<BasicBlock, Scope> findPresent() {
    Set<BasicBlock> failing = failingBlocks();
    Map<BasicBlock, Scope> atStart = new HashMap<>();
    flow.blocks().forEach(block -> atStart.put(block, Scope.WARPGROUP));
    Deque<BasicBlock> pending = new ArrayDeque<>(flow.blocks());
    while (!pending.isEmpty()) {
      BasicBlock block = pending.pop();
      present = requireNonNull(atStart.get(block));
      block.body().forEach(this::needsCount);
      List<BasicBlock> successors = block.exit().successors();
      Scope atEnd = successors.stream().anyMatch(failing::contains) ? Scope.THREAD : present;
      for (BasicBlock next : successors) {
        if (!requireNonNull(atStart.get(next)).isWithin(atEnd)) {
          atStart.put(next, atEnd);
          pending.add(next);
        }
      }
    }
    return atStart;
  }

  /** Those that lead only to faults, so that their checks lie on no path of the other threads. */
  private Set<BasicBlock> failingBlocks() {
    Set<BasicBlock> surviving = new HashSet<>();
    Deque<BasicBlock> pending = new ArrayDeque<>();
    flow.blocks().stream()
        .filter(block -> block.exit().successors().isEmpty() && !block.endsInFault())
        .forEach(pending::add);
    while (!pending.isEmpty()) {
      BasicBlock block = pending.pop();
      if (surviving.add(block)) {
        pending.addAll(flow.predecessors(block));
      }
    }
    return flow.blocks().stream()
        .filter(block -> !surviving.contains(block))
        .collect(Collectors.toSet());
  }

  private void keepThreadsTogether(Set<BasicBlock> afterReturns) {
    Map<BasicBlock, Scope> atStart = findPresent();
    for (BasicBlock block : flow.blocks()) {
      present = afterReturns.contains(block) ? Scope.THREAD : requireNonNull(atStart.get(block));
      Rewriter.rewrite(
          out,
          block,
          (builder, value) -> {
            if (needsCount(value)) {
              count(needs(value));
            }
            return null;
          },
          kept -> {});
    }
  }

  /** Steps over an instruction, and tells whether threads must be counted before it. */
  private boolean needsCount(Value value) {
    Scope needed = needs(value);
    boolean unsure = !needed.isWithin(present);
    if (value.is(Op.CHECK) || value.is(Op.POLL)) {
      present = Scope.THREAD;
    } else if (unsure) {
      // Other warpgroups may go other ways, and fail there.
      present = needed == Scope.BLOCK ? Scope.WARPGROUP : needed;
    }
    return unsure;
  }

  /** Fails all threads of the scope alike, unless all are there. */
  private void count(Scope scope) {
    if (scope == Scope.BLOCK && hasWarpgroups) {
      count(Scope.WARPGROUP);
    }
    Value complete =
        switch (scope) {
          case THREAD -> out.truth(true);
          case WARP -> out.emit(Op.EQ, out.emit(Op.LIVE_LANES), -1);
          case WARPGROUP -> out.emit(Op.EQ, out.emit(Op.WARPGROUP_COUNT), WARPGROUP_THREADS);
          case BLOCK -> out.emit(Op.EQ, out.emit(Op.BARRIER_COUNT, out.truth(true)), blockSize());
        };
    RecipeText missing =
        new RecipeText(
            "(new \"Ljava/lang/IllegalStateException;\" \"(Ljava/lang/String;)V\" \"this needs "
                + scope.members
                + ", but some have returned\")");
    out.emit(Op.CHECK, missing, complete);
  }

  private Value blockSize() {
    Value size = out.i32(1);
    for (Special.Axis axis : Special.Axis.values()) {
      size = out.emit(Op.MUL, size, out.special(Special.Kind.BLOCK_DIM, axis));
    }
    return size;
  }
}
