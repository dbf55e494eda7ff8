package dev.jptx.frontend.machine;

import dev.jptx.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** For each type of array, what earlier attempts have seen stored in such arrays on the stack. */
public final class ElementShapes {
  /** An immutable object and all that it reaches, with the types of their values. */
  public record Shape(HeapShape objects, List<Type> types) {}

  private final Map<String, List<Shape>> shapes = new HashMap<>();
  private final Set<String> holdingOthers = new HashSet<>();

  public List<Shape> of(String arrayType) {
    return shapes.getOrDefault(arrayType, List.of());
  }

  /** Whether some such arrays are on the stack, and no attempt has shown that others cannot be. */
  public boolean suitsTheStack(String arrayType) {
    return shapes.containsKey(arrayType) && !holdingOthers.contains(arrayType);
  }

  /** Returns whether it is new. */
  boolean add(String arrayType, Shape shape) {
    List<Shape> known = shapes.computeIfAbsent(arrayType, type -> new ArrayList<>());
    return !known.contains(shape) && known.add(shape);
  }

  /** Notes an object that the stack cannot hold. Returns whether that changes any array's place. */
  boolean addOther(String arrayType) {
    return holdingOthers.add(arrayType) && shapes.containsKey(arrayType);
  }
}
