package dev.jptx.frontend.classfile;

import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.JSR;

import dev.jptx.frontend.classfile.BytecodeBlock.Instruction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** A method's basic blocks, nested in loops. A block that can throw leads to its handlers too. */
public final class MethodGraph {
  /** Bytecode that no Java compiler writes. */
  public static final class Unsupported extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unsupported(String what) {
      super(what);
    }
  }

  private final List<BytecodeBlock> blocks = new ArrayList<>();
  private final Map<LabelNode, BytecodeBlock> labels = new HashMap<>();

  private final BytecodeBlock exit = new BytecodeBlock();
  private final List<BytecodeRegion> regions;

  MethodGraph(MethodNode method) {
    split(method);
    method.tryCatchBlocks.forEach(this::cover);
    blocks.forEach(this::link);
    exit.canReturn = true;
    Liveness.compute(blocks);

    regions = LoopNest.of(entry());
  }

  private void split(MethodNode method) {
    Set<LabelNode> leaders = new HashSet<>();
    method.instructions.forEach(node -> leaders.addAll(Bytecodes.targets(node)));
    for (TryCatchBlockNode handler : method.tryCatchBlocks) {
      leaders.addAll(List.of(handler.start, handler.end, handler.handler));
    }
    BytecodeBlock block = new BytecodeBlock();
    int line = 0;
    for (AbstractInsnNode node : method.instructions) {
      if (node instanceof LineNumberNode number) {
        line = number.line;
      } else if (node instanceof LabelNode label && leaders.contains(label)) {
        block = finish(block);
        labels.put(label, block);
      } else if (node.getOpcode() >= 0) {
        block.instructions.add(new Instruction(node, line));
        block = Bytecodes.endsBlock(node) ? finish(block) : block;
      }
    }
    if (blocks.isEmpty() || !block.instructions.isEmpty()) {
      throw new Unsupported("code that runs past the end of its method");
    }
    blocks.get(blocks.size() - 1).next = null;
  }

  /** Returns the block to fill next. */
  private BytecodeBlock finish(BytecodeBlock block) {
    if (block.instructions.isEmpty()) {
      return block;
    }
    blocks.add(block);
    block.next = new BytecodeBlock();
    return block.next;
  }

  private void link(BytecodeBlock block) {
    AbstractInsnNode last = block.instructions.get(block.instructions.size() - 1).node();
    int opcode = last.getOpcode();
    if (opcode == JSR) {
      throw new Unsupported("a jsr instruction");
    }
    Bytecodes.targets(last).stream().distinct().map(this::blockAt).forEach(block.successors::add);
    if (Bytecodes.isReturn(opcode)) {
      block.successors.add(exit);
    } else if (opcode == ATHROW) {
      block.canThrow = true;
    } else if (opcode != GOTO && !Bytecodes.isSwitch(opcode)) {
      block.successors.add(block.next());
    }
    block.targets().forEach(target -> target.predecessors.add(block));
  }

  /**
   * Compilers let a handler cover its own first instructions. Those cannot throw, and get no edge,
   * which would look like a loop.
   */
  private void cover(TryCatchBlockNode row) {
    String type = row.type == null ? Descriptors.THROWABLE : Descriptors.of(row.type);
    ExceptionHandler handler = new ExceptionHandler(type, blockAt(row.handler));
    handler.code().isHandler = true;
    BytecodeBlock end = blockAt(row.end);
    for (BytecodeBlock block = blockAt(row.start);
        block != null && block != end;
        block = block.next) {
      if (block.instructions.stream().anyMatch(i -> Bytecodes.mayThrow(i.node().getOpcode()))) {
        block.handlers.add(handler);
      }
    }
  }

  public BytecodeBlock entry() {
    return blocks.get(0);
  }

  /** The empty block that every return leads to. */
  public BytecodeBlock exit() {
    return exit;
  }

  public boolean isJumpedTo(LabelNode label) {
    return labels.containsKey(label);
  }

  public BytecodeBlock blockAt(LabelNode label) {
    return Objects.requireNonNull(labels.get(label));
  }

  /** The blocks and outermost loops, each after all that lead to it; without {@link #exit}. */
  public List<BytecodeRegion> regions() {
    return regions;
  }
}
