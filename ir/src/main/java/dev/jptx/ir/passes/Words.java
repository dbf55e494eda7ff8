package dev.jptx.ir.passes;

import dev.jptx.ir.Builder;
import dev.jptx.ir.Cell;
import dev.jptx.ir.Inline;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.Vector;
import java.util.ArrayList;
import java.util.List;

/** Moves neighbouring elements of one size as whole words. */
public final class Words {
  private Words() {}

  public static List<Value> load(Builder out, Value address, List<Cell> cells) {
    int bytes = cells.get(0).bytes();
    Vector vector = vectorOf(bytes, cells.size());
    List<Value> words = new ArrayList<>();
    if (vector.count() <= 1) {
      words.add(out.emit(Op.LOAD, vector.count() == 1 ? Cell.S32 : Cell.U16, address));
    } else {
      Value tuple = out.emit(Op.LOAD_VECTOR, vector, address);
      for (int i = 0; i < vector.count(); i++) {
        words.add(out.emit(Op.RESULT, new Inline.Result(i, vector.word()), tuple));
      }
    }
    int perWord = cells.size() / words.size();
    List<Value> elements = new ArrayList<>();
    for (int i = 0; i < cells.size(); i++) {
      elements.add(extract(out, words.get(i / perWord), cells.get(i), i % perWord));
    }
    return elements;
  }

  private static Value extract(Builder out, Value word, Cell cell, int place) {
    Value shifted = out.emit(Op.USHR, word, 8L * cell.bytes() * place);
    return switch (cell) {
      case S8 -> out.emit(Op.SEXT8, shifted);
      case S16 -> out.emit(Op.SEXT16, shifted);
      case U8, U16 -> out.emit(Op.AND, shifted, cell.range().max());
      case F32, F64 -> out.emit(Op.BITCAST, word);
      default -> word;
    };
  }

  static void store(Builder out, Value address, int bytes, List<Value> elements) {
    List<Value> words =
        elements.stream()
            .map(element -> element.type().isFloat() ? out.emit(Op.BITCAST, element) : element)
            .toList();
    for (int size = bytes; size < Integer.BYTES; size *= 2) {
      List<Value> pairs = new ArrayList<>();
      for (int i = 0; i < words.size(); i += 2) {
        pairs.add(out.emit(size == 1 ? Op.PACK8 : Op.PACK16, words.get(i), words.get(i + 1)));
      }
      words = pairs;
    }
    List<Value> operands = new ArrayList<>(List.of(address));
    operands.addAll(words);
    Vector vector = vectorOf(bytes, elements.size());
    out.emit(
        vector.count() == 1 ? Op.STORE : Op.STORE_VECTOR,
        vector.count() == 1 ? Cell.S32 : vector,
        operands);
  }

  private static Vector vectorOf(int bytes, int count) {
    return bytes == Long.BYTES
        ? new Vector(Type.I64, count)
        : new Vector(Type.I32, bytes * count / Integer.BYTES);
  }
}
