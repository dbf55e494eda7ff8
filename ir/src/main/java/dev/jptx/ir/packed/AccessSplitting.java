package dev.jptx.ir.packed;

import dev.jptx.ir.Builder;
import dev.jptx.ir.Cell;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Loops;
import dev.jptx.ir.passes.Rewriter;
import dev.jptx.ir.prover.Alignment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Splits each unaligned access into the fewest aligned ones, by what is known of its address in
 * every launch. PTX has no other kind.
 */
public final class AccessSplitting {
  /** Aligned bytes of an access, counted from its first. */
  private record Piece(int start, int bytes) {
    Cell cell() {
      return switch (bytes) {
        case 1 -> Cell.U8;
        case 2 -> Cell.U16;
        case 4 -> Cell.S32;
        default -> Cell.S64;
      };
    }
  }

  private final Builder out;
  private final Value access;
  private final Cell cell;

  private AccessSplitting(Builder out, Value access) {
    this.out = out;
    this.access = access;
    this.cell = (Cell) access.aux();
  }

  public static void run(IrKernel kernel) {
    split(kernel, residue -> residue.multiples().isEmpty());
  }

  /**
   * Here {@code accepts} is offered what may be known of an access's address, best first, and makes
   * the first that it accepts true.
   */
  static void split(IrKernel kernel, Predicate<Alignment.Residue> accepts) {
    ControlFlow flow = ControlFlow.of(kernel);
    if (flow.hasInstruction(AccessSplitting::isUnaligned)) {
      Alignment alignment = new Alignment(new Loops(flow));
      Rewriter.everywhere(
          kernel,
          (out, value) ->
              isUnaligned(value)
                  ? new AccessSplitting(out, value).split(alignment, accepts)
                  : null);
    }
  }

  private static boolean isUnaligned(Value value) {
    return value.aux() instanceof Cell cell && cell.isUnaligned();
  }

  private Value split(Alignment alignment, Predicate<Alignment.Residue> accepts) {
    for (int modulus = cell.bytes(); modulus > 1; modulus /= 2) {
      Alignment.Residue residue = alignment.of(access.operand(0), modulus);
      if (residue != null && accepts.test(residue)) {
        return emit(pieces(residue.remainder(), modulus));
      }
    }
    return emit(pieces(0, 1));
  }

  private List<Piece> pieces(long remainder, int modulus) {
    List<Piece> pieces = new ArrayList<>();
    for (int start = 0, bytes; start < cell.bytes(); start += bytes) {
      int aligned = (int) Long.lowestOneBit((remainder + start) | modulus);
      bytes = Math.min(aligned, Integer.highestOneBit(cell.bytes() - start));
      pieces.add(new Piece(start, bytes));
    }
    return pieces;
  }

  private Value emit(List<Piece> pieces) {
    if (access.is(Op.STORE)) {
      pieces.forEach(this::store);
      return out.truth(true);
    }
    if (cell.bytes() == Short.BYTES) {
      return pieces.size() == 1
          ? out.emit(Op.LOAD, Cell.S16, access.operand(0))
          : out.emit(Op.SEXT16, load(pieces));
    }
    return load(pieces);
  }

  private void store(Piece piece) {
    Value bits = out.emit(Op.USHR, access.operand(1), 8L * piece.start);
    Value narrow = bits.type() == piece.cell().type() ? bits : out.emit(Op.TRUNC, bits);
    out.emit(Op.STORE, piece.cell(), address(piece), narrow);
  }

  /** Neighbouring pieces as one number. It is zero-extended, unless they are two single bytes. */
  private Value load(List<Piece> pieces) {
    if (pieces.size() == 1) {
      return out.emit(Op.LOAD, pieces.get(0).cell(), address(pieces.get(0)));
    }
    List<Piece> lower = pieces.subList(0, pieces.size() / 2);
    List<Piece> upper = pieces.subList(lower.size(), pieces.size());
    Value low = load(lower);
    Value high = load(upper);
    if (size(pieces) > Integer.BYTES) {
      return out.emit(Op.OR, widened(low), out.emit(Op.SHL, widened(high), 8L * size(lower)));
    }
    return size(lower) == size(upper)
        ? out.emit(size(lower) == 1 ? Op.PACK8 : Op.PACK16, low, high)
        : out.emit(Op.OR, low, out.emit(Op.SHL, high, 8L * size(lower)));
  }

  private static int size(List<Piece> pieces) {
    return pieces.stream().mapToInt(Piece::bytes).sum();
  }

  private Value widened(Value bits) {
    return bits.type() == Type.I64 ? bits : out.emit(Op.ZEXT, bits);
  }

  private Value address(Piece piece) {
    Value first = access.operand(0);
    return out.emit(Op.OFFSET, first, out.constant(first.type().asInteger(), piece.start));
  }
}
