package dev.jptx.ir.loops;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Copier;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Dominators;
import dev.jptx.ir.analysis.Loops;
import dev.jptx.ir.analysis.Loops.Loop;
import dev.jptx.ir.launch.KernelEntry;
import dev.jptx.ir.passes.IfConversion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Moves the loads and checks that every trip repeats in front of their loop. The tests and checks
 * that the first trip makes on its way to them are copied there too. So nothing is loaded that the
 * loop would not load, and the check that fails is the one that would have.
 */
public final class LoadHoisting {
  /** Each holds a register throughout the loop. */
  private static final int MOST_LOADS = 32;

  /**
   * An instruction of the first trip, or else a test that must have this outcome for it to go on.
   */
  private record Step(Value value, @Nullable Boolean outcome) {}

  /** Where the first trip would end, with the copies of the guarded loads that it has made. */
  private record Skip(BasicBlock block, List<Value> loaded) {}

  private final KernelEntry entry;
  private final Loops loops;
  private final Loop loop;
  private final List<BasicBlock> blocks;
  private final List<Value> effects = new ArrayList<>();
  private final List<Step> steps = new ArrayList<>();

  /** The loop's values that its steps can compute for the first trip. */
  private final Set<Value> known = new HashSet<>();

  /** Those of them that are the same in every trip. */
  private final Set<Value> invariant = new HashSet<>();

  private final Set<Value> hoisted = new LinkedHashSet<>();
  private int stepsNeeded;
  private int loads;
  private boolean isAfterEffect;
  private boolean isAfterTest;

  private LoadHoisting(KernelEntry entry, Loops loops, Loop loop, List<BasicBlock> blocks) {
    this.entry = entry;
    this.loops = loops;
    this.loop = loop;
    this.blocks = blocks;
  }

  public static void run(KernelEntry entry) {
    ControlFlow flow = ControlFlow.of(entry.kernel());
    if (!flow.hasLoops()) {
      return;
    }
    Loops loops = new Loops(flow);
    Map<Loop, List<BasicBlock>> members = new HashMap<>();
    for (BasicBlock block : flow.blocks()) {
      for (Loop loop = loops.around(block); loop != null; loop = loops.around(loop.preheader())) {
        members.computeIfAbsent(loop, unused -> new ArrayList<>()).add(block);
      }
    }
    List<LoadHoisting> found = new ArrayList<>();
    for (Loop loop : loops.all()) {
      LoadHoisting pass =
          new LoadHoisting(entry, loops, loop, members.getOrDefault(loop, List.of()));
      pass.followFirstTrip();
      if (!pass.hoisted.isEmpty()) {
        found.add(pass);
      }
    }
    if (!found.isEmpty()) {
      found.forEach(LoadHoisting::hoist);
      InvariantHoisting.run(entry.kernel());
      IfConversion.run(entry.kernel()); // tests that only a load kept apart
    }
  }

  private void followFirstTrip() {
    for (BasicBlock block : blocks) {
      for (Value value : block.body()) {
        if (!value.op().isRemovableWhenUnused() && !value.is(Op.CHECK)) {
          effects.add(value);
        }
      }
    }
    known.addAll(loop.header().parameters());
    Set<BasicBlock> onEveryTrip = dominatorsOfLatches();
    for (BasicBlock block : blocks) {
      boolean always = onEveryTrip.contains(block);
      if (loops.around(block) != loop) {
        return;
      }
      for (Value value : block.body()) {
        if (!follow(value, always)) {
          return;
        }
      }
      if (!followExit(block, always)) {
        return;
      }
    }
  }

  private Set<BasicBlock> dominatorsOfLatches() {
    Dominators dominators = loops.flow().dominators();
    List<BasicBlock> predecessors = loops.flow().predecessors(loop.header());
    List<BasicBlock> latches = predecessors.subList(1, predecessors.size());
    Set<BasicBlock> common = new HashSet<>();
    for (BasicBlock block = latches.get(0);
        block != loop.preheader();
        block = dominators.parent(block)) {
      BasicBlock candidate = block;
      if (latches.stream().allMatch(latch -> dominators.dominates(candidate, latch))) {
        common.add(block);
      }
    }
    return common;
  }

