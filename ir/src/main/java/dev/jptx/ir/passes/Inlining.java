package dev.jptx.ir.passes;

import dev.jptx.ir.Aux;
import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Copier;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Inline;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.text.IrParser;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Puts back the code that {@link Outlining} took away, and drops the marks of rare code. */
public final class Inlining {
  private final Builder out;
  private final Map<Aux, List<BasicBlock>> parsed = new HashMap<>();
  private final Map<Value, List<Value>> results = new HashMap<>();

  private Inlining(IrKernel kernel) {
    out = new Builder(kernel);
  }

  public static void run(IrKernel kernel) {
    ControlFlow flow = ControlFlow.of(kernel);
    if (flow.hasInstruction(value -> value.is(Op.OUTLINED) || value.is(Op.RARE))) {
      flow.blocks().forEach(new Inlining(kernel)::rebuild);
      ControlFlowSimplification.run(kernel);
    }
  }

  private void rebuild(BasicBlock block) {
    List<Value> body = List.copyOf(block.body());
    Exit exit = block.exit();
    block.body().clear();
    out.enter(block);
    for (Value value : body) {
      List<Value> tuple = value.is(Op.RESULT) ? results.get(value.operand(0)) : null;
      if (value.is(Op.OUTLINED)) {
        results.put(value, inline(value));
      } else if (tuple != null) {
        value.replaceWith(tuple.get(((Inline.Result) value.aux()).index()));
      } else if (value.is(Op.RARE)) {
        value.replaceWith(value.operand(0));
      } else {
        out.block().body().add(value);
      }
    }
    out.block().exitBy(exit);
  }

  private List<Value> inline(Value outlined) {
    List<BasicBlock> blocks =
        parsed.computeIfAbsent(
            outlined.aux(),
            code -> ControlFlow.of(IrParser.parse(((Aux.Code) code).text())).blocks());
    BasicBlock end =
        blocks.stream()
            .filter(block -> block.exit() instanceof Exit.Return)
            .findFirst()
            .orElseThrow();
    BasicBlock join = out.kernel().newBlockLike(end);
    Copier copier =
        new Copier(
            out,
            value -> {
              out.at(outlined.site()); // The code has no lines of its own.
              return null;
            });
    copier.bind(blocks.get(1).parameters(), outlined.operands());
    copier.copyOnward(blocks.stream().skip(1).filter(block -> block != end).toList(), end, join);
    out.enter(join);
    return List.copyOf(join.parameters());
  }
}
