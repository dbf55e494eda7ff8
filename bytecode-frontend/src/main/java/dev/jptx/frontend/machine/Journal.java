package dev.jptx.frontend.machine;

import dev.jptx.frontend.Finding;
import dev.jptx.frontend.Translation;
import dev.jptx.frontend.classfile.BytecodeBlock;
import dev.jptx.frontend.classfile.Method;
import dev.jptx.frontend.state.Kind;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.List;

/**
 * The findings and effects of the interpretation so far. Rolling back to a mark drops those of a
 * discarded attempt.
 */
public final class Journal {
  sealed interface Entry {}

  public record Refused(Finding finding) implements Entry {}

  /** An array in registers met an index that is no constant. */
  public record VariableIndex(Kind.LocalArray array) implements Entry {}

  /** Something would have been simpler had a loop's counter been a constant. */
  public record WantsUnrolling() implements Entry {}

  public record StackAllocation(Kind.LocalArray array, int bytes, Position position)
      implements Entry {}

  /** An array on the stack takes an object of a shape that it has no tag for yet. */
  public record StoresShape(String arrayType, ElementShapes.Shape shape) implements Entry {}

  /** An array on the stack cannot hold an object that it was given. */
  public record StoresOther(String arrayType) implements Entry {}

  /** A call or an array takes room on the {@link ThreadStack}. */
  public record UsesStack() implements Entry {}

  /** An array in memory outlives the trip of the loop that made it. */
  public record Carried(Kind.LocalArray array) implements Entry {}

  /** Two objects of this type were compared by identity, which a merge had given up. */
  public record LostIdentity(String type) implements Entry {}

  /** Inlining this method in itself found no end. */
  public record Recurses(Method method) implements Entry {}

  /** A path that an exception takes to a handler of an enclosing call. */
  public record Thrown(InlinedCall catcher, BytecodeBlock handler, Machine.Path path)
      implements Entry {}

  /** The JVM would initialize a class here. */
  public record Initializes(Translation.Initializer initializer) implements Entry {}

  /** An observable side effect, which must not be left out. */
  public enum Effect implements Entry {
    CHANGES,
    MAY_THROW,
    PRINTS
  }

  /** An array on the stack that takes much of it even at its least length. */
  public record LargeBuffer(int leastBytes) implements Entry {}

  /** Inline PTX, which may be an operation of the whole warp. */
  public record CallsPtx() implements Entry {}

  /** A barrier or a shared array. */
  public record BlockWide(Value instruction, Position position) implements Entry {}

  private final List<Entry> entries = new ArrayList<>();

  public void add(Entry entry) {
    entries.add(entry);
  }

  public int mark() {
    return entries.size();
  }

  public <T extends Entry> List<T> since(int mark, Class<T> type) {
    return entries.subList(mark, entries.size()).stream()
        .filter(type::isInstance)
        .map(type::cast)
        .toList();
  }

  public void rollBack(int mark) {
    entries.subList(mark, entries.size()).clear();
  }
}
