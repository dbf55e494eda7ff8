package dev.jptx.frontend.machine;

import dev.jptx.ir.Builder;
import dev.jptx.ir.Cell;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;

/** Keeps IR values of any type in the thread's memory. */
public final class Spills {
  private Spills() {}

  public static int bytes(Type type) {
    return cellFor(type).bytes();
  }

  public static void store(Builder out, Value address, Value value) {
    Value stored =
        value.type() == Type.BOOL ? out.emit(Op.SELECT, value, out.i32(1), out.i32(0)) : value;
    out.emit(Op.STORE, cellFor(value.type()), address, stored);
  }

  public static Value load(Builder out, Value address, Type type) {
    Value loaded = out.emit(Op.LOAD, cellFor(type), address);
    return type == Type.BOOL ? out.not(out.emit(Op.EQ, loaded, 0)) : loaded;
  }

  private static Cell cellFor(Type type) {
    return switch (type) {
      case BOOL -> Cell.U8;
      case I32 -> Cell.S32;
      case I64 -> Cell.S64;
      case F32 -> Cell.F32;
      case F64 -> Cell.F64;
      case GLOBAL -> Cell.ADDRESS;
      case LOCAL -> Cell.LOCAL_ADDRESS;
      case SHARED -> Cell.SHARED_ADDRESS;
      case VOID, TUPLE -> throw new IllegalArgumentException(type + " cannot be kept in memory");
    };
  }
}
