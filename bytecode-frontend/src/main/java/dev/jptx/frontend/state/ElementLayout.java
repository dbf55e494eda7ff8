package dev.jptx.frontend.state;

import dev.jptx.format.StoredType;
import dev.jptx.format.StructLayout;
import dev.jptx.frontend.classfile.Classes;
import dev.jptx.frontend.classfile.Descriptors;
import dev.jptx.frontend.classfile.PrimitiveType;
import dev.jptx.frontend.classfile.RuntimeClasses;
import java.util.List;
import java.util.Optional;

/** How a Java value lies in an array's memory. A record lies as a C struct does. */
public sealed interface ElementLayout extends StoredType {
  /** The descriptor of its Java type. */
  String type();

  /** Empty unless the type is a primitive, an enum, or a record of those. */
  static Optional<ElementLayout> flat(Classes classes, String type) {
    return new FlatDescriptors(classes).isFlat(type)
        ? Optional.of(ofFlat(classes, type))
        : Optional.empty();
  }

  /** Of an array of any dimension. Empty unless its innermost elements are {@link #flat}. */
  static Optional<ElementLayout> ofJavaArray(Classes classes, String arrayType) {
    String type = arrayType.substring(1);
    return type.startsWith("[")
        ? ofJavaArray(classes, type).map(element -> new Row(type, element))
        : flat(classes, type);
  }

  /** Here {@code typeArgument} is the {@code R} of a {@code RecordArray<R>}. */
  static Optional<ElementLayout> ofDeviceArray(
      Classes classes, String type, Optional<String> typeArgument) {
    return RuntimeClasses.storedBy(type)
        .map(PrimitiveType::descriptor)
        .or(() -> typeArgument)
        .flatMap(element -> flat(classes, element));
  }

  private static ElementLayout ofFlat(Classes classes, String type) {
    if (!Descriptors.isReference(type)) {
      return new Plain(PrimitiveType.of(type));
    }
    String className = Descriptors.internalName(type);
    if (classes.isEnum(className)) {
      return new Ordinal(type);
    }
    List<ElementLayout> fields =
        classes.instanceFields(className).stream()
            .map(field -> ofFlat(classes, field.descriptor()))
            .toList();
    return new Struct(type, fields, StructLayout.of(fields));
  }

  record Plain(PrimitiveType primitive) implements ElementLayout {
    @Override
    public String type() {
      return primitive.descriptor();
    }

    @Override
    public int size() {
      return primitive.cell().bytes();
    }

    @Override
    public int alignment() {
      return size();
    }

    @Override
    public String signature() {
      return primitive.descriptor();
    }
  }

  record Ordinal(String type) implements ElementLayout {
    @Override
    public int size() {
      return Integer.BYTES;
    }

    @Override
    public int alignment() {
      return size();
    }

    @Override
    public String signature() {
      return ENUM;
    }
  }

  record Struct(String type, List<ElementLayout> fields, StructLayout layout)
      implements ElementLayout {
    @Override
    public int size() {
      return layout.size();
    }

    @Override
    public int alignment() {
      return layout.alignment();
    }

    public int offsetOf(int field) {
      return layout.offsets().get(field);
    }

    @Override
    public String signature() {
      return layout.signature();
    }
  }

  /** Room for the values of one of several objects. Only arrays on a thread's stack have it. */
  record Tagged(String type, int size, int alignment) implements ElementLayout {
    @Override
    public String signature() {
      throw new IllegalStateException(type + " never leaves its thread");
    }
  }

  /** A row of an array of arrays: its address, then its length. */
  record Row(String type, ElementLayout element) implements ElementLayout {
    @Override
    public int size() {
      return ROW_BYTES;
    }

    @Override
    public int alignment() {
      return Long.BYTES;
    }

    @Override
    public String signature() {
      return ROW + element.signature();
    }
  }
}
