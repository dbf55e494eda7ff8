package dev.jptx.ir.pipeline;

import dev.jptx.ir.Aux;
import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Cell;
import dev.jptx.ir.Exit;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.RecipeText;
import dev.jptx.ir.Site;
import dev.jptx.ir.Special;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Kernels that reach one array access through guards and loops, by index arithmetic as people write
 * it.
 */
final class RandomIndices {
  private final Random random;
  private final IrKernel kernel = new IrKernel("indices", List.of());
  private final Builder out = new Builder(kernel);
  private final List<Value> arguments = new ArrayList<>();
  private final List<Value> varying = new ArrayList<>();
  private final Type type;
  private final Value array;
  private final Value length;

  private RandomIndices(long seed) {
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    type = random.nextInt(6) == 0 ? Type.I64 : Type.I32;
    KernelParameter a = new KernelParameter("a", new KernelParameter.Array(4, type));
    kernel.parameters().add(a);
    array = out.emit(Op.ARGUMENT, a.parts().get(0));
    length = out.emit(Op.ARGUMENT, a.parts().get(1));
    for (String name : List.of("n", "m", "k")) {
      KernelParameter scalar =
          new KernelParameter(
              name, new KernelParameter.Scalar(type == Type.I64 ? Cell.S64 : Cell.S32));
      kernel.parameters().add(scalar);
      arguments.add(out.emit(Op.ARGUMENT, scalar.parts().get(0)));
    }
    varying.add(
        widened(
            out.special(
                pick(List.of(Special.Kind.GLOBAL_ID, Special.Kind.THREAD_IDX)), Special.Axis.Y)));
    varying.add(widened(out.special(Special.Kind.GLOBAL_ID, Special.Axis.X)));
  }

  static IrKernel generate(long seed) {
    RandomIndices generator = new RandomIndices(seed);
    generator.nest(1 + generator.random.nextInt(4));
    return generator.kernel;
  }

  private Value widened(Value value) {
    return type == Type.I64 ? out.emit(Op.SEXT, value) : value;
  }

  private void nest(int depth) {
    if (depth == 0) {
      access(random.nextBoolean() ? latest() : term(2));
      return;
    }
    int visible = varying.size();
    switch (random.nextInt(7)) {
      case 0 -> {
        varying.add(term(2));
        nest(depth - 1);
      }
      case 1 -> {
        varying.add(join());
        nest(depth - 1);
      }
      case 2, 3 -> loop(depth, true);
      default -> {
        Value tested = random.nextBoolean() ? latest() : term(1);
        Exit.Branch guard = branch(compare(tested, random.nextInt(4) == 0 ? latest() : uniform()));
        BasicBlock after = kernel.newBlock();
        guard.ifFalse().exitBy(new Exit.Jump(after, List.of()));
        if (random.nextBoolean() && !tested.isConstant()) {
          varying.add(tested);
        }
        nest(depth - 1);
        out.jump(after, List.of());
        out.enter(after);
      }
    }
    varying.subList(visible, varying.size()).clear();
  }

  /** Each visit leaves its mark, so a wrong number or order of trips shows. */
  private void access(Value index) {
    out.emit(Op.CHECK, new RecipeText("index"), out.emit(Op.ULT, index, length), index);
    Value address = out.emit(Op.ELEMENT, new Aux.Bytes(4), array, index);
    Value count = out.emit(Op.ADD, out.emit(Op.LOAD, Cell.S32, kernel.constant(Type.LOCAL, 0)), 1);
    out.emit(Op.STORE, Cell.S32, kernel.constant(Type.LOCAL, 0), count);
    out.emit(Op.STORE, Cell.S32, address, count);
  }

  private Value join() {
    Exit.Branch branch = branch(compare(latest(), uniform()));
    BasicBlock join = kernel.newBlock();
    for (BasicBlock arm : branch.successors()) {
      out.enter(arm);
      out.jump(join, List.of(random.nextBoolean() ? term(1) : uniform()));
    }
    out.enter(join);
    return kernel.addParameter(join, type);
  }

