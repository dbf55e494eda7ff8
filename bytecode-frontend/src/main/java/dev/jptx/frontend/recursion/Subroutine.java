package dev.jptx.frontend.recursion;

import dev.jptx.frontend.classfile.Method;
import dev.jptx.frontend.machine.HeapShape;
import dev.jptx.frontend.machine.Position;
import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A method, for arguments of one shape, and what is known so far about how it ends.
 *
 * <p>It takes the offset at which its part of the stack starts, then the passed values of its
 * arguments. It gives back that offset, the number of an outcome, then the passed values of all its
 * outcomes, of which only that one's count.
 */
final class Subroutine {
  /** The shape is that of the mutable objects that came in, and then of the result or exception. */
  record Ending(boolean isThrow, HeapShape shape) {}

  /** Here {@code origins} numbers the places where its exception may have been made. */
  record Outcome(PassedValues results, Set<Integer> origins) {}

  /**
   * Until it is lowered, a call is a jump to its continuation, whose parameters are the results.
   *
   * @param frame the offset in the stack where the caller keeps its values meanwhile
   * @param frameSize stands for a constant that is not known yet
   */
  record Call(
      BasicBlock block,
      BasicBlock continuation,
      Subroutine callee,
      List<Value> arguments,
      Value frame,
      Value frameSize) {}

  /** Its IR. All returns jump to {@code exit}. */
  record Body(BasicBlock entry, BasicBlock exit, List<Call> calls) {}

  final Method method;
  final HeapShape shape;

  /** That of the first call, which stands for all in errors and stack traces. */
  final Position position;

  final PassedValues arguments;
  final Map<Ending, Outcome> outcomes = new LinkedHashMap<>();

  Subroutine(Method method, HeapShape shape, Position position, PassedValues arguments) {
    this.method = method;
    this.shape = shape;
    this.position = position;
    this.arguments = arguments;
  }

  List<Type> resultTypes() {
    List<Type> types = new ArrayList<>(List.of(Type.I32, Type.I32));
    outcomes.values().forEach(outcome -> types.addAll(outcome.results.types()));
    return types;
  }
}
