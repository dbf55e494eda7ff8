package dev.jptx.ir.loops;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Cell;
import dev.jptx.ir.Copier;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Aliasing;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Dominators;
import dev.jptx.ir.analysis.Loops;
import dev.jptx.ir.analysis.WhileLoop;
import dev.jptx.ir.launch.KernelEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Keeps a place that a loop writes on every trip in a register: loaded before the loop, and stored
 * after. Neither happens if the loop makes no trip.
 */
public final class ScalarPromotion {
  private static final int MOST_PER_LOOP = 16;

  private final KernelEntry entry;
  private final Aliasing aliasing;
  private final Builder out;
  private final Loops loops;
  private final Dominators dominators;
  private final WhileLoop loop;
  private BasicBlock preheader;

  private ScalarPromotion(KernelEntry entry, Loops loops, Dominators dominators, WhileLoop loop) {
    this.entry = entry;
    this.aliasing = entry.aliasing();
    this.out = new Builder(entry.kernel());
    this.loops = loops;
    this.dominators = dominators;
    this.loop = loop;
    this.preheader = loop.loop().preheader();
  }

  public static void run(KernelEntry entry) {
    // Also around one inner loop, which may be no more than the slow path of a sine.
    for (int height = 0; height <= 1 && ControlFlow.of(entry.kernel()).hasLoops(); height++) {
      run(entry, height);
    }
  }

  private static void run(KernelEntry entry, int height) {
    ControlFlow flow = ControlFlow.of(entry.kernel());
    Loops loops = new Loops(flow);
    Dominators dominators = flow.dominators();
    List<WhileLoop> all = WhileLoop.findAll(loops, dominators, height);
    // Last first: one loop's exit, which is split here, may be the next one's preheader.
    for (int i = all.size() - 1; i >= 0; i--) {
      new ScalarPromotion(entry, loops, dominators, all.get(i)).promoteAll();
    }
  }

  private void promoteAll() {
    if (!loop.header().body().stream().allMatch(value -> value.op().isPure())) {
      return;
    }
    List<Value> candidates = new ArrayList<>();
    for (Value value : loop.instructions()) {
      if (value.is(Op.CHECK) || candidates.size() == MOST_PER_LOOP) {
        break; // what follows may be safe only thanks to it
      }
      if (isAccess(value)
          && !loops.defines(loop.loop(), value.operand(0))
          && candidates.stream().noneMatch(other -> other.operand(0) == value.operand(0))) {
        candidates.add(value);
      }
    }
    candidates.forEach(this::promote);
  }

  private static boolean isAccess(Value value) {
    return value.is(Op.LOAD) || value.is(Op.STORE);
  }

  private void promote(Value first) {
    List<Value> accesses = new ArrayList<>();
    if (loop.instructions().stream().noneMatch(other -> aliasing.mayOverwrite(other, first))) {
      return;
    }
    for (BasicBlock block : loop.body()) {
      for (Value value : block.body()) {
        if (isAccess(value)
            && value.operand(0) == first.operand(0)
            && value.aux() == first.aux()
            && loops.around(block) == loop.loop()
            && dominators.dominates(block, loop.latch())) {
          accesses.add(value);
        } else if (aliasing.mayTouch(value, first)) {
          return;
        }
      }
    }
    // A way out by return would skip the first access or the final store.
    boolean hasOtherExits =
        loop.body().stream()
            .anyMatch(block -> !loops.contains(loop.loop(), block) && !block.endsInFault());
    if (accesses.isEmpty()
        || accesses.get(0) != first
        || hasOtherExits
        || hasFaultExitBefore(first)
        || ((Cell) first.aux()).bytes() < Integer.BYTES) {
      return;
    }
    keepInRegister(accesses);
  }

  private boolean hasFaultExitBefore(Value access) {
    return !loop.body().get(0).body().contains(access)
        && loop.body().stream().anyMatch(BasicBlock::endsInFault);
  }

  private void keepInRegister(List<Value> accesses) {
    Value first = accesses.get(0);
    Value address = first.operand(0);
    Type type = ((Cell) first.aux()).type();
    List<Value> arguments = new ArrayList<>(preheader.jumpArguments());
    out.enter(preheader);
    Value entered = firstTest(arguments);
    out.at(first.site());
    arguments.add(
        first.is(Op.LOAD)
            ? when(entered, () -> out.emit(Op.LOAD, first.aux(), address), type)
            : out.constant(type, 0));
    preheader = out.block();
    out.jump(loop.header(), arguments);

    Value carried = entry.kernel().addParameter(loop.header(), type);
    Value current = carried;
    for (Value access : accesses) {
      if (access.is(Op.LOAD)) {
        access.replaceWith(current);
      } else {
        current = access.operand(1);
      }
    }
    loop.body().forEach(block -> block.body().removeAll(accesses));
    loop.latch().jumpArguments().add(current);
    storeAfter(entered, first, carried);
    entry.remark(first.site(), "kept in a register through the loop");
  }

  private Value firstTest(List<Value> arguments) {
    Copier copier = new Copier(out);
    copier.bind(loop.header().parameters(), arguments);
    copier.copy(loop.header().body());
    Value condition = copier.get(loop.test().condition());
    return loop.staysIf() ? condition : out.not(condition);
  }

  private void storeAfter(Value entered, Value access, Value value) {
    BasicBlock exit = loop.exit();
    List<Value> rest = List.copyOf(exit.body());
    Exit leaving = exit.exit();
    exit.body().clear();
    out.enter(exit);
    when(
        entered,
        () -> {
          out.emit(Op.STORE, access.aux(), access.operand(0), value);
          return value;
        },
        value.type());
    out.block().body().addAll(rest);
    out.block().exitBy(leaving);
  }

  /** Runs an action under a condition, and goes on with its result or zero. */
  private Value when(Value condition, Supplier<Value> action, Type type) {
    BasicBlock join = entry.kernel().newBlock();
    out.goOnIf(condition, join, List.of(out.constant(type, 0)));
    out.jump(join, List.of(action.get()));
    out.enter(join);
    return entry.kernel().addParameter(join, type);
  }
}
