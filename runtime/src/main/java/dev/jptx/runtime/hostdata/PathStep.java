package dev.jptx.runtime.hostdata;

import dev.jptx.DeviceException;
import dev.jptx.format.Reading;
import dev.jptx.runtime.metadata.Metadata;
import dev.jptx.runtime.reflect.Getter;
import dev.jptx.runtime.reflect.UserCode;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;

/** One field on the way to a value. It is looked up when it is first followed. Thread-safe. */
final class PathStep {
  private record Found(Class<?> owner, Getter getter, boolean isConstant) {}

  final String name;
  private final Metadata metadata;
  private final UserCode code;
  private final boolean isStatic;

  /** Null if the object's own class declares the field, as a record's or a lambda's does. */
  private final @Nullable Class<?> owner;

  /** Threads that race to set it find the same, and its fields are final. */
  private @Nullable Found found;

  PathStep(Metadata metadata, UserCode code, String className, String name, boolean isStatic) {
    this.metadata = metadata;
    this.code = code;
    this.name = name;
    this.isStatic = isStatic;
    try {
      owner = className.isEmpty() ? null : code.named(className);
    } catch (ClassNotFoundException e) {
      throw gone(e);
    }
  }

  /** Null if there is no such field in {@code holder}, which is of some other class. */
  @Nullable Getter getterFor(@Nullable Object holder) {
    if (holder == null) {
      return null;
    }
    Class<?> type = owner != null ? owner : holder.getClass();
    if (!isStatic && !type.isInstance(holder)) {
      return null;
    }
    Found known = found;
    if (known == null || known.owner != type) {
      known = find(type);
      if (known == null) {
        return null;
      }
      found = known;
    }
    return known.getter;
  }

  @Nullable Object follow(@Nullable Object holder) {
    Getter getter = getterFor(holder);
    return getter == null || getter.type.isPrimitive() ? null : getter.reference(holder);
  }

  private @Nullable Found find(Class<?> type) {
    if (name.equals(Reading.CONTENT)) {
      return new Found(type, Getter.ofAtomic(type), false);
    }
    try {
      Field field = type.getDeclaredField(name);
      // Reflection can set a final field, unless it is static or a record's.
      boolean isConstant = Modifier.isFinal(field.getModifiers()) && (isStatic || type.isRecord());
      return new Found(type, new Getter(code, field), isConstant);
    } catch (NoSuchFieldException e) {
      if (owner == null && name.startsWith("arg$")) {
        return null; // What a lambda would have captured, had the object been that lambda.
      }
      throw gone(e);
    }
  }

  /** Whether it gives the same for one holder every time. One that was never reached does. */
  boolean isConstant() {
    Found known = found;
    return known == null || known.isConstant;
  }

  private DeviceException gone(ReflectiveOperationException cause) {
    return new DeviceException(
        "cannot load %s: a field that it reads is gone (%s); rebuild the project from clean"
            .formatted(metadata.name, cause),
        cause);
  }
}
