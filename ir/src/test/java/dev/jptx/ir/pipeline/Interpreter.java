package dev.jptx.ir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.ir.Aux;
import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Cell;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Inline;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.Range;
import dev.jptx.ir.Special;
import dev.jptx.ir.Value;
import dev.jptx.ir.Vector;
import dev.jptx.ir.launch.Expectation;
import dev.jptx.ir.launch.Formula;
import dev.jptx.ir.launch.KernelEntry;
import dev.jptx.ir.text.IrPrinter;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** Runs one thread of a launch with awkward arguments, which a seed decides. */
final class Interpreter {
  /** The original of a kernel that runs longer is not compared. */
  private static final int MOST_BLOCKS = 300;

  private static final String ENDLESS = "endless";

  private static final long[] EDGES = {
    0,
    0,
    0,
    16,
    40,
    Integer.MAX_VALUE,
    Integer.MIN_VALUE,
    Long.MAX_VALUE,
    Long.MIN_VALUE,
    1L << 32,
    256
  };

  private final IrKernel kernel;
  private final long seed;
  private final Map<String, Long> fixed;
  private final Map<Value, Value> values = new HashMap<>();
  private final Map<Formula, Long> computed = new HashMap<>();
  private final Map<Value, long[]> tuples = new HashMap<>();
  private final Map<Long, Byte> written = new TreeMap<>();

  private Interpreter(IrKernel kernel, long seed, Map<String, Long> fixed) {
    this.fixed = fixed;
    this.kernel = kernel;
    this.seed = seed;
  }

  /** The thread's fault, or else what it leaves in memory. */
  private static String run(IrKernel kernel, long seed, Map<String, Long> fixed, int mostBlocks) {
    Interpreter thread = new Interpreter(kernel, seed, fixed);
    BasicBlock block = kernel.entry();
    for (int i = 0; i < mostBlocks; i++) {
      for (Value value : block.body()) {
        List<Value> x = value.operands().stream().map(thread::get).toList();
        if (value.is(Op.CHECK) && x.get(0).isConstant(0)) {
          return "fault " + value.aux() + x.subList(1, x.size());
        }
        thread.execute(value, x);
      }
      block = thread.leave(block);
      if (block == null) {
        thread
            .written
            .entrySet()
            .removeIf(entry -> entry.getValue() == thread.initial(entry.getKey()));
        return thread.written.toString();
      }
    }
    return ENDLESS;
  }

  /** Returns in how many launches the entry was run and compared. */
  static int assertSameBehaviour(IrKernel original, KernelEntry entry, int launches) {
    int compared = 0;
    for (int seed = 0; seed < launches; seed++) {
      Map<String, Long> fixed = expected(entry, seed);
      compared +=
          admits(entry, seed, fixed) && assertSameThread(original, entry, seed, fixed) ? 1 : 0;
    }
    return compared;
  }

  /**
   * Every other launch gives what the entry expects. The key of a byte of memory is its address.
   */
  private static Map<String, Long> expected(KernelEntry entry, long seed) {
    Map<String, Long> fixed = new HashMap<>();
    long address = 0;
    for (Expectation one : entry.preconditions().expectations()) {
      fixed.put(one.flag().name() + 0, seed % 2);
      if (seed % 2 == 1) {
        fixed.put(one.parameter().name() + one.part().index(), one.number());
        if (one.contents().isPresent()) {
          address += 1L << 32;
          fixed.put("&" + one.parameter().name(), address);
          layOut(one.contents().get(), address, fixed);
        }
      }
    }
    return fixed;
  }

  /** Returns where it ends. */
  private static long layOut(Expectation.Contents array, long start, Map<String, Long> memory) {
    int size = array.depth() == 0 ? array.elementBytes() : 2 * Long.BYTES;
    long end = start + (long) size * array.length();
    for (int i = 0; i < array.length(); i++) {
      Expectation.Contents row = array.depth() == 0 ? null : array.rows().get(i);
      for (int at = 0; at < size; at++) {
        long bits =
            row == null
                ? array.bitsAt(i, at)
                : (at < Long.BYTES ? end : row.length()) >> (8 * (at % Long.BYTES));
        memory.put(String.valueOf(start + (long) i * size + at), bits);
      }
      end = row == null ? end : layOut(row, end, memory);
    }
    return end;
  }

  /** The map fixes some of the inputs, by name. False if the original runs too long to compare. */
  static boolean assertSameThread(
      IrKernel original, KernelEntry entry, long seed, Map<String, Long> fixed) {
    String expected = run(original, seed, fixed, MOST_BLOCKS);
    if (expected.equals(ENDLESS)) {
      return false;
    }
    assertThat(run(entry.kernel(), seed, fixed, 10 * MOST_BLOCKS))
        .as(
            () ->
                "launch "
                    + seed
                    + " "
                    + fixed
                    + "\n"
                    + IrPrinter.print(original)
                    + IrPrinter.print(entry))
        .isEqualTo(expected);
    return true;
  }

  /** Whether the launch meets the entry's preconditions. */
  static boolean admits(KernelEntry entry, long seed, Map<String, Long> fixed) {
    Interpreter launch = new Interpreter(entry.kernel(), seed, fixed);
    try {
      return entry.preconditions().requirements().stream()
          .allMatch(one -> launch.compute(one.smaller()) <= launch.compute(one.larger()));
    } catch (ArithmeticException overflow) {
      return false;
    }
  }

