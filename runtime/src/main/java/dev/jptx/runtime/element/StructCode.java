package dev.jptx.runtime.element;

import static java.lang.invoke.MethodHandles.explicitCastArguments;
import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.foldArguments;
import static java.lang.invoke.MethodHandles.insertArguments;
import static java.lang.invoke.MethodType.methodType;

import dev.jptx.runtime.element.Struct.Component;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;

/**
 * Joins a record's getters and constructors into handles for the whole record, which the JIT
 * compiles as it would the same code in Java. Each takes a buffer and the record's place in it.
 */
final class StructCode {
  private static final MethodType VISIT =
      methodType(void.class, ByteBuffer.class, int.class, Object.class);

  private StructCode() {}

  /** Also takes a record, and puts its components there. */
  static MethodHandle storer(Struct struct) {
    return visitor("put", struct, 0);
  }

  /** Also takes a record, and throws unless it has the components that are there. */
  static MethodHandle verifier(Struct struct) {
    return visitor("require", struct, 0);
  }

  /** Gives a new record of the components that are there. */
  static MethodHandle maker(Struct struct) {
    return maker(struct, 0).asType(methodType(Object.class, ByteBuffer.class, int.class));
  }

  /** Hands the action the bits of each primitive and enum. */
  private static MethodHandle visitor(String action, Element element, int offset) {
    if (!(element instanceof Struct struct)) {
      MethodHandle visit = leaf(action, element, offset, void.class, long.class);
      return element instanceof Ordinal
          ? filterArguments(visit, 2, find("ordinal", methodType(long.class, Object.class)))
          : visit;
    }
    MethodHandle all = MethodHandles.empty(VISIT);
    for (Component part : struct.components) {
      MethodHandle visit = visitor(action, part.element(), offset + part.offset());
      all = foldArguments(filterArguments(visit, 2, part.getter().handle), all);
    }
    return all;
  }

  private static MethodHandle maker(Element element, int offset) {
    MethodType wanted = methodType(element.type(), ByteBuffer.class, int.class);
    if (!(element instanceof Struct struct)) {
      return explicitCastArguments(loader(element, offset), wanted);
    }
    Component[] parts = struct.components;
    MethodHandle make = struct.constructor;
    for (int i = parts.length - 1; i >= 0; i--) {
      MethodHandle part = maker(parts[i].element(), offset + parts[i].offset());
      // The last gives way to the buffer and the place, since a handle has only 254 parameters.
      make =
          i == parts.length - 1
              ? MethodHandles.collectArguments(make, i, part)
              : foldArguments(make, i, part);
    }
    return parts.length > 0 ? make : MethodHandles.dropArguments(make, 0, wanted.parameterList());
  }

  private static MethodHandle loader(Element element, int offset) {
    if (element == Primitive.FLOAT) {
      return leaf("getFloat", element, offset, float.class);
    } else if (element == Primitive.DOUBLE) {
      return leaf("getDouble", element, offset, double.class);
    }
    return element == Primitive.BOOLEAN || element instanceof Ordinal
        ? leaf("getObject", element, offset, Object.class)
        : leaf("get", element, offset, long.class);
  }

  /** The JIT takes a record's fields for constants, and an enum's not. */
  private record Leaf(Element element, int size, int offset) {}

  private static MethodHandle leaf(
      String name, Element element, int offset, Class<?> result, Class<?>... more) {
    MethodType type =
        methodType(result, Leaf.class, ByteBuffer.class, int.class).appendParameterTypes(more);
    return insertArguments(find(name, type), 0, new Leaf(element, element.size(), offset));
  }

  private static MethodHandle find(String name, MethodType type) {
    try {
      return MethodHandles.lookup().findStatic(StructCode.class, name, type);
    } catch (ReflectiveOperationException impossible) {
      throw new LinkageError(name, impossible);
    }
  }

  static void put(Leaf leaf, ByteBuffer bytes, int at, long bits) {
    Primitive.putBits(bytes, at + leaf.offset, leaf.size, bits);
  }

  /** One NaN may stand for another, and any byte but zero for true. */
  static void require(Leaf leaf, ByteBuffer bytes, int at, long bits) {
    if ((bits ^ get(leaf, bytes, at)) << (Long.SIZE - Byte.SIZE * leaf.size) != 0
        && !(leaf.element instanceof Primitive type
            && type.box(bits).equals(getObject(leaf, bytes, at)))) {
      throw new IllegalStateException();
    }
  }

  static long get(Leaf leaf, ByteBuffer bytes, int at) {
    return Primitive.getBits(bytes, at + leaf.offset, leaf.size);
  }

  static float getFloat(Leaf leaf, ByteBuffer bytes, int at) {
    return bytes.getFloat(at + leaf.offset);
  }

  static double getDouble(Leaf leaf, ByteBuffer bytes, int at) {
    return bytes.getDouble(at + leaf.offset);
  }

  static Object getObject(Leaf leaf, ByteBuffer bytes, int at) {
    return leaf.element.load(bytes, at + leaf.offset);
  }

  @SuppressWarnings("EnumOrdinal")
  static long ordinal(Object constant) {
    return ((Enum<?>) constant).ordinal();
  }
}
