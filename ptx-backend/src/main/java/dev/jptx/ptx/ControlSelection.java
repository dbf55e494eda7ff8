package dev.jptx.ptx;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Loops;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lays the blocks out, and turns their exits into branches and moves. */
final class ControlSelection {
  private final Assembly out;
  private final InstructionSelection instructions;
  private final Workarounds workarounds;
  private final TiedRegisters tied;
  private final ThreadExit threadExit;
  private final BitSet needed;
  private final List<BasicBlock> placed = new ArrayList<>();
  private final Map<BasicBlock, String> labels = new HashMap<>();

  /** For each empty block, where jumps to it go instead: to a block, or null to return. */
  private final Map<BasicBlock, @Nullable BasicBlock> shortcuts = new HashMap<>();

  ControlSelection(
      ControlFlow flow,
      Assembly out,
      InstructionSelection instructions,
      Workarounds workarounds,
      TiedRegisters tied,
      ThreadExit threadExit) {
    this.tied = tied;
    this.threadExit = threadExit;
    this.workarounds = workarounds;
    this.out = out;
    this.instructions = instructions;
    List<BasicBlock> blocks = new Loops(flow).contiguousOrder();
    needed = Patterns.needed(blocks);
    for (int i = blocks.size() - 1; i > 0; i--) {
      BasicBlock block = blocks.get(i);
      if (block.body().isEmpty() && !flow.isLoopHeader(block)) {
        if (block.exit() instanceof Exit.Return) {
          shortcuts.put(block, null);
        } else if (block.exit() instanceof Exit.Jump jump
            && jump.arguments().equals(jump.target().parameters())) {
          shortcuts.put(block, destination(jump.target()));
        }
      }
    }
    blocks.stream().filter(block -> !shortcuts.containsKey(block)).forEach(placed::add);
    placed.forEach(block -> labels.put(block, "$b" + labels.size()));
  }

  private @Nullable BasicBlock destination(BasicBlock target) {
    return shortcuts.getOrDefault(target, target);
  }

  void emitAll() {
    for (int i = 0; i < placed.size(); i++) {
      BasicBlock block = placed.get(i);
      if (i > 0) {
        out.label(String.valueOf(labels.get(block)));
      }
      for (Value value : block.body()) {
        if (needed.get(value.id())) {
          instructions.select(value);
        }
      }
      if (!block.endsInFault()) {
        leave(block.exit(), i + 1 < placed.size() ? placed.get(i + 1) : null);
      }
    }
  }

  private void leave(Exit exit, @Nullable BasicBlock next) {
    if (exit instanceof Exit.Jump jump) {
      move(jump.target().parameters(), jump.arguments());
      if (jump.target() != next && comparesTwoCounters(jump.target())) {
        jump.target().body().forEach(instructions::select);
        leave(jump.target().exit(), next);
      } else {
        goTo(destination(jump.target()), next);
      }
    } else if (exit instanceof Exit.Branch branch) {
      out.at(branch.site());
      boolean fallsThrough = next != null && destination(branch.ifTrue()) == next;
      transfer(
          guard(out, branch.condition(), !fallsThrough), destination(branch.target(!fallsThrough)));
      goTo(destination(branch.target(fallsThrough)), next);
    } else {
      threadExit.leave("", "ret");
    }
  }

  /**
   * Whether the block only tests {@code low < high}, of its own parameters. When ptxas moves such a
   * test to the end of its loop, it adds two moves to each trip. So the jump back repeats the test.
   */
  private static boolean comparesTwoCounters(BasicBlock block) {
    return block.exit() instanceof Exit.Branch branch
        && branch.condition().is(Op.LT)
        && block.body().equals(List.of(branch.condition()))
        && block.parameters().containsAll(branch.condition().operands());
  }

  private void goTo(@Nullable BasicBlock target, @Nullable BasicBlock next) {
    if (target == null || target != next) {
      transfer("", target);
    }
  }

  private void transfer(String guard, @Nullable BasicBlock target) {
    if (target == null) {
      threadExit.leave(guard, "ret");
    } else {
      out.emit(guard + "bra", String.valueOf(labels.get(target)));
    }
  }

  /** The prefix of an instruction that runs if the condition has this outcome. */
  static String guard(Assembly out, Value condition, boolean holds) {
    Patterns.Guard guard = Patterns.Guard.of(condition, holds);
    return (guard.holds() ? "@" : "@!") + out.inRegister(guard.predicate()) + " ";
  }

  private void move(List<Value> targets, List<Value> sources) {
    Moves moves = new Moves();
    for (int i = 0; i < targets.size(); i++) {
      Value target = targets.get(i);
      Value source = sources.get(i);
      boolean isResult = TiedRegisters.isTiedResult(source);
      Object place = isResult && !tied.isNode(target) ? source : tied.placeOf(source);
      moves.add(
          target.type(),
          tied.placeOf(target),
          place,
          () -> isResult ? place : workarounds.alternative(source));
    }
    moves.emit(out);
  }
}
