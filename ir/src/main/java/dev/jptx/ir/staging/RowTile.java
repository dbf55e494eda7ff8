package dev.jptx.ir.staging;

import static dev.jptx.ir.staging.WarpBlocks.LANES;

import dev.jptx.ir.Builder;
import dev.jptx.ir.Inline;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.Vector;
import dev.jptx.ir.passes.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;

/**
 * Some columns of a walk in shared memory: a row for each lane, or one for all. The warp loads
 * along the rows, in pieces of an element or a vector, and each lane reads its own row in vectors.
 */
final class RowTile {
  static final int VECTOR_BYTES = 16;
  private static final Vector VECTOR = new Vector(Type.I32, 4);

  /** So many vectors cover all banks. */
  private static final int VECTORS_IN_BANKS = 8;

  /** What a lane moves: from this index, plus the tile's first column, to this address. */
  private record Piece(Value index, Value address) {}

  private final Builder out;
  private final Walk walk;
  private final int rowBytes;
  private final boolean wide;
  private final Value address;
  private final List<Piece> pieces = new ArrayList<>();

  /** Emits the addresses of the lane's pieces. Each lane has a {@code start}. */
  RowTile(Builder out, Walk walk, int columns, boolean wide, Value address, Value start) {
    this.out = out;
    this.walk = walk;
    this.rowBytes = columns * walk.cell().bytes();
    this.wide = wide;
    this.address = address;
    int pieceBytes = wide ? VECTOR_BYTES : walk.cell().bytes();
    int lanesInRow = Math.min(LANES, rowBytes / pieceBytes);
    int pieceColumns = pieceBytes / walk.cell().bytes();
    Value lane = WarpBlocks.lane(out);
    Value column = out.emit(Op.MUL, out.emit(Op.AND, lane, lanesInRow - 1L), pieceColumns);
    Value laneRow =
        walk.isCommon()
            ? out.i32(0)
            : rowAt(out.emit(Op.USHR, lane, Integer.numberOfTrailingZeros(lanesInRow)));
    Value laneAddress = at(address, laneRow, column);
    for (int place = 0; place < rows(walk); place += LANES / lanesInRow) {
      Value row = rowAt(out.i32(place));
      Value rowStart =
          walk.isCommon() ? start : WarpBlocks.shuffle(out, start, out.emit(Op.ADD, laneRow, row));
      Value index = out.emit(Op.ADD, rowStart, column);
      for (int further = 0; further < columns; further += lanesInRow * pieceColumns) {
        pieces.add(
            new Piece(out.emit(Op.ADD, index, further), at(laneAddress, row, out.i32(further))));
      }
    }
  }

  static int bytes(Walk walk, int columns) {
    return rows(walk) * pitch(columns * walk.cell().bytes());
  }

  private static int rows(Walk walk) {
    return walk.isCommon() ? 1 : LANES;
  }

  /** An odd number of vectors, so that eight lanes read one column from different banks. */
  private static int pitch(int rowBytes) {
    return rowBytes | VECTOR_BYTES;
  }

  /**
   * The order in which rows are loaded. Short ones are stored several at once, and these must lie
   * so far apart that they cover different banks. It permutes bits, so it distributes over a sum of
   * places that share none.
   */
  private Value rowAt(Value place) {
    int apart = rowBytes / VECTOR_BYTES;
    if (apart >= VECTORS_IN_BANKS) {
      return place;
    }
    int atOnce = VECTORS_IN_BANKS / apart;
    Value within = out.emit(Op.AND, place, VECTORS_IN_BANKS - 1L);
    return out.emit(
        Op.ADD,
        out.emit(Op.AND, place, -VECTORS_IN_BANKS),
        out.emit(
            Op.ADD,
            out.emit(Op.MUL, out.emit(Op.AND, place, atOnce - 1L), apart),
            out.emit(Op.USHR, within, Integer.numberOfTrailingZeros(atOnce))));
  }

  private Value at(Value base, Value row, Value column) {
    Value rowAddress = out.emit(Op.OFFSET, base, out.emit(Op.MUL, row, pitch(rowBytes)));
    return out.emit(Op.OFFSET, rowAddress, out.emit(Op.MUL, column, walk.cell().bytes()));
  }

  /** The types of what {@link #fetch} gives. */
  List<Type> registers() {
    return wide
        ? Collections.nCopies(pieces.size() * VECTOR.count(), VECTOR.word())
        : Collections.nCopies(pieces.size(), walk.cell().type());
  }

  /** Loads the lane's pieces from global memory. */
  List<Value> fetch(Value firstColumn) {
    List<Value> registers = new ArrayList<>();
    for (Piece piece : pieces) {
      Value source = walk.element(out, out.emit(Op.ADD, piece.index, firstColumn));
      if (wide) {
        Value words = out.emit(Op.LOAD_VECTOR, VECTOR, source);
        for (int i = 0; i < VECTOR.count(); i++) {
          registers.add(out.emit(Op.RESULT, new Inline.Result(i, VECTOR.word()), words));
        }
      } else {
        registers.add(out.emit(Op.LOAD, walk.cell(), source));
      }
    }
    return registers;
  }

  /** Stores them in the tile. */
  void fill(Iterator<Value> registers) {
    for (Piece piece : pieces) {
      List<Value> operands = new ArrayList<>(List.of(piece.address));
      for (int i = 0; i < (wide ? VECTOR.count() : 1); i++) {
        operands.add(registers.next());
      }
      out.emit(wide ? Op.STORE_VECTOR : Op.STORE, wide ? VECTOR : walk.cell(), operands);
    }
  }

  /** So many elements of the lane's own row, which must make whole vectors. */
  List<Value> read(Value column, int count) {
    Value first = at(address, walk.isCommon() ? out.i32(0) : WarpBlocks.lane(out), column);
    int inVector = VECTOR_BYTES / walk.cell().bytes();
    List<Value> elements = new ArrayList<>();
    for (int done = 0; done < count; done += inVector) {
      elements.addAll(
          Words.load(
              out,
              at(first, out.i32(0), out.i32(done)),
              Collections.nCopies(inVector, walk.cell())));
    }
    return elements;
  }
}