  /** False if nothing after it can move: what follows a check may be safe only thanks to it. */
  private boolean follow(Value value, boolean always) {
    boolean isCheck = value.is(Op.CHECK);
    if (!isCheck && !value.op().isRemovableWhenUnused()) {
      isAfterEffect = true;
      return true;
    }
    if (!always || !hasOperandsIn(known, value) || (isCheck && isAfterEffect)) {
      return !isCheck;
    }
    boolean isInvariant = hasOperandsIn(invariant, value);
    boolean moves = isInvariant && (isCheck || (value.is(Op.LOAD) && mayHoist(value)));
    if (moves || isCheck || value.op().isPure()) {
      steps.add(new Step(value, null));
      known.add(value);
      if (isInvariant) {
        invariant.add(value);
      }
    }
    if (moves) {
      hoisted.add(value);
      stepsNeeded = steps.size();
      loads += isCheck ? 0 : 1;
    }
    return true;
  }

  private boolean mayHoist(Value load) {
    // A row's address that comes through a join could be any array's, which ties loads to stores.
    boolean hidesArray = load.type().isAddress() && isAfterTest && !effects.isEmpty();
    return loads < MOST_LOADS
        && !hidesArray
        && effects.stream().noneMatch(effect -> entry.aliasing().mayOverwrite(effect, load));
  }

  /** False if the first trip may leave the loop here, in a way that cannot be told beforehand. */
  private boolean followExit(BasicBlock block, boolean always) {
    if (!(block.exit() instanceof Exit.Branch branch)) {
      return true;
    }
    boolean staysIf = loops.contains(loop, branch.ifTrue());
    if (staysIf && loops.contains(loop, branch.ifFalse())) {
      return true;
    }
    steps.add(new Step(branch.condition(), staysIf));
    isAfterTest = true;
    return always && isIn(known, branch.condition());
  }

  private boolean hasOperandsIn(Set<Value> set, Value value) {
    for (Value operand : value.operands()) {
      if (!isIn(set, operand)) {
        return false;
      }
    }
    return true;
  }

  private boolean isIn(Set<Value> set, Value value) {
    return set.contains(value) || !loops.defines(loop, value);
  }

  private void hoist() {
    Builder out = new Builder(entry.kernel());
    List<Value> arguments = loop.preheader().jumpArguments();
    Copier copier = new Copier(out);
    copier.bind(loop.header().parameters(), arguments);
    out.enter(loop.preheader());
    List<Skip> skipping = new ArrayList<>();
    List<Value> guarded = new ArrayList<>();
    for (Step step : steps.subList(0, stepsNeeded)) {
      Value value = step.value.current();
      if (step.outcome != null) {
        skipping.add(new Skip(out.goOnIf(copier.get(value), step.outcome), copier.get(guarded)));
        continue;
      }
      copier.copy(List.of(value));
      if (value.is(Op.LOAD)) {
        entry.remark(value.site(), "kept in a register through the loop");
        if (skipping.isEmpty()) {
          value.replaceWith(copier.get(value));
        } else {
          guarded.add(value);
        }
      }
    }
    if (!skipping.isEmpty()) {
      join(out, skipping, guarded, copier.get(guarded));
    }
    out.jump(loop.header(), arguments);
    blocks.forEach(block -> block.body().removeAll(hoisted));
  }

  /** A load that was skipped gives zero, and the loop ends before it would use that. */
  private static void join(
      Builder out, List<Skip> skipping, List<Value> loads, List<Value> copies) {
    BasicBlock join = out.kernel().newBlock();
    for (Skip skip : skipping) {
      List<Value> passed = new ArrayList<>(skip.loaded);
      for (Value skipped : loads.subList(passed.size(), loads.size())) {
        passed.add(out.constant(skipped.type(), 0));
      }
      skip.block.exitBy(new Exit.Jump(join, passed));
    }
    out.jump(join, copies);
    out.enter(join);
    loads.forEach(load -> load.replaceWith(out.kernel().addParameter(join, load.type())));
  }
}
