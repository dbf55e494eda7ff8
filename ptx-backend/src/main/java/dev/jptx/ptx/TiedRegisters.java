package dev.jptx.ptx;

import static java.util.Objects.requireNonNull;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Inline;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Coalesces the registers that inline PTX both reads and writes. Elsewhere ptxas removes the moves,
 * but an asynchronous instruction keeps writing its registers after it has been issued, so a move
 * from one is wrong.
 *
 * <p>The <em>nodes</em> are tied results, and the block parameters that lead to tied operands. A
 * node shares its register with the nodes that flow into it, unless both are live at once. All
 * other uses of a tied result read a copy, so they never keep its register from being reused.
 */
final class TiedRegisters {
  private record TiedResult(Value tuple, int index) {}

  /** Nodes that share a register. */
  private static final class Web {
    final BitSet members = new BitSet();

    /** The nodes that are live where a member is defined. */
    final BitSet conflicts = new BitSet();

    @Nullable String register;
  }

  private record Flow(int from, int to) {}

  private final ControlFlow flow;
  private final VirtualRegisters registers;

  /** The number of each node, which is a {@link TiedResult} or a block parameter. */
  private final Map<Object, Integer> nodes = new LinkedHashMap<>();

  private final List<Web> webs = new ArrayList<>();
  private final List<Flow> flows = new ArrayList<>();
  private final Map<Value, Set<Value>> copies = new HashMap<>();

  TiedRegisters(ControlFlow flow, VirtualRegisters registers) {
    this.flow = flow;
    this.registers = registers;
    if (flow.hasInstruction(value -> tiedCount(value) > 0)) {
      findNodes();
      findConflicts();
      flows.forEach(this::coalesce);
      nodes.forEach(
          (node, number) -> {
            if (node instanceof Value parameter) {
              registers.bind(parameter, registerOf(number, parameter.type()));
            }
          });
    }
  }

  static int tiedCount(Value value) {
    return value.aux() instanceof Inline inline ? inline.tied() : 0;
  }

  static boolean isTiedResult(Value value) {
    return value.aux() instanceof Inline.Result result
        && result.index() < tiedCount(value.operand(0));
  }

  boolean isNode(Value value) {
    return !nodes.isEmpty() && nodes.containsKey(keyOf(value));
  }

  /** The name of a node's register; any other value stands for its own. */
  Object placeOf(Value value) {
    return isNode(value) ? registerOf(numberOf(keyOf(value)), value.type()) : value;
  }

  /** The register of a tied result, and of its operand. */
  String registerOf(Value tuple, int index) {
    return registerOf(numberOf(new TiedResult(tuple, index)), tuple.operand(index).type());
  }

  /** The tied results of an instruction that have other uses. */
  Set<Value> copiesAfter(Value tuple) {
    return copies.getOrDefault(tuple, Set.of());
  }

  private String registerOf(int node, Type type) {
    Web web = webs.get(node);
    if (web.register == null) {
      web.register = registers.fresh(type);
    }
    return web.register;
  }

  private static Object keyOf(Value value) {
    return isTiedResult(value)
        ? new TiedResult(value.operand(0), ((Inline.Result) value.aux()).index())
        : value;
  }

  private int numberOf(Object node) {
    return nodes.computeIfAbsent(
        node,
        unused -> {
          Web web = new Web();
          web.members.set(webs.size());
          webs.add(web);
          return webs.size() - 1;
        });
  }

  /** Ties come first among the flows, so that a move that must stay lies on an edge. */
  private void findNodes() {
    Map<Value, List<Value>> incoming = new HashMap<>();
    Deque<Value> pending = new ArrayDeque<>();
    for (BasicBlock block : flow.blocks()) {
      for (Value value : block.body()) {
        for (int i = 0; i < tiedCount(value); i++) {
          addFlow(value.operand(i), numberOf(new TiedResult(value, i)), pending);
        }
      }
      if (block.exit() instanceof Exit.Jump jump) {
        for (int i = 0; i < jump.arguments().size(); i++) {
          incoming
              .computeIfAbsent(jump.target().parameters().get(i), unused -> new ArrayList<>())
              .add(jump.argument(i));
        }
      }
    }
    while (!pending.isEmpty()) {
      Value parameter = pending.pop();
      requireNonNull(incoming.get(parameter))
          .forEach(source -> addFlow(source, numberOf(parameter), pending));
    }
  }

  private void addFlow(Value source, int target, Deque<Value> newParameters) {
    boolean isParameter = source.is(Op.BLOCK_PARAMETER);
    if (isParameter && !nodes.containsKey(source)) {
      newParameters.add(source);
    }
    if (isParameter || isTiedResult(source)) {
      flows.add(new Flow(numberOf(keyOf(source)), target));
    }
  }

  /** A backward liveness analysis. Its sets only grow, so each round may record conflicts. */
  private void findConflicts() {
    Map<BasicBlock, BitSet> liveIn = new HashMap<>();
    for (boolean changed = true; changed; ) {
      changed = false;
      for (int b = flow.blocks().size() - 1; b >= 0; b--) {
        BasicBlock block = flow.blocks().get(b);
        BitSet live = new BitSet();
        block.exit().successors().forEach(next -> live.or(liveIn.getOrDefault(next, live)));
        passBackward(block, live);
        changed |= !live.equals(liveIn.put(block, live));
      }
    }
  }

  private void passBackward(BasicBlock block, BitSet live) {
    List<Value> passed = block.exit().operands();
    for (int i = 0; i < passed.size(); i++) {
      boolean toNode =
          block.exit() instanceof Exit.Jump jump && isNode(jump.target().parameters().get(i));
      use(passed.get(i), toNode, live);
    }
    for (int i = block.body().size() - 1; i >= 0; i--) {
      Value value = block.body().get(i);
      int tied = tiedCount(value);
      // The other operands must outlast the moves into the tied registers.
      List<Value> sources = Patterns.sources(value);
      sources.subList(tied, sources.size()).forEach(source -> use(source, false, live));
      if (tied > 0) {
        BitSet results = new BitSet();
        for (int index = 0; index < tied; index++) {
          results.set(numberOf(new TiedResult(value, index)));
        }
        define(results, live);
        sources.subList(0, tied).forEach(source -> use(source, true, live));
      }
    }
    BitSet parameters = new BitSet();
    block.parameters().stream().filter(this::isNode).map(this::numberOf).forEach(parameters::set);
    define(parameters, live);
  }

  private void use(Value value, boolean flowsToNode, BitSet live) {
    if (!flowsToNode && isTiedResult(value)) {
      copies.computeIfAbsent(value.operand(0), unused -> new LinkedHashSet<>()).add(value);
    } else if (isNode(value)) {
      live.set(numberOf(keyOf(value)));
    }
  }

  private void define(BitSet defined, BitSet live) {
    live.or(defined);
    defined.stream().forEach(node -> webs.get(node).conflicts.or(live));
    live.andNot(defined);
  }

  private void coalesce(Flow copy) {
    Web kept = webs.get(copy.from);
    Web other = webs.get(copy.to);
    if (!kept.conflicts.intersects(other.members) && !other.conflicts.intersects(kept.members)) {
      kept.members.or(other.members);
      kept.conflicts.or(other.conflicts);
      other.members.stream().forEach(node -> webs.set(node, kept));
    }
  }
}