  private long compute(Formula formula) {
    Long known = computed.get(formula);
    if (known == null) {
      known = compute(formula.source());
      computed.put(formula, known);
    }
    return known;
  }

  private long compute(Formula.Source source) {

    if (source instanceof Formula.Operation operation) {
      BigInteger a = BigInteger.valueOf(compute(operation.left()));
      BigInteger b = BigInteger.valueOf(compute(operation.right()));
      return (switch (operation.operator()) {
            case ADD -> a.add(b);
            case SUB -> a.subtract(b);
            case MUL -> a.multiply(b);
            case DIV -> a.divide(b);
            case SHL ->
                a.multiply(
                    BigInteger.valueOf(BigInteger.TWO.pow(b.intValueExact()).longValueExact()));
            case AND -> a.and(b);
            case MIN -> a.min(b);
            case MAX -> a.max(b);
          })
          .longValueExact();
    }
    if (source instanceof Formula.Argument argument) {
      return argument(argument.part());
    }
    if (source instanceof Formula.Extent extent) {
      return special(extent.special());
    }
    // No launch fills this device, since a coarse thread is more than the one that is run here.
    return source instanceof Formula.Constant constant ? constant.value() : Integer.MAX_VALUE;
  }

  private void execute(Value value, List<Value> x) {
    switch (value.op()) {
      case CHECK -> {}
      case STORE -> store(x.get(0).bits(), ((Cell) value.aux()).bytes(), x.get(1).bits());
      case STORE_VECTOR -> {
        int bytes = ((Vector) value.aux()).word().width() / 8;
        for (int i = 1; i < x.size(); i++) {
          store(aligned(x.get(0), value) + (i - 1L) * bytes, bytes, x.get(i).bits());
        }
      }
      case LOAD_VECTOR -> {
        Vector vector = (Vector) value.aux();
        int bytes = vector.word().width() / 8;
        tuples.put(
            value,
            LongStream.range(0, vector.count())
                .map(i -> load(aligned(x.get(0), value) + i * bytes, bytes))
                .toArray());
      }
      default -> values.put(value, kernel.constant(value.type(), evaluate(value, x)));
    }
  }

  private static long aligned(Value address, Value access) {
    assertThat(address.bits() % ((Vector) access.aux()).bytes()).isZero();
    return address.bits();
  }

  private BasicBlock leave(BasicBlock block) {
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
      case ARGUMENT -> argument((KernelParameter.Part) value.aux());
      case SPECIAL -> special((Special) value.aux());
      case LOAD -> {
        Cell cell = (Cell) value.aux();
        long signed = load(x.get(0).bits(), cell.bytes());
        yield cell.range().isNonNegative() ? signed & cell.range().max() : signed;
      }
      case RESULT -> tuples.get(value.operand(0))[((Inline.Result) value.aux()).index()];
      case ELEMENT -> x.get(0).bits() + x.get(1).bits() * ((Aux.Bytes) value.aux()).count();
      case SHARED -> 1 << 10;
      case OFFSET -> x.get(0).bits() + x.get(1).bits();
      default -> value.op().evaluate(x).orElseThrow();
    };
  }

  private long argument(KernelParameter.Part part) {
    String name = part.parameter().name();
    if (part.type().isAddress() && fixed.containsKey("&" + name)) {
      return fixed.get("&" + name);
    }
    if (part.type().isAddress()) {
      // In one launch of four, the arrays lie on top of each other.
      long apart = seed % 4 == 0 ? 0 : (long) name.hashCode() << 44;
      return (1L << 60) + apart + 4 * input(name, new Range(0, seed % 3));
    }
    return input(name + part.index(), part.range());
  }

  private long special(Special special) {
    String axis = special.axis().toString();
    boolean along = special.axis() == Special.Axis.X || fixed.containsKey("block" + axis);
    long block = along ? input("block" + axis, new Range(1, 64)) : 1;
    long grid = along ? input("grid" + axis, new Range(1, Integer.MAX_VALUE / 64)) : 1;
    long id =
        seed % 2 == 0 && fixed.isEmpty()
            ? block * grid - 1
            : input("id" + axis, new Range(0, block * grid - 1));
    return switch (special.kind()) {
      case THREAD_IDX -> id % block;
      case BLOCK_IDX -> id / block;
      case BLOCK_DIM -> block;
      case GRID_DIM -> grid;
      case GLOBAL_ID, GLOBAL_ID_LONG -> id;
      case GLOBAL_SIZE -> block * grid;
    };
  }

  private long load(long address, int bytes) {
    long value = 0;
    for (int i = bytes - 1; i >= 0; i--) {
      value = (value << 8) | (written.getOrDefault(address + i, initial(address + i)) & 0xff);
    }
    return value << (-8 * bytes) >> (-8 * bytes);
  }

  private void store(long address, int bytes, long value) {
    for (int i = 0; i < bytes; i++) {
      written.put(address + i, (byte) (value >> (8 * i)));
    }
  }

  /** Mostly small ints, so that they serve as indices. */
  private byte initial(long address) {
    if (!fixed.isEmpty() && fixed.containsKey(String.valueOf(address))) {
      return fixed.get(String.valueOf(address)).byteValue();
    }
    long hash = ((address + seed) * 0x9E3779B97F4A7C15L) >> 56;
    return (byte) (seed % 5 == 0 ? hash : address % 4 == 0 ? hash & 7 : 0);
  }

  private long input(String name, Range range) {
    if (fixed.containsKey(name)) {
      return fixed.get(name);
    }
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
