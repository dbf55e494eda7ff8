package dev.jptx.frontend.state;

import dev.jptx.frontend.classfile.BytecodeBlock;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One call's locals, then its stack. The second slot of a long or double is null. */
public final class Frame {
  private final int locals;
  private @Nullable AbstractValue[] slots;
  private int height;

  public Frame(int locals) {
    this(new AbstractValue[locals], locals, locals);
  }

  private Frame(@Nullable AbstractValue[] slots, int locals, int height) {
    this.slots = slots;
    this.locals = locals;
    this.height = height;
  }

  public Frame copy() {
    return new Frame(slots.clone(), locals, height);
  }

  /** Only those below {@link #height} count. */
  public @Nullable AbstractValue[] slots() {
    return slots;
  }

  /** The slots that count. */
  public List<@Nullable AbstractValue> values() {
    return Arrays.asList(slots).subList(0, height);
  }

  public int height() {
    return height;
  }

  public int localCount() {
    return locals;
  }

  public AbstractValue local(int index) {
    return Objects.requireNonNull(slots[index]);
  }

  public void setLocal(int index, AbstractValue value) {
    slots[index] = value;
  }

  /** Forgets the locals that the block does not need, so that they cannot hinder a merge. */
  public void keepOnlyNeededBy(BytecodeBlock block) {
    for (int i = 0; i < locals; i++) {
      slots[i] = block.needs(i) ? slots[i] : null;
    }
  }

  public void push(AbstractValue value, int size) {
    grow(size);
    slots[height - 1] = null;
    slots[height - size] = value;
  }

  public AbstractValue pop() {
    height -= slots[height - 1] == null ? 2 : 1;
    return Objects.requireNonNull(slots[height]);
  }

  /** The top values, deepest first. */
  public List<AbstractValue> pop(int count) {
    AbstractValue[] values = new AbstractValue[count];
    for (int i = count - 1; i >= 0; i--) {
      values[i] = pop();
    }
    return Arrays.asList(values);
  }

  /** Drops slots, or takes back those that were just popped. */
  public void setHeight(int height) {
    this.height = height;
  }

  /** Copies the top {@code size} slots to beneath the {@code depth} slots below them. */
  public void duplicate(int size, int depth) {
    int start = height - size - depth;
    grow(size);
    System.arraycopy(slots, start, slots, start + size, size + depth);
    System.arraycopy(slots, height - size, slots, start, size);
  }

  private void grow(int size) {
    height += size;
    if (height > slots.length) {
      slots = Arrays.copyOf(slots, height + 4);
    }
  }
}
