package dev.jptx.ir.staging;

import dev.jptx.ir.Aux;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Cell;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.Special;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Polynomial;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The elements of a parameter that an access reaches as its loop goes on: {@code start}, {@code
 * start + step}, and so on. Both wrap as an {@code int} does.
 */
record Walk(KernelParameter array, Cell cell, Polynomial start, Polynomial step) {
  private static final int DEEPEST = 6;

  /** Null unless the instruction is a load or a store that makes one. */
  static @Nullable Walk of(WalkingLoop loop, Value access) {
    if (!(access.aux() instanceof Cell cell)
        || cell == Cell.ADDRESS
        || !access.operand(0).is(Op.ELEMENT)) {
      return null;
    }
    Value element = access.operand(0);
    if (!(element.operand(0).aux() instanceof KernelParameter.Part part)
        || !(part.parameter().shape() instanceof KernelParameter.Array shape)
        || shape.elementBytes() != cell.bytes()
        || !element.aux().equals(new Aux.Bytes(cell.bytes()))
        || intIndex(element).type() != Type.I32) {
      return null;
    }
    Value counter = loop.counter().variable();
    Polynomial index = Polynomial.of(intIndex(element));
    Polynomial step = index.coefficientOf(counter);
    return step.size() == 0 || step.has(loop::defines) || index.without(counter).has(loop::defines)
        ? null
        : new Walk(
            part.parameter(),
            cell,
            index.substitute(counter, Polynomial.of(loop.counter().start())),
            step);
  }

  private static Value intIndex(Value element) {
    Value index = element.operand(1);
    return index.is(Op.SEXT) || index.is(Op.ZEXT) ? index.operand(0) : index;
  }

  /** Whether it goes from each element to the next. */
  boolean isContiguous() {
    return step.isConstant() && step.constant() == 1;
  }

  /** Whether all lanes of a warp along x make the same walk. */
  boolean isCommon() {
    return !start.has(Walk::differsByLane);
  }

  /**
   * The distance between rows, if each lane's id, or a number that it has loaded, picks one. Null
   * also if a launcher could not compute it.
   */
  @Nullable Polynomial rowDistance() {
    List<Value> differing = start.values().stream().filter(Walk::differsByLane).toList();
    if (differing.size() != 1 || !picksRow(differing.get(0))) {
      return null;
    }
    Polynomial distance = start.coefficientOf(differing.get(0));
    boolean descends = distance.termsWithSign(1).size() == 0 && distance.constant() <= 0;
    return WalkingLoop.isKnownAtLaunch(distance) ? distance.times(descends ? -1 : 1) : null;
  }

  /** Not a quotient, which neighbours share. */
  private static boolean picksRow(Value value) {
    return switch (value.op()) {
      case SPECIAL, LOAD, REM, UREM -> true;
      case TRUNC, MIN, MAX -> value.operands().stream().anyMatch(Walk::picksRow);
      default -> false;
    };
  }

  private static boolean differsByLane(Value value) {
    return differsByLane(value, DEEPEST);
  }

  private static boolean differsByLane(Value value, int depth) {
    if (value.aux() instanceof Special special) {
      return special.axis() == Special.Axis.X;
    }
    return depth == 0
        || value.is(Op.BLOCK_PARAMETER)
        || !value.op().isPure()
        || value.operands().stream().anyMatch(operand -> differsByLane(operand, depth - 1));
  }

  Value element(Builder out, Value index) {
    return out.emit(
        Op.ELEMENT,
        new Aux.Bytes(cell.bytes()),
        out.emit(Op.ARGUMENT, array.parts().get(0)),
        index);
  }

  /** Emits whether so many elements of a contiguous walk lie in the array. */
  Value isInside(Builder out, Value count) {
    Value length = out.emit(Op.ARGUMENT, array.parts().get(1));
    if (length.type() == Type.I64) {
      length = out.emit(Op.TRUNC, out.emit(Op.MIN, length, Integer.MAX_VALUE));
    }
    Value first = start.emit(out);
    return out.emit(
        Op.AND,
        out.emit(Op.ULT, first, length),
        out.not(out.emit(Op.LT, out.emit(Op.SUB, length, first), count)));
  }

  /** Whether the instruction checks the index of this walk's access against the array's length. */
  boolean isCheckedBy(Value instruction, Value access) {
    return instruction.is(Op.CHECK)
        && instruction.operand(0).is(Op.ULT)
        && instruction.operand(0).operand(0) == access.operand(0).operand(1)
        && instruction.operand(0).operand(1).aux().equals(array.parts().get(1));
  }
}
