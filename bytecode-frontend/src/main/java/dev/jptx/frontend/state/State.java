package dev.jptx.frontend.state;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one path has computed: a frame for each inlined call, and every object's fields. */
public final class State {
  // Copies share the frames below the top one, and the arrays of fields. Neither is ever changed.
  private final List<Frame> frames;
  private final Map<AbstractObject, AbstractValue[]> fields;

  public State(List<Frame> frames, Map<AbstractObject, AbstractValue[]> fields) {
    this.frames = frames;
    this.fields = fields;
  }

  /** The launch has a frame too. Its one local is {@link #dynamicSharedUsed}. */
  public static State atLaunch(AbstractValue zero) {
    State state = new State(new ArrayList<>(List.of(new Frame(1))), new HashMap<>());
    state.setDynamicSharedUsed(zero);
    return state;
  }

  /** How many bytes the dynamic shared arrays so far take. */
  public AbstractValue dynamicSharedUsed() {
    return frames.get(0).local(0);
  }

  public void setDynamicSharedUsed(AbstractValue bytes) {
    frames.set(0, frames.get(0).copy());
    frames.get(0).setLocal(0, bytes);
  }

  public State copy() {
    State copy = new State(new ArrayList<>(frames), new HashMap<>(fields));
    copy.ownTopFrame();
    return copy;
  }

  public int objectCount() {
    return fields.size();
  }

  public List<Frame> frames() {
    return frames;
  }

  public Frame frame() {
    return frames.get(frames.size() - 1);
  }

  public void call(Frame frame) {
    frames.add(frame);
  }

  public void returnTo(int depth) {
    frames.subList(depth, frames.size()).clear();
    ownTopFrame();
  }

  private void ownTopFrame() {
    frames.set(frames.size() - 1, frame().copy());
  }

  public List<AbstractValue> fields(AbstractObject entity) {
    return List.of(arrayOf(entity));
  }

  public AbstractValue field(AbstractObject entity, int index) {
    return arrayOf(entity)[index];
  }

  public void setFields(AbstractObject entity, List<? extends AbstractValue> values) {
    fields.put(entity, values.toArray(new AbstractValue[0]));
  }

  public void setField(AbstractObject entity, int index, AbstractValue value) {
    AbstractValue[] changed = arrayOf(entity).clone();
    changed[index] = value;
    fields.put(entity, changed);
  }

  /** How many slots and fields refer to each object that the frames reach. */
  public Map<AbstractObject, Integer> referrers() {
    List<@Nullable AbstractValue> slots = new ArrayList<>();
    frames.forEach(frame -> slots.addAll(frame.values()));
    return referrers(slots);
  }

  /** The same for the objects that some operands reach, counting those operands. */
  public Map<AbstractObject, Integer> referrers(List<? extends @Nullable AbstractValue> roots) {
    Map<AbstractObject, Integer> counts = new HashMap<>();
    Deque<AbstractObject> pending = new ArrayDeque<>(AbstractValue.objectsAmong(roots));
    while (!pending.isEmpty()) {
      AbstractObject object = pending.pop();
      if (counts.merge(object, 1, Integer::sum) == 1) {
        pending.addAll(AbstractValue.objectsAmong(fields(object)));
      }
    }
    return counts;
  }

  /** In no particular order. */
  public List<AbstractObject> mutableObjects() {
    return fields.keySet().stream().filter(entity -> !entity.kind().isImmutable()).toList();
  }

  private AbstractValue[] arrayOf(AbstractObject entity) {
    return Objects.requireNonNull(fields.get(entity));
  }
}
