package dev.jptx.frontend.recursion;

import dev.jptx.frontend.machine.Spills;
import dev.jptx.frontend.recursion.Subroutine.Body;
import dev.jptx.frontend.recursion.Subroutine.Call;
import dev.jptx.ir.Aux;
import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Stores the values that are live across each of a subroutine's calls in a frame, and loads them
 * after it. Each load is a new definition, so this also restores SSA form.
 *
 * <p>A frame holds those values, the widest first, and ends with the number of the block to return
 * to.
 */
final class SavedValues {
  private final Builder out;
  private final Value stack;
  private final Body body;
  private final ControlFlow flow;
  private final LiveValues live;

  /** The headers of the loops that hold a call. */
  private final Set<BasicBlock> headers = new LinkedHashSet<>();

  /** The values that have more than one definition. */
  private final Set<Value> redefined = new HashSet<>();

  /** What stands for those values throughout each block. */
  private final Map<BasicBlock, Map<Value, Value>> definitions = new HashMap<>();

  SavedValues(Builder out, Value stack, Body body) {
    this.out = out;
    this.stack = stack;
    this.body = body;
    this.flow = new ControlFlow(out.kernel(), body.entry());
    this.live = new LiveValues(body, flow);
  }

  /** The bytes of a frame with values of so many. */
  static int frameSize(int bytes) {
    return (bytes + Integer.BYTES + 7) & -8;
  }

  /** Where a subroutine whose part of the stack starts at that offset finds its way back. */
  static Value returnSlot(Builder out, Value stack, Value floor) {
    return address(out, stack, floor, -Integer.BYTES);
  }

  private static Value address(Builder out, Value stack, Value frame, int offset) {
    Value start = out.emit(Op.ELEMENT, new Aux.Bytes(1), stack, frame);
    return out.emit(Op.OFFSET, start, out.constant(Type.I64, offset));
  }

  /**
   * Returns the back edges of the loops that hold a call, as the blocks that they leave. The
   * headers of those loops use nothing of the subroutine's but their parameters.
   */
  List<BasicBlock> insert() {
    List<BasicBlock> latches = latchesAroundCalls();
    headers.forEach(header -> redefined.addAll(live.into(header)));
    Map<BasicBlock, Call> byContinuation = new HashMap<>();
    for (Call call : body.calls()) {
      redefined.addAll(live.into(call.continuation()));
      byContinuation.put(call.continuation(), call);
    }
    for (BasicBlock block : flow.blocks()) {
      Call call = byContinuation.get(block);
      List<Value> code = List.copyOf(block.body());
      block.body().clear();
      definitions.put(block, call != null ? saveAndRestore(call) : inherit(block));
      code.forEach(instruction -> instruction.replaceOperands(value -> in(block, value)));
      block.body().addAll(code);
    }
    flow.blocks().forEach(this::renameExit);
    body.calls().forEach(call -> call.arguments().replaceAll(value -> in(call.block(), value)));
    return latches;
  }

  private List<BasicBlock> latchesAroundCalls() {
    Set<BasicBlock> calling = new HashSet<>();
    body.calls().forEach(call -> calling.add(call.block()));
    List<BasicBlock> latches = new ArrayList<>();
    for (BasicBlock header : flow.blocks()) {
      List<BasicBlock> predecessors = flow.predecessors(header);
      if (flow.isLoopHeader(header)) {
        List<BasicBlock> own = predecessors.subList(1, predecessors.size());
        if (membersOf(header, own).stream().anyMatch(calling::contains)) {
          headers.add(header);
          latches.addAll(own);
        }
      }
    }
    return latches;
  }

  private Set<BasicBlock> membersOf(BasicBlock header, List<BasicBlock> latches) {
    Set<BasicBlock> members = new HashSet<>(List.of(header));
    Deque<BasicBlock> pending = new ArrayDeque<>(latches);
    while (!pending.isEmpty()) {
      BasicBlock block = pending.pop();
      if (members.add(block)) {
        pending.addAll(flow.predecessors(block));
      }
    }
    return members;
  }

  private Value in(BasicBlock block, Value value) {
    return definitions.getOrDefault(block, Map.of()).getOrDefault(value.current(), value.current());
  }

  /** The values that a join gets as new parameters. Those that prove trivial go again later. */
  private List<Value> joinedAt(BasicBlock block) {
    return flow.predecessors(block).size() < 2
        ? List.of()
        : live.into(block).stream().filter(redefined::contains).toList();
  }

  private Map<Value, Value> inherit(BasicBlock block) {
    List<BasicBlock> predecessors = flow.predecessors(block);
    if (predecessors.size() == 1) {
      return definitions.getOrDefault(predecessors.get(0), Map.of());
    }
    Map<Value, Value> parameters = new HashMap<>();
    for (Value value : joinedAt(block)) {
      parameters.put(value, out.kernel().addParameter(block, value.type()));
    }
    return parameters;
  }

  private void renameExit(BasicBlock block) {
    if (block.exit() instanceof Exit.Jump jump) {
      List<Value> arguments = new ArrayList<>(jump.arguments());
      arguments.addAll(joinedAt(jump.target()));
      arguments.replaceAll(value -> in(block, value));
      block.exitBy(new Exit.Jump(jump.target(), arguments));
    } else if (block.exit() instanceof Exit.Branch branch) {
      Value condition = in(block, branch.condition());
      block.exitBy(new Exit.Branch(condition, branch.ifTrue(), branch.ifFalse(), branch.site()));
    }
  }

  private Map<Value, Value> saveAndRestore(Call call) {
    Value frame = call.frame().current();
    List<Value> saved = new ArrayList<>(live.into(call.continuation()));
    boolean needsFrame = saved.remove(frame); // It follows from the offset that comes back.
    saved.sort(Comparator.comparingInt(value -> -Spills.bytes(value.type())));
    int size = frameSize(saved.stream().mapToInt(value -> Spills.bytes(value.type())).sum());
    call.frameSize().replaceWith(out.i32(size));

    out.enter(call.continuation());
    Value frameAfter = out.emit(Op.SUB, call.continuation().parameters().get(0), size);
    Map<Value, Value> restored = new HashMap<>(needsFrame ? Map.of(frame, frameAfter) : Map.of());
    int offset = 0;
    for (Value value : saved) {
      out.enter(call.block());
      Spills.store(
          out, address(out, stack, in(call.block(), frame), offset), in(call.block(), value));
      out.enter(call.continuation());
      restored.put(value, Spills.load(out, address(out, stack, frameAfter, offset), value.type()));
      offset += Spills.bytes(value.type());
    }
    return restored;
  }
}
