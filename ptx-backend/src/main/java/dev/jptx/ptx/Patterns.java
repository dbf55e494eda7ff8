package dev.jptx.ptx;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Op;
import dev.jptx.ir.Range;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The small trees of IR that are one PTX instruction, and the values that remain to be emitted. */
final class Patterns {
  /** {@code [base+displacement]} */
  record Address(Value base, int displacement) {
    /** A displacement is a signed 32-bit integer; a larger constant is added beforehand. */
    static Address of(Value address) {
      return address.isWithConstant(Op.OFFSET) && fitsInt(address.operand(1))
          ? new Address(address.operand(0), (int) address.operand(1).bits())
          : new Address(address, 0);
    }
  }

  /** {@code @p} or {@code @!p} */
  record Guard(Value predicate, boolean holds) {
    static Guard of(Value condition, boolean holds) {
      return condition.is(Op.NOT) ? of(condition.operand(0), !holds) : new Guard(condition, holds);
    }
  }

  /** {@code mul.wide}, on 32-bit values or constants. */
  record WideProduct(Value x, Value y, boolean signed) {
    static @Nullable WideProduct of(Value product) {
      if (!product.is(Op.MUL)) {
        return null;
      }
      Value x = product.operand(0);
      Value y = product.operand(1);
      if (!x.is(Op.SEXT) && !x.is(Op.ZEXT)) {
        return null;
      }
      if (y.is(x.op())) {
        return new WideProduct(x.operand(0), y.operand(0), x.is(Op.SEXT));
      }
      return y.isConstant() && fitsInt(y) && y.bits() > 0
          ? new WideProduct(x.operand(0), y, x.is(Op.SEXT))
          : null;
    }
  }

  private Patterns() {}

  private static boolean fitsInt(Value constant) {
    return Range.exactly(constant.bits()).fits(Type.I32);
  }

  /** A negated comparison is one {@code setp}. */
  static boolean isNegatedComparison(Value value) {
    return value.is(Op.NOT)
        && switch (value.operand(0).op()) {
          case EQ, LT, ULT, FEQ, FLT, FLE -> true;
          default -> false;
        };
  }

  /** An unsigned remainder by {@code |y|} may use {@code abs}, since it ignores the sign. */
  static boolean isRemainderByMagnitude(Value value) {
    return value.is(Op.UREM) && value.operand(1).is(Op.ABS);
  }

  /** The ids of the instructions to emit. The blocks are in reverse postorder. */
  static BitSet needed(List<BasicBlock> blocks) {
    BitSet needed = new BitSet();
    for (int b = blocks.size() - 1; b >= 0; b--) {
      Exit exit = blocks.get(b).exit();
      for (Value operand : exit.operands()) {
        needed.set(
            (exit instanceof Exit.Branch ? Guard.of(operand, true).predicate : operand).id());
      }
      List<Value> body = blocks.get(b).body();
      for (int i = body.size() - 1; i >= 0; i--) {
        Value value = body.get(i);
        if (needed.get(value.id()) || !value.op().isRemovableWhenUnused()) {
          needed.set(value.id());
          sources(value).forEach(source -> needed.set(source.id()));
        }
      }
    }
    return needed;
  }

  /** The values whose registers an instruction reads. */
  static List<Value> sources(Value value) {
    WideProduct product = WideProduct.of(value);
    if (product != null) {
      return List.of(product.x, product.y);
    }
    if (isNegatedComparison(value)) {
      return value.operand(0).operands();
    }
    if (isRemainderByMagnitude(value)) {
      return List.of(value.operand(0), value.operand(1).operand(0));
    }
    return switch (value.op()) {
      case LOAD, STORE, LOAD_VECTOR, STORE_VECTOR ->
          withFirst(value, Address.of(value.operand(0)).base);
      case CHECK -> withFirst(value, Guard.of(value.operand(0), true).predicate);
      default -> value.operands();
    };
  }

  private static List<Value> withFirst(Value instruction, Value first) {
    List<Value> sources = new ArrayList<>(instruction.operands());
    sources.set(0, first);
    return sources;
  }
}