  /**
   * A counter and a cursor, with the test before the body, after it, or after the step. Returns the
   * cursor.
   */
  private Value loop(int depth, boolean mayBeSkipped) {
    int visible = varying.size();
    Value start = random.nextBoolean() ? constant() : random.nextBoolean() ? uniform() : term(1);
    Value end =
        random.nextInt(4) == 0
            ? (random.nextBoolean() ? term(1) : out.emit(Op.ADD, start, uniform()))
            : uniform();
    Value stride = random.nextBoolean() ? uniform() : constant();
    Value step =
        random.nextInt(5) == 0
            ? uniform()
            : kernel.constant(type, pick(List.of(1, 1, 1, 1, -1, -1, -1, 2, 4, 3)));
    int place = random.nextInt(4);
    BasicBlock after = kernel.newBlock();
    if (mayBeSkipped && place > 1 && random.nextBoolean()) {
      branch(goesOn(start, end, step)).ifFalse().exitBy(new Exit.Jump(after, List.of()));
    }
    BasicBlock header = kernel.newBlock();
    Value first = random.nextBoolean() ? latest() : term(1);
    out.jump(header, List.of(first, start));
    out.enter(header);
    Value cursor = kernel.addParameter(header, type);
    Value counter = kernel.addParameter(header, type);
    end = random.nextInt(8) == 0 ? cursor : end;
    varying.addAll(random.nextBoolean() ? List.of(cursor, counter) : List.of(counter, cursor));
    BasicBlock exit =
        place > 1
            ? null
            : branch(
                    goesOn(
                        random.nextInt(6) == 0 ? out.emit(Op.ADD, counter, constant()) : counter,
                        end,
                        step))
                .ifFalse();
    boolean continues = depth > 1 && random.nextInt(3) == 0;
    Value innerCursor = null;
    if (continues) {
      innerCursor = loop(depth - 1, false);
    } else {
      nest(depth - 1);
    }
    if (place == 2) {
      exit = branch(goesOn(counter, end, step)).ifFalse();
    }
    Value next =
        switch (random.nextInt(12)) {
          case 0 -> out.emit(Op.MUL, counter, 2);
          case 1 -> out.emit(Op.SHR, counter, 1);
          case 2 -> out.emit(Op.SUB, counter, step);
          default -> out.emit(Op.ADD, counter, step);
        };
    Value moved = out.emit(random.nextInt(4) == 0 ? Op.SUB : Op.ADD, cursor, stride);
    if (place == 3) {
      exit = branch(goesOn(next, end, step)).ifFalse();
    }
    // A cursor may go on from where an inner loop left it.
    out.jump(header, List.of(continues ? innerCursor : moved, next));
    out.enter(exit);
    if (random.nextInt(3) == 0) {
      out.emit(
          Op.STORE,
          type == Type.I64 ? Cell.S64 : Cell.S32,
          kernel.constant(Type.LOCAL, 8),
          pick(place == 3 ? List.of(counter, next, moved) : List.of(counter, cursor)));
    } else if (random.nextInt(3) == 0) {
      access(random.nextBoolean() ? counter : out.emit(Op.SUB, end, counter));
    }
    out.jump(after, List.of());
    out.enter(after);
    varying.subList(visible, varying.size()).clear();
    return cursor;
  }

  private Value goesOn(Value counter, Value end, Value step) {
    boolean falls = step.isConstant() && step.bits() < 0;
    return switch (random.nextInt(8)) {
      case 0, 1 -> out.not(out.emit(Op.EQ, counter, end));
      case 2, 3 -> out.not(falls ? out.emit(Op.LT, counter, end) : out.emit(Op.LT, end, counter));
      case 4 -> compare(counter, end);
      default -> falls ? out.emit(Op.LT, end, counter) : out.emit(Op.LT, counter, end);
    };
  }

  /** Goes on in the arm where the condition holds. */
  private Exit.Branch branch(Value condition) {
    Exit.Branch branch =
        new Exit.Branch(condition, kernel.newBlock(), kernel.newBlock(), Site.UNKNOWN);
    out.block().exitBy(branch);
    out.enter(branch.ifTrue());
    return branch;
  }

  private Value compare(Value a, Value b) {
    Op op = pick(List.of(Op.LT, Op.LT, Op.LT, Op.LT, Op.ULT, Op.EQ));
    Value test = random.nextInt(3) == 0 ? out.emit(op, b, a) : out.emit(op, a, b);
    return random.nextInt(3) == 0 ? out.not(test) : test;
  }

  private Value term(int depth) {
    Value x = depth == 0 || random.nextInt(3) == 0 ? latest() : term(depth - 1);
    Value y = random.nextInt(3) == 0 ? latest() : uniform();
    return switch (random.nextInt(14)) {
      case 0, 1 -> out.emit(Op.SUB, x, y);
      case 2 -> out.emit(Op.SUB, y, x);
      case 3, 4 -> out.emit(Op.ADD, out.emit(Op.MUL, x, uniform()), latest());
      case 5 -> out.emit(Op.MUL, x, y);
      case 6, 7 -> divide(x, y);
      case 8 -> shift(x);
      case 9 -> out.emit(pick(List.of(Op.AND, Op.AND, Op.OR, Op.MIN, Op.MAX)), x, y);
      case 10 -> out.emit(Op.SELECT, compare(x, y), x, uniform());
      default -> out.emit(Op.ADD, x, y);
    };
  }

  private Value shift(Value x) {
    Op op = pick(List.of(Op.SHL, Op.SHR, Op.USHR, Op.AND));
    Value count = random.nextBoolean() ? kernel.constant(type, random.nextInt(4)) : uniform();
    count = type == Type.I64 ? out.emit(Op.TRUNC, count) : count;
    return op == Op.AND
        ? out.emit(op, x, out.emit(Op.ADD, out.emit(Op.SHL, kernel.constant(type, 1), count), -1))
        : out.emit(op, x, count);
  }

  private Value divide(Value x, Value y) {
    if (y.isConstant(0)) {
      return x;
    }
    out.emit(Op.CHECK, new RecipeText("zero"), out.not(out.emit(Op.EQ, y, 0)));
    return out.emit(random.nextBoolean() ? Op.DIV : Op.REM, x, y);
  }

  private Value latest() {
    return varying.get(Math.max(random.nextInt(varying.size()), random.nextInt(varying.size())));
  }

  private Value uniform() {
    return switch (random.nextInt(10)) {
      case 0, 1, 2 -> constant();
      case 3 -> out.emit(Op.ADD, pick(arguments), constant());
      case 4 ->
          out.emit(
              pick(List.of(Op.ADD, Op.SUB, Op.MUL, Op.MIN, Op.AND)),
              pick(arguments),
              pick(arguments));
      case 5 ->
          random.nextBoolean()
              ? divide(pick(arguments), random.nextBoolean() ? constant() : pick(arguments))
              : out.emit(Op.SHR, pick(arguments), 1);
      default -> pick(arguments);
    };
  }

  private Value constant() {
    return kernel.constant(type, random.nextInt(-2, 8));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
