package dev.jptx.ir.passes;

import dev.jptx.ir.Aux;
import dev.jptx.ir.Block;
import dev.jptx.ir.Cell;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Kernel;
import dev.jptx.ir.Parameter;
import dev.jptx.ir.Range;
import dev.jptx.ir.Special;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Runs one thread of a kernel on awkward inputs, and lists what it can be seen to do. */
final class Interpreter {
  private static final int MOST_EVENTS = 60;
  private static final int MOST_BLOCKS = 20_000;
  private static final long[] EDGES = {
    0, 0, 0, Integer.MAX_VALUE, Integer.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE, 1L << 32, 256
  };

  private final Kernel kernel;
  private final long seed;
  private final Map<Value, Value> values = new HashMap<>();
  private final List<String> events = new ArrayList<>();

  private Interpreter(Kernel kernel, long seed) {
    this.kernel = kernel;
    this.seed = seed;
  }

  /** The seed decides arguments, ids and what loads give. Endless loops must store something. */
  static List<String> run(Kernel kernel, long seed) {
    Interpreter interpreter = new Interpreter(kernel, seed);
    Block block = kernel.entry();
    for (int i = 0; block != null && i < MOST_BLOCKS; i++) {
      block = interpreter.execute(block);
    }
    return interpreter.events;
  }

  private Block execute(Block block) {
    for (Value value : block.body()) {
      List<Value> x = value.operands().stream().map(this::get).toList();
      switch (value.op()) {
        case STORE ->
            events.add(
                "store "
                    + x.get(0).bits()
                    + " "
                    + (x.get(1).bits() << (-8 * ((Cell) value.aux()).bytes())));
        case CHECK -> {
          if (x.get(0).isConstant(0)) {
            events.add("fault " + value.aux() + x.subList(1, x.size()));
            return null;
          }
        }
        default -> values.put(value, kernel.constant(value.type(), evaluate(value, x)));
      }
      if (events.size() == MOST_EVENTS) {
        return null;
      }
    }
    if (block.exit() instanceof Exit.Jump jump) {
      List<Value> arguments = jump.arguments().stream().map(this::get).toList();
      for (int i = 0; i < arguments.size(); i++) {
        values.put(jump.target().parameters().get(i), arguments.get(i));
      }
      return jump.target();
    }
    return block.exit() instanceof Exit.Branch branch
        ? branch.target(get(branch.condition()).isConstant(1))
        : null;
  }

  private long evaluate(Value value, List<Value> x) {
    return switch (value.op()) {
      case ARGUMENT -> {
        Parameter.Part part = (Parameter.Part) value.aux();
        yield input(part.parameter().name() + part.index(), part.range());
      }
      case SPECIAL -> input(value.aux().toString(), ((Special) value.aux()).range(kernel.block()));
      case LOAD -> input("at" + x.get(0).bits(), ((Cell) value.aux()).range());
      case ELEMENT -> x.get(0).bits() + x.get(1).bits() * ((Aux.Bytes) value.aux()).count();
      case OFFSET -> x.get(0).bits() + x.get(1).bits();
      default -> value.op().evaluate(x).orElseThrow();
    };
  }

  private long input(String name, Range range) {
    Random random = new Random((seed * 31 + name.hashCode()) * 0x9E3779B97F4A7C15L);
    while (true) {
      long candidate = awkward(random);
      if (range.contains(candidate)) {
        return candidate;
      }
    }
  }

  static long awkward(Random random) {
    return random.nextInt(5) == 0
        ? random.nextLong() >> random.nextInt(64)
        : EDGES[random.nextInt(EDGES.length)] + random.nextInt(9) - 3;
  }

  private Value get(Value value) {
    return value.isConstant() ? value : values.get(value);
  }
}
