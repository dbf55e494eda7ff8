package dev.jptx.runtime.element;

import dev.jptx.format.StructLayout;
import dev.jptx.runtime.reflect.Getter;
import dev.jptx.runtime.reflect.UserCode;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A flat record, stored as a C struct. Thread-safe, unless it has a sentinel. */
public final class Struct extends Composite {
  record Component(Getter getter, Element element, int offset) {}

  /** Made at their first use, since each takes milliseconds. Threads that race make the same. */
  private static final class Handles {
    @Nullable MethodHandle store;
    @Nullable MethodHandle make;
    @Nullable MethodHandle verify;
  }

  final Component[] components;
  final MethodHandle constructor;
  private final Handles handles;
  private final boolean isNested;
  private final int alignment;
  private final int size;
  private final String signature;

  /** Zeros to write under the components; null if they leave no gap. */
  private final byte @Nullable [] padding;

  private final ByteBuffer scratch;

  /** The bytes that stand for an element that is or holds null; null if none is allowed. */
  private final byte @Nullable [] sentinel;

  Struct(Class<?> type, UserCode code, List<Getter> fields, List<Element> elements) {
    super(type);
    components = new Component[fields.size()];
    List<Class<?>> types = new ArrayList<>();
    StructLayout layout = StructLayout.of(elements);
    boolean nested = false;
    for (int i = 0; i < components.length; i++) {
      components[i] = new Component(fields.get(i), elements.get(i), layout.offsets().get(i));
      types.add(elements.get(i).type());
      nested |= elements.get(i) instanceof Composite;
    }
    isNested = nested;
    handles = new Handles();
    alignment = layout.alignment();
    size = layout.size();
    signature = layout.signature();
    padding = dataSize() < size ? new byte[size] : null;
    scratch = buffer();
    sentinel = null;
    try {
      constructor =
          code.lookupIn(type).findConstructor(type, MethodType.methodType(void.class, types));
    } catch (ReflectiveOperationException e) {
      throw code.hidden(type, "the constructor", e);
    }
  }

  /**
   * The same layout for the copy of a Java array, which may hold nulls. Unpacking over the array
   * that was packed leaves alone each element whose bytes are unchanged.
   */
  public Struct(Struct plain, byte[] sentinel) {
    super(plain.type());
    components = plain.components;
    constructor = plain.constructor;
    handles = plain.handles;
    isNested = plain.isNested;
    alignment = plain.alignment;
    size = plain.size;
    signature = plain.signature;
    padding = plain.padding;
    scratch = buffer();
    this.sentinel = sentinel;
  }

  private ByteBuffer buffer() {
    return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public int alignment() {
    return alignment;
  }

  @Override
  public String signature() {
    return signature;
  }

  /** Whether this is the layout of a Java array's copy. */
  public boolean hasSentinel() {
    return sentinel != null;
  }

  /** The bytes that a store changes: all but the padding. */
  public int dataSize() {
    int bytes = 0;
    for (Component component : components) {
      bytes +=
          component.element() instanceof Struct inner
              ? inner.dataSize()
              : component.element().size();
    }
    return bytes;
  }

  @Override
  public @Nullable String nullPath(@Nullable Object value) {
    if (value == null) {
      return "";
    }
    return isNested ? nestedNullPath(value) : null;
  }

  private @Nullable String nestedNullPath(Object value) {
    for (Component component : components) {
      if (component.element() instanceof Composite inner) {
        String nullPath = inner.nullPath(component.getter().reference(value));
        if (nullPath != null) {
          return "." + component.getter().name + nullPath;
        }
      }
    }
    return null;
  }

  @Override
  void store(ByteBuffer bytes, int at, Object value) {
    if (padding != null) {
      bytes.put(at, padding);
    }
    MethodHandle store = handles.store;
    if (store == null) {
      store = handles.store = StructCode.storer(this);
    }
    try {
      store.invokeExact(bytes, at, value);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }

  /** Java has no way to make a record but its constructor, which may refuse or alter the values. */
  @Override
  public Object load(ByteBuffer bytes, int at) {
    MethodHandle make = handles.make;
    MethodHandle verify = handles.verify;
    if (make == null || verify == null) {
      make = handles.make = StructCode.maker(this);
      verify = handles.verify = StructCode.verifier(this);
    }
    Object made = null;
    try {
      made = (Object) make.invokeExact(bytes, at);
      verify.invokeExact(bytes, at, made);
      return made;
    } catch (VirtualMachineError e) {
      throw e;
    } catch (Throwable e) {
      throw made == null
          ? unreadable("refuses", bytes, at, e)
          : unreadable("changes", bytes, at, null);
    }
  }

  /** Throws instead if a component is to blame. */
  private IllegalStateException unreadable(
      String verb, ByteBuffer bytes, int at, @Nullable Throwable cause) {
    Object[] values = new Object[components.length];
    Arrays.setAll(values, i -> components[i].element().load(bytes, at + components[i].offset()));
    return new IllegalStateException(
        ("cannot read a %s from device memory: its canonical constructor %s the stored values %s;"
                + " move that logic to a static factory")
            .formatted(type().getName(), verb, Arrays.toString(values)),
        cause);
  }

  /** A new record for zeroed memory. */
  public Object zero() {
    return load(buffer(), 0);
  }

  /** If the constructor refuses zeros, nulls stand for them until they are read. */
  @Override
  public Object zeros(int length) {
    Object[] array = (Object[]) newArray(length);
    try {
      Arrays.fill(array, zero());
      return array;
    } catch (IllegalStateException refused) {
      return array;
    }
  }

  @Override
  public void pack(Object array, int offset, int count, ByteBuffer bytes) {
    for (int i = 0; i < count; i++) {
      storeOrSentinel(bytes, i * size, ((Object[]) array)[offset + i]);
    }
  }

  private void storeOrSentinel(ByteBuffer bytes, int at, Object value) {
    if (sentinel != null && nullPath(value) != null) {
      bytes.put(at, sentinel);
    } else {
      store(bytes, at, value);
    }
  }

  @Override
  public void unpack(ByteBuffer bytes, Object array, int offset, int count) {
    Object[] values = (Object[]) array;
    for (int i = 0; i < count; i++) {
      if (sentinel == null || differs(bytes, i * size, values[offset + i])) {
        values[offset + i] = load(bytes, i * size);
      }
    }
  }

  private boolean differs(ByteBuffer bytes, int at, Object before) {
    storeOrSentinel(scratch, 0, before);
    return !scratch.equals(bytes.slice(at, size));
  }
}
