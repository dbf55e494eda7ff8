package dev.jptx.ir.prover;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Cell;
import dev.jptx.ir.Exit;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.Range;
import dev.jptx.ir.RecipeText;
import dev.jptx.ir.Site;
import dev.jptx.ir.Special;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Kernels that only compute and test integers, in each of the forms that the prover reads. */
final class RandomIntegers {
  private final Random random;
  private final IrKernel kernel = new IrKernel("integers", List.of());
  private final Builder out = new Builder(kernel);
  private final List<Value> arguments = new ArrayList<>();
  private final List<Value> varying = new ArrayList<>();
  private final Type type;
  private final Cell cell;

  private RandomIntegers(Random random) {
    this.random = random;
    cell = random.nextInt(6) == 0 ? Cell.S64 : Cell.S32;
    type = cell.type();
    for (String name : List.of("n", "m", "k")) {
      KernelParameter scalar = new KernelParameter(name, new KernelParameter.Scalar(cell));
      kernel.parameters().add(scalar);
      arguments.add(out.emit(Op.ARGUMENT, scalar.parts().get(0)));
    }
    varying.add(special(pick(Special.Kind.GLOBAL_ID, Special.Kind.THREAD_IDX)));
  }

  static IrKernel generate(Random random) {
    RandomIntegers generator = new RandomIntegers(random);
    generator.nest(random.nextInt(2, 5));
    return generator.kernel;
  }

  /** What the steps define is visible until the end of the nest. */
  private void nest(int steps) {
    int visible = varying.size();
    for (int i = 0; i < steps; i++) {
      switch (random.nextInt(12)) {
        case 0, 1, 2 -> branch(condition(2));
        case 3 -> out.emit(Op.CHECK, new RecipeText("check"), condition(1));
        case 4 -> varying.add(join(type));
        case 5, 6, 7 -> loop(steps - i - 1);
        case 8 -> bisection();
        default -> varying.add(term(1));
      }
    }
    term(1);
    varying.subList(visible, varying.size()).clear();
  }

  private Value join(Type joined) {
    Exit.Branch branch = branch(condition(0));
    BasicBlock join = kernel.newBlock();
    for (BasicBlock arm : branch.successors()) {
      out.enter(arm);
      Value passed;
      if (joined == Type.BOOL) {
        passed = random.nextBoolean() ? out.truth(random.nextBoolean()) : condition(0);
      } else {
        passed = random.nextBoolean() ? term(0) : uniform();
      }
      out.jump(join, List.of(passed));
    }
    out.enter(join);
    return kernel.addParameter(join, joined);
  }

  /** A counter, and a second parameter that lags behind it or has a step of its own. */
  private void loop(int steps) {
    Value end = random.nextInt(3) == 0 ? term(0) : uniform();
    Value step = random.nextInt(4) == 0 ? uniform() : constant(pick(1, 1, 1, 2, 3, 4));
    List<Value> first = List.of(random.nextInt(3) == 0 ? latest() : uniform(), uniform());
    BasicBlock header = kernel.newBlock();
    List<Value> both = enterLoop(header, first);
    Value counter = both.get(0);
    Op moves = pick(Op.ADD, Op.ADD, Op.ADD, Op.ADD, Op.SUB, Op.SUB, Op.MUL, Op.SHR);
    Value tested = random.nextInt(5) == 0 ? out.emit(Op.ADD, counter, constant()) : counter;
    boolean rises = moves == Op.ADD || moves == Op.MUL;
    Value low = rises ? tested : end;
    Value high = rises ? end : tested;
    Exit.Branch test =
        branch(
            switch (random.nextInt(6)) {
              case 0 -> compare(low, high);
              case 1 -> out.not(out.emit(Op.LT, high, low));
              default -> out.emit(Op.LT, low, high);
            });
    varying.addAll(List.of(both.get(1), counter));
    nest(steps);
    Value next = moves == Op.SHR ? out.emit(moves, counter, 1) : out.emit(moves, counter, step);
    Value second = out.emit(Op.ADD, pick(counter, counter, both.get(1)), constant());
    if (random.nextInt(3) == 0) {
      second = out.emit(Op.SELECT, compare(latest(), uniform()), second, both.get(1));
    }
    out.jump(header, List.of(next, second));
    out.enter(test.ifFalse());
  }

  private void bisection() {
    BasicBlock header = kernel.newBlock();
    List<Value> ends =
        enterLoop(header, List.of(pick(constant(0), latest(), uniform()), uniform()));
    Value low = ends.get(0);
    Value high = ends.get(1);
    boolean strict = random.nextBoolean();
    Exit.Branch test = branch(strict ? out.emit(Op.LT, low, high) : out.emit(Op.LT, high, low));
    out.enter(test.target(strict));
    boolean sums = random.nextBoolean();
    Value whole = out.emit(sums ? Op.ADD : Op.SUB, high, low);
    Op halves = pick(Op.SHR, Op.USHR, Op.DIV);
    Value half = out.emit(halves, whole, halves == Op.DIV ? 2 : 1);
    Value middle = sums ? half : out.emit(Op.ADD, low, half);
    Value below = out.emit(Op.LT, load(), 4);
    Value above = out.emit(Op.ADD, middle, pick(1, 1, 1, 0, 2, -1));
    Value under = out.emit(Op.ADD, middle, pick(0, 0, -1, -1, -2, 1));
    out.jump(
        header,
        List.of(out.emit(Op.SELECT, below, above, low), out.emit(Op.SELECT, below, high, under)));
    out.enter(test.target(!strict));
    varying.add(low);
  }

