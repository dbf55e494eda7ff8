package dev.jptx.ptx;

import dev.jptx.ir.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** A parallel copy: a source that is also a target is saved first. ptxas coalesces the moves. */
final class Moves {
  private record Move(Type type, Object target, Object source, Supplier<Object> operand) {}

  private final List<Move> moves = new ArrayList<>();

  /**
   * The target and the source are values or registers' names.
   *
   * @param operand gives what is moved, which reads only the source
   */
  void add(Type type, Object target, Object source, Supplier<Object> operand) {
    if (!target.equals(source)) {
      moves.add(new Move(type, target, source, operand));
    }
  }

  void emit(Assembly out) {
    // By type, so that the code is the same whether Java kept a value in a local or in a field.
    moves.sort(Comparator.comparing(Move::type));
    Set<Object> overwritten = new HashSet<>();
    List<Object> saved = new ArrayList<>();
    for (Move move : moves) {
      Object moved = move.operand.get();
      saved.add(
          overwritten.contains(move.source)
              ? out.compute(move.type, mnemonic(move), moved)
              : moved);
      overwritten.add(move.target);
    }
    for (int i = 0; i < moves.size(); i++) {
      out.emit(mnemonic(moves.get(i)), moves.get(i).target, saved.get(i));
    }
  }

  private static String mnemonic(Move move) {
    return "mov." + Syntax.bits(move.type);
  }
}
