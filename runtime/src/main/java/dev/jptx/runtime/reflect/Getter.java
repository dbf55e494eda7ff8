package dev.jptx.runtime.reflect;

import dev.jptx.DeviceException;
import dev.jptx.runtime.device.Arguments;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;

/** Reads a field of the user's, without boxing. For a static field, the owner is ignored. */
public final class Getter {
  public final String name;
  public final Class<?> type;

  /** Takes an {@code Object}, and gives what {@link #bits} or {@link #reference} does. */
  public final MethodHandle handle;

  /** A field that its module hides is a {@link DeviceException}. */
  public Getter(UserCode code, Field field) {
    name = field.getName();
    type = field.getType();
    MethodHandle read;
    try {
      read = code.getter(field);
      if (type == float.class) {
        read = toBits(read, Float.class, "floatToRawIntBits", int.class);
      } else if (type == double.class) {
        read = toBits(read, Double.class, "doubleToRawLongBits", long.class);
      }
    } catch (ReflectiveOperationException e) {
      throw code.hidden(field.getDeclaringClass(), "the field " + name, e);
    }
    if (Modifier.isStatic(field.getModifiers())) {
      read = MethodHandles.dropArguments(read, 0, Object.class);
    }
    handle = erased(read);
  }

  private Getter(String name, MethodHandle read) {
    this.name = name;
    type = read.type().returnType();
    handle = erased(read);
  }

  /** Reads what an {@code AtomicReference} or one of its kin holds. */
  public static Getter ofAtomic(Class<?> atomic) {
    try {
      return new Getter("get", MethodHandles.publicLookup().unreflect(atomic.getMethod("get")));
    } catch (ReflectiveOperationException e) {
      throw new DeviceException(atomic.getName() + " is none of the JDK's atomic classes", e);
    }
  }

  private MethodHandle erased(MethodHandle read) {
    Class<?> result = type.isPrimitive() ? long.class : Object.class;
    return MethodHandles.explicitCastArguments(read, MethodType.methodType(result, Object.class));
  }

  private MethodHandle toBits(MethodHandle read, Class<?> box, String method, Class<?> bits)
      throws ReflectiveOperationException {
    return MethodHandles.filterReturnValue(
        read, MethodHandles.lookup().findStatic(box, method, MethodType.methodType(bits, type)));
  }

  /** A primitive field, in the form of {@link Arguments#scalars}. */
  public long bits(@Nullable Object owner) {
    try {
      return (long) handle.invokeExact(owner);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  public @Nullable Object reference(@Nullable Object owner) {
    try {
      return (Object) handle.invokeExact(owner);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** Only a class's initialization can fail here, and that is an {@link Error}. */
  private static Error unchecked(Throwable thrown) {
    return thrown instanceof Error error ? error : new AssertionError(thrown);
  }
}
