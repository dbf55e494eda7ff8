package dev.jptx;

import dev.jptx.spi.KernelStub;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What one device has worked out about the user's records and enums. Thread-safe. */
final class Layouts {
  private final Map<Module, KernelStub> launchers = new ConcurrentHashMap<>();
  private final Map<Class<?>, Element> elements = new ConcurrentHashMap<>();

  /** A launcher lends its access to the arrays of its module's records. */
  void introduce(KernelStub stub) {
    launchers.putIfAbsent(stub.getClass().getModule(), stub);
  }

  /** The layout of a record that the host names, with no launcher at hand. */
  Element of(Class<?> type) {
    if (!type.isRecord()) {
      throw new IllegalArgumentException(type.getTypeName() + " is not a record class");
    }
    return of(type, new UserCode(launchers.get(type.getModule())));
  }

  /** A type that is not flat is an {@link IllegalArgumentException}. */
  Element of(Class<?> type, UserCode code) {
    return type.isPrimitive() ? Primitive.of(type) : composite(type, code, new ArrayList<>());
  }

  private Element composite(Class<?> type, UserCode code, List<Class<?>> enclosing) {
    Element element = elements.get(type);
    if (element == null) {
      element = type.isEnum() ? new Ordinal(type) : struct(type, code, enclosing);
      elements.put(type, element);
    }
    return element;
  }

  private Struct struct(Class<?> type, UserCode code, List<Class<?>> enclosing) {
    if (!type.isRecord() || enclosing.contains(type)) {
      throw new IllegalArgumentException(
          "a device cannot store a %s%s; an array's records hold only primitives, enums and other such records"
              .formatted(
                  type.getTypeName(),
                  enclosing.isEmpty() ? "" : " in a " + enclosing.get(0).getTypeName()));
    }
    enclosing.add(type);
    List<Element> parts = new ArrayList<>();
    for (RecordComponent component : type.getRecordComponents()) {
      Class<?> part = component.getType();
      parts.add(part.isPrimitive() ? Primitive.of(part) : composite(part, code, enclosing));
    }
    enclosing.remove(type);
    return new Struct(type, code, code.components(type), parts);
  }
}
