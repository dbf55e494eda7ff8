package dev.jptx.ir.prover;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Cell;
import dev.jptx.ir.Exit;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.Range;
import dev.jptx.ir.Special;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.launch.Formula;
import dev.jptx.ir.launch.Requirement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;

/** One thread of a random launch, whose arguments and data are small or lie around one edge. */
final class Run {
  private static final int MOST_BLOCKS = 40;
  private static final long[] EDGES = {
    0, 0, 0, 0, 32, 1 << 16, 1 << 29, 1 << 30, 1L << 31, 1L << 31, 1L << 31, 1L << 62, 1L << 63
  };

  private final IrKernel kernel;
  private final Random random;
  private final long edge;
  private final Map<String, Long> inputs = new TreeMap<>();
  private final Map<Value, Value> values = new HashMap<>();

  Run(IrKernel kernel, Random random) {
    this.kernel = kernel;
    this.random = random;
    this.edge = EDGES[random.nextInt(EDGES.length)];
    boolean huge = edge == 1L << 31 && random.nextInt(4) == 0;
    long block = random.nextInt(1, 5);
    long grid = huge ? Integer.MAX_VALUE / block : random.nextInt(1, 6);
    inputs.put("block", block);
    inputs.put("grid", grid);
    inputs.put("id", block * grid - 1 - random.nextLong(Math.min(20, block * grid)));
  }

  /** Shows the observer each block, once its instructions have run. */
  void watch(Consumer<BasicBlock> observer) {
    BasicBlock block = kernel.entry();
    for (int i = 0; i < MOST_BLOCKS; i++) {
      for (Value value : block.body()) {
        if (!value.is(Op.CHECK)) {
          values.put(value, evaluate(value));
        } else if (!holds(value.operand(0))) {
          return;
        }
      }
      observer.accept(block);
      if (block.exit() instanceof Exit.Jump jump) {
        List<Value> passed = jump.arguments().stream().map(this::get).toList();
        block = jump.target();
        for (int j = 0; j < passed.size(); j++) {
          values.put(block.parameters().get(j), passed.get(j));
        }
      } else if (block.exit() instanceof Exit.Branch branch) {
        block = branch.target(holds(branch.condition()));
      } else {
        return;
      }
    }
  }

  long bits(Value value) {
    return get(value).bits();
  }

  boolean holds(Value condition) {
    return bits(condition) != 0;
  }

  /** Changes an argument that the kernel does not read. */
  void set(KernelParameter.Part part, long bits) {
    inputs.put(part.parameter().name(), bits);
  }

  boolean meets(Collection<Requirement> requirements) {
    try {
      return requirements.stream().allMatch(one -> compute(one.smaller()) <= compute(one.larger()));
    } catch (ArithmeticException overflow) {
      return false;
    }
  }

  /** What is in no block is computed on demand. */
  private Value get(Value value) {
    Value known = value.isConstant() ? value : values.get(value);
    return known != null ? known : evaluate(value);
  }

  private Value evaluate(Value value) {
    List<Value> operands = new ArrayList<>(3);
    value.operands().forEach(operand -> operands.add(get(operand)));
    return kernel.constant(
        value.type(),
        switch (value.op()) {
          case ARGUMENT -> argument((KernelParameter.Part) value.aux());
          case SPECIAL -> special((Special) value.aux());
          case LOAD -> pick(((Cell) value.aux()).range());
          default -> value.op().evaluate(operands).orElseThrow();
        });
  }

  private long argument(KernelParameter.Part part) {
    return inputs.computeIfAbsent(part.parameter().name(), name -> pick(part.range()));
  }

  private long pick(Range range) {
    long near = random.nextBoolean() ? 0 : random.nextInt(4) == 0 ? -edge : edge;
    int spread = random.nextInt(1, 6);
    long sum = near + (near == 0 ? random.nextInt(-4, 12) : random.nextInt(-spread, spread));
    long value = range.fits(Type.I32) ? (int) sum : sum;
    return range.contains(value) ? value : pick(range);
  }

  private long special(Special special) {
    long block = inputs.get("block");
    return switch (special.kind()) {
      case THREAD_IDX -> inputs.get("id") % block;
      case BLOCK_IDX -> inputs.get("id") / block;
      case BLOCK_DIM -> block;
      case GRID_DIM -> inputs.get("grid");
      case GLOBAL_ID, GLOBAL_ID_LONG -> inputs.get("id");
      case GLOBAL_SIZE -> block * inputs.get("grid");
    };
  }

  private long compute(Formula formula) {
    if (formula.source() instanceof Formula.Operation operation) {
      return operation.operator().apply(compute(operation.left()), compute(operation.right()));
    }
    if (formula.source() instanceof Formula.Argument argument) {
      return argument(argument.part());
    }
    return formula.source() instanceof Formula.Extent extent
        ? special(extent.special())
        : ((Formula.Constant) formula.source()).value();
  }

  @Override
  public String toString() {
    return inputs.toString();
  }
}