  private List<Value> enterLoop(BasicBlock header, List<Value> first) {
    out.jump(header, first);
    out.enter(header);
    return first.stream().map(any -> kernel.addParameter(header, type)).toList();
  }

  /** Goes on in the arm where the condition holds. The other one returns. */
  private Exit.Branch branch(Value condition) {
    Exit.Branch branch =
        new Exit.Branch(condition, kernel.newBlock(), kernel.newBlock(), Site.UNKNOWN);
    out.block().exitBy(branch);
    out.enter(branch.ifTrue());
    return branch;
  }

  private Value condition(int depth) {
    Value condition =
        switch (random.nextInt(depth == 0 ? 6 : 9)) {
          case 0 -> compare(uniform(), uniform());
          case 1 -> compare(term(0), latest());
          case 2, 3 -> compare(term(0), uniform());
          case 4, 5 -> compare(latest(), uniform());
          case 6 -> join(Type.BOOL);
          default -> out.emit(pick(Op.AND, Op.OR), condition(depth - 1), condition(depth - 1));
        };
    return random.nextInt(3) == 0 ? out.not(condition) : condition;
  }

  private Value compare(Value a, Value b) {
    Op op = pick(Op.LT, Op.LT, Op.LT, Op.ULT, Op.EQ);
    return random.nextInt(3) == 0 ? out.emit(op, b, a) : out.emit(op, a, b);
  }

  private Value term(int depth) {
    Value x = depth == 0 || random.nextBoolean() ? latest() : term(depth - 1);
    return random.nextInt(12) == 0
        ? load()
        : combine(x, random.nextInt(4) == 0 ? latest() : uniform());
  }

  private Value combine(Value x, Value y) {
    return switch (random.nextInt(16)) {
      case 0, 1 -> out.emit(Op.SUB, x, y);
      case 2 -> out.emit(Op.SUB, y, x);
      case 3, 4 -> out.emit(Op.MUL, x, y);
      case 5, 6, 7 -> divide(x, y);
      case 8 -> out.emit(pick(Op.SHL, Op.SHR, Op.USHR), x, narrow(y));
      case 9 -> out.emit(Op.AND, x, mask(y));
      case 10 -> out.emit(pick(Op.MIN, Op.MAX, Op.MIN, Op.MAX, Op.OR, Op.XOR), x, y);
      case 11 -> out.emit(Op.SELECT, compare(x, y), x, pick(y, constant()));
      case 12 -> out.emit(pick(Op.NEG, Op.NEG, Op.NOT, Op.ABS), x);
      case 13 -> convert(x, y);
      default -> out.emit(Op.ADD, x, y);
    };
  }

  private Value mask(Value y) {
    return switch (random.nextInt(4)) {
      case 0 -> out.emit(Op.ADD, out.emit(Op.SHL, constant(1), narrow(y)), -1);
      case 1 -> out.emit(Op.NEG, y);
      default -> y;
    };
  }

  private Value convert(Value x, Value y) {
    Op widens = pick(Op.SEXT, Op.ZEXT);
    return type == Type.I64
        ? out.emit(widens, narrow(x))
        : out.emit(
            Op.TRUNC, out.emit(pick(Op.ADD, Op.MUL), out.emit(widens, x), out.emit(Op.SEXT, y)));
  }

  private Value narrow(Value x) {
    return type == Type.I64 ? out.emit(Op.TRUNC, x) : x;
  }

  private Value divide(Value x, Value y) {
    if (y.isConstant(0)) {
      return x;
    }
    out.emit(Op.CHECK, new RecipeText("zero"), out.not(out.emit(Op.EQ, y, 0)));
    return out.emit(pick(Op.DIV, Op.DIV, Op.REM, Op.REM, Op.UDIV, Op.UREM), x, y);
  }

  private Value load() {
    Cell loaded = type == Type.I32 ? pick(cell, Cell.U8, Cell.S8) : cell;
    return out.emit(Op.LOAD, loaded, kernel.constant(Type.LOCAL, 0));
  }

  private Value special(Special.Kind kind) {
    Value value = out.special(kind, Special.Axis.X);
    return type == Type.I64 ? out.emit(Op.SEXT, value) : value;
  }

  private Value latest() {
    return varying.get(Math.max(random.nextInt(varying.size()), random.nextInt(varying.size())));
  }

  private Value uniform() {
    Value argument = arguments.get(random.nextInt(arguments.size()));
    return switch (random.nextInt(12)) {
      case 0, 1, 2, 3 -> constant();
      case 4, 5 -> combine(argument, random.nextBoolean() ? constant() : uniform());
      case 6 -> special(pick(Special.Kind.BLOCK_DIM, Special.Kind.GLOBAL_SIZE));
      default -> argument;
    };
  }

  private Value constant() {
    Range all = Range.of(type);
    long near = random.nextInt(16) == 0 ? pick(all.min(), all.max(), 1L << 30) : 0;
    return constant(near + random.nextInt(-3, 9));
  }

  private Value constant(long bits) {
    return kernel.constant(type, bits);
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
