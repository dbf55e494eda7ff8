package dev.jptx;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;

/** The way from a class, through final fields, to a value that a kernel reads. */
final class StaticField {
  private final Metadata metadata;
  private final Metadata.Static datum;
  private final List<Getter> steps = new ArrayList<>();

  StaticField(Metadata metadata, Metadata.Static datum, UserCode code) {
    this.metadata = metadata;
    this.datum = datum;
    try {
      for (String step : datum.slot().path().split("/", -1)) {
        int dot = step.lastIndexOf('.');
        Class<?> owner = code.named(dot < 0 ? datum.className() : step.substring(0, dot));
        Field field = owner.getDeclaredField(step.substring(dot + 1));
        steps.add(new Getter(code, field));
      }
    } catch (ReflectiveOperationException e) {
      throw new DeviceException(
          "cannot load %s: a field that it reads is gone (%s); rebuild the project from clean"
              .formatted(metadata.name, e),
          e);
    }
  }

  /** Such as {@code com.example.Scene.ORIGIN.x}. */
  String name() {
    return name(steps.size());
  }

  private String name(int length) {
    StringBuilder name = new StringBuilder(datum.className());
    for (Getter step : steps.subList(0, length)) {
      name.append('.').append(step.name);
    }
    return name.toString();
  }

  /** A primitive, a box or an enum, in the form of {@link Arguments#scalars}. */
  @SuppressWarnings("EnumOrdinal")
  long bits() {
    Getter last = steps.get(steps.size() - 1);
    if (last.type.isPrimitive()) {
      return last.bits(follow(steps.size() - 1));
    }
    Object value = reference();
    return value instanceof Enum<?> constant ? constant.ordinal() : Primitive.unbox(value);
  }

  Object reference() {
    return follow(steps.size());
  }

  private Object follow(int length) {
    Object value = this; // A static field needs no owner.
    for (int i = 0; i < length; i++) {
      value = steps.get(i).reference(value);
      if (value == null) {
        throw nullAt(name(i + 1));
      }
    }
    return value;
  }

  IllegalStateException nullAt(String place) {
    return new IllegalStateException(
        "%s reads %s, but %s is null, and static data on a device has no nulls"
            .formatted(metadata.name, name(), place));
  }
}
