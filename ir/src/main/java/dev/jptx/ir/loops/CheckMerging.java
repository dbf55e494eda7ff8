package dev.jptx.ir.loops;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Copier;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Aliasing;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Usage;
import dev.jptx.ir.launch.KernelEntry;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Tests neighbouring checks at once, as {@link Unrolling} does for several trips. A thread that
 * fails the test runs the code as it was, and so fails at the check that Java would.
 */
public final class CheckMerging {
  /** The loads behind one test all take registers. */
  private static final int MOST_CHECKS = 32;

  private CheckMerging() {}

  public static void run(KernelEntry entry) {
    if (entry.isGeneral()) {
      return;
    }
    List<BasicBlock> blocks =
        ControlFlow.of(entry.kernel()).blocks().stream()
            .filter(block -> block.body().stream().filter(value -> value.is(Op.CHECK)).count() > 1)
            .toList();
    // To those who wait for it, a thread that has failed the test would seem to return.
    if (blocks.isEmpty() || Usage.of(entry.kernel()).hasCollectives()) {
      return;
    }
    Builder out = new Builder(entry.kernel());
    for (BasicBlock block : blocks) {
      List<List<Value>> pieces = split(block.body(), entry.aliasing());
      Exit exit = block.exit();
      block.body().clear();
      out.enter(block);
      pieces.forEach(piece -> emit(out, piece, entry.aliasing()));
      out.block().exitBy(exit);
    }
  }

  /**
   * A piece that has checks ends with one. They can be tested before its stores, and again later:
   * no check depends on a load that could give another value the second time.
   */
  private static List<List<Value>> split(List<Value> body, Aliasing aliasing) {
    List<List<Value>> pieces = new ArrayList<>();
    Set<Value> changing = new HashSet<>();
    int start = 0;
    int end = 0;
    int checks = 0;
    for (int i = 0; i < body.size(); i++) {
      Value value = body.get(i);
      boolean isCheck = value.is(Op.CHECK) && !value.operand(0).isConstant();
      boolean follows = value.operands().stream().anyMatch(changing::contains);
      if (isCheck ? follows || checks == MOST_CHECKS : !mayPrecedeCheck(value)) {
        int next = isCheck ? i : i + 1;
        pieces.add(List.copyOf(body.subList(start, end)));
        pieces.add(List.copyOf(body.subList(end, next)));
        start = next;
        end = next;
        checks = 0;
        changing.clear();
      } else if (follows || (value.is(Op.LOAD) && !aliasing.isReadOnly(value.operand(0)))) {
        changing.add(value);
      }
      if (isCheck) {
        end = i + 1;
        checks++;
      }
    }
    pieces.add(List.copyOf(body.subList(start, end)));
    pieces.add(List.copyOf(body.subList(end, body.size())));
    return pieces;
  }

  private static boolean mayPrecedeCheck(Value value) {
    return value.op().isPure() || value.is(Op.LOAD) || value.is(Op.STORE);
  }

  private static void emit(Builder out, List<Value> piece, Aliasing aliasing) {
    if (!TripInterleaving.savesTests(out, piece, aliasing)) {
      out.block().body().addAll(piece);
      return;
    }
    Builder cold = new Builder(out.kernel());
    cold.enter(out.kernel().newBlock());
    new Copier(cold).copy(piece);
    TripInterleaving.emit(out, List.of(piece), aliasing, Set.of(), cold.block());
  }
}
