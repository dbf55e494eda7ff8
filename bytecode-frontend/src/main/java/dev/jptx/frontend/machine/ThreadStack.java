package dev.jptx.frontend.machine;

import dev.jptx.frontend.recipe.Expression;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.Kind;
import dev.jptx.ir.Aux;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Op;
import dev.jptx.ir.Site;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The local memory that holds a thread's recursive calls, and its arrays that have no fixed place.
 *
 * <p>Nothing is ever freed. The compiler knows at each point which arrays can still be reached, so
 * it emits code that finds room beside those. A subroutine keeps above its callers' arrays and
 * frames.
 */
public final class ThreadStack {
  /** The field of an array on the stack that holds the offset of its first byte. */
  public static final int START = 2;

  /** The field that holds the offset after its last, a multiple of 8. */
  public static final int END = 3;

  /** The search for a gap takes code in the square of their number. */
  private static final int MOST_ARRAYS_AROUND_GAPS = 8;

  private record Span(Value start, Value end, boolean mayHaveMoved) {}

  private final Machine machine;
  private final Builder out;
  private @Nullable Value address;

  /** Null outside subroutines. */
  private @Nullable Value floor;

  ThreadStack(Machine machine) {
    this.machine = machine;
    this.out = machine.out();
  }

  public int capacity() {
    return machine.spec().stackBytes() + machine.knowledge().reservedBytes();
  }

  public Value address() {
    if (address == null) {
      address =
          out.kernel().newInstruction(Op.STACK, new Aux.Bytes(capacity()), List.of(), Site.UNKNOWN);
      out.kernel().entry().body().add(0, address);
    }
    return address;
  }

  /** What follows may use the stack from that offset on. */
  public void enterSubroutine(Value offset) {
    floor = offset;
  }

  public void leaveSubroutine() {
    floor = null;
  }

  public boolean isInSubroutine() {
    return floor != null;
  }

  /** The offset from which on nothing is in use. */
  public Value top() {
    return above(spans());
  }

  /** Throws unless a frame fits there. Returns where it ends. */
  public Value reserveFrame(Value offset, Value bytes) {
    noteUse();
    Value end = out.emit(Op.ADD, offset, bytes);
    Checks.require(
        machine, fits(end), "java/lang/StackOverflowError", () -> shortage("another call"));
    return end;
  }

  /**
   * Finds room for so many bytes, an {@code i64} and a multiple of 8. Returns the start and the
   * end. A JVM would have had room, so no handler gets the error.
   */
  public List<Value> allocate(Value bytes) {
    noteUse();
    Value size = out.emit(Op.TRUNC, out.emit(Op.MIN, bytes, capacity() + 1L));
    Value start = lowestGap(size);
    Value end = out.emit(Op.ADD, start, size);
    Checks.requireUncaught(
        machine, fits(end), "java/lang/OutOfMemoryError", shortage("this array"));
    return List.of(start, end);
  }

  private void noteUse() {
    machine.journal().add(new Journal.UsesStack());
  }

  private Value fits(Value end) {
    return out.emit(Op.LT, end, capacity() + 1L);
  }

  private Expression shortage(String what) {
    return Expression.text(
        "the thread's stack of %d bytes has no room for %s; raise stackBytes in @Kernel"
            .formatted(capacity(), what));
  }

  /** Without reusing gaps, a loop that keeps only its last array would climb up the stack. */
  private Value lowestGap(Value size) {
    List<Span> spans = spans();
    Value lowest = above(spans);
    if (spans.size() > MOST_ARRAYS_AROUND_GAPS || spans.stream().noneMatch(Span::mayHaveMoved)) {
      return lowest;
    }
    List<Value> candidates = new ArrayList<>(List.of(above(List.of())));
    spans.forEach(span -> candidates.add(above(List.of(span))));
    for (Value start : candidates) {
      Value end = out.emit(Op.ADD, start, size);
      Value isBetter = out.emit(Op.LT, start, lowest);
      for (Span span : spans) {
        Value overlaps =
            out.emit(Op.AND, out.emit(Op.LT, start, span.end), out.emit(Op.LT, span.start, end));
        isBetter = out.emit(Op.AND, isBetter, out.not(overlaps));
      }
      lowest = out.emit(Op.SELECT, isBetter, start, lowest);
    }
    return lowest;
  }

  private Value above(List<Span> spans) {
    Value top = floor == null ? out.i32(0) : floor;
    for (Span span : spans) {
      top = out.emit(Op.MAX, top, span.end);
    }
    return top;
  }

  /** Those of the arrays that can still be reached, in an order that is the same in every run. */
  private List<Span> spans() {
    return machine.state().referrers().keySet().stream()
        .filter(
            object ->
                object.kind() instanceof Kind.MemoryArray array
                    && array.space() == Kind.Space.STACK)
        .map(array -> new Span(field(array, START), field(array, END), array.isCopy()))
        .sorted(
            Comparator.<Span>comparingInt(span -> span.end.id())
                .thenComparingInt(span -> span.start.id()))
        .toList();
  }

  private Value field(AbstractObject array, int index) {
    return machine.value(machine.state().field(array, index));
  }
}
