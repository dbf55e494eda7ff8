package dev.jptx.ir.analysis;

import dev.jptx.ir.Block;
import dev.jptx.ir.Value;
import dev.jptx.ir.ValueMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The nest of natural loops. */
public final class Loops {
  public static final class Loop {
    private final Block header;
    private final Block preheader;
    private @Nullable Loop outer;

    private Loop(Block header, Block preheader) {
      this.header = header;
      this.preheader = preheader;
    }

    public Block header() {
      return header;
    }

    /** The one block outside the loop that jumps to its header. */
    public Block preheader() {
      return preheader;
    }

    private Loop outermost() {
      Loop loop = this;
      while (loop.outer != null) {
        loop = loop.outer;
      }
      return loop;
    }
  }

  private final ControlFlow flow;
  private final ValueMap<Block> homes = new ValueMap<>();
  private final @Nullable Loop[] innermost;

  public Loops(ControlFlow flow) {
    this.flow = flow;
    List<Block> blocks = flow.blocks();
    innermost = new Loop[blocks.size()];
    for (int i = blocks.size() - 1; i >= 0; i--) {
      if (flow.isLoopHeader(blocks.get(i))) {
        collect(blocks.get(i));
      }
      Block block = blocks.get(i);
      placeAll(block.parameters(), block);
      placeAll(block.body(), block);
    }
  }

  private void placeAll(List<Value> values, Block block) {
    for (Value value : values) {
      place(value, block);
    }
  }

  /** Walks back from the latches. Inner loops are known by now, and are crossed in one step. */
  private void collect(Block header) {
    List<Block> predecessors = flow.predecessors(header);
    Loop loop = new Loop(header, predecessors.get(0));
    innermost[flow.position(header)] = loop;
    Deque<Block> pending = new ArrayDeque<>(predecessors.subList(1, predecessors.size()));
    while (!pending.isEmpty()) {
      Block block = pending.pop();
      Loop known = around(block);
      if (known == null) {
        innermost[flow.position(block)] = loop;
        pending.addAll(flow.predecessors(block));
      } else if (known.outermost() != loop) {
        Loop inner = known.outermost();
        inner.outer = loop;
        pending.push(inner.preheader);
      }
    }
  }

  /** The innermost loop that holds the block. */
  public @Nullable Loop around(Block block) {
    return innermost[flow.position(block)];
  }

  /** Reverse postorder in which nothing comes between the blocks of a loop. */
  public List<Block> contiguousOrder() {
    Map<@Nullable Loop, List<Block>> members = new HashMap<>();
    for (Block block : flow.blocks()) {
      Loop loop = around(block);
      // A header stands for its whole loop in the one around it.
      members
          .computeIfAbsent(
              loop != null && loop.header == block ? loop.outer : loop, key -> new ArrayList<>())
          .add(block);
    }
    List<Block> order = new ArrayList<>();
    appendMembers(null, members, order);
    return order;
  }

  private void appendMembers(
      @Nullable Loop loop, Map<@Nullable Loop, List<Block>> members, List<Block> order) {
    for (Block block : members.getOrDefault(loop, List.of())) {
      order.add(block);
      if (around(block) != loop) {
        appendMembers(around(block), members, order);
      }
    }
  }

  public ControlFlow flow() {
    return flow;
  }

  /** Null for a constant. */
  public @Nullable Block homeOf(Value value) {
    return homes.get(value);
  }

  /** Notes a value that was added or moved since. */
  public void place(Value value, Block block) {
    homes.put(value, block);
  }

  /** Whether the value is defined inside the loop. */
  public boolean defines(Loop loop, Value value) {
    Block home = homes.get(value);
    return home != null && contains(loop, home);
  }

  public boolean contains(Loop loop, Block block) {
    Loop candidate = around(block);
    while (candidate != null && candidate != loop) {
      candidate = candidate.outer;
    }
    return candidate != null;
  }
}
