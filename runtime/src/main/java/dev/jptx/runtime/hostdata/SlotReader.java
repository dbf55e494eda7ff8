package dev.jptx.runtime.hostdata;

import dev.jptx.format.Reading;
import dev.jptx.runtime.device.Arguments;
import dev.jptx.runtime.element.Primitive;
import dev.jptx.runtime.metadata.Metadata;
import dev.jptx.runtime.metadata.Metadata.Parameter;
import dev.jptx.runtime.reflect.Getter;
import dev.jptx.runtime.reflect.UserCode;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Follows the path of one slot, from an argument or a class, and takes a reading at its end. A path
 * that enters a table has many ends, and gives a column: an array with the reading of each.
 * Thread-safe.
 */
final class SlotReader {
  private final Metadata metadata;
  private final int index;
  private final Parameter slot;
  private final Reading reading;
  private final String[] path;

  /** The root, and the place after each step. */
  private final Place[] places;

  /** How many steps lead to a holder: the owner of the last field, or else the value itself. */
  private final int depth;

  /** Null unless it gives a column. */
  private final @Nullable Class<?> columnElement;

  /** What is not of this type reads as null does. */
  private final Class<?> type;

  private final @Nullable ForeseenClasses classes;

  SlotReader(Metadata metadata, int index, UserCode code, Place.Tree tree) {
    this.metadata = metadata;
    this.index = index;
    slot = metadata.parameters[index];
    Metadata.Source source = slot.source();
    reading = source == null ? Reading.VALUE : source.reading();
    type = source == null || source.type().isEmpty() ? Object.class : code.type(source.type());
    classes = source == null ? null : new ForeseenClasses(metadata, slot, source);
    path = slot.path().isEmpty() ? new String[0] : slot.path().split("/", -1);
    places = tree.along(slot, path);
    columnElement = slot.isColumn() ? columnElement() : null;
    depth = end().field != null ? path.length - 1 : path.length;
  }

  private Place end() {
    return places[path.length];
  }

  void read(Arguments arguments, Scratch scratch) {
    if (columnElement != null) {
      arguments.references[index] = column(columnElement, arguments, scratch);
      return;
    }
    if (slot.source() == null) {
      requireParts(arguments, scratch);
    }
    if (slot.isArray()) {
      arguments.references[index] = value(0, arguments, scratch);
    } else {
      arguments.scalars[index] =
          bits(scratch.objectsAt(places[depth], arguments).get(0), 0, arguments, scratch);
    }
  }

  /** The kernel does not test the parts of a record that is passed by value for null. */
  private void requireParts(Arguments arguments, Scratch scratch) {
    Object holder = scratch.objectsAt(places[0], arguments).get(0);
    for (int steps = 1; steps <= path.length; steps++) {
      Getter getter = getter(places[steps], holder);
      if (getter != null && getter.type.isPrimitive()) {
        return;
      }
      holder = scratch.objectsAt(places[steps], arguments).get(0);
      if (holder == null) {
        String name = metadata.nameOf(slot.parameter());
        throw metadata.refusal(
            String.join(".", name, String.join(".", Arrays.copyOf(path, steps))), "is null");
      }
    }
  }

  private static @Nullable Getter getter(Place place, @Nullable Object holder) {
    return place.field == null ? null : place.field.getterFor(holder);
  }

  /** The object at the i-th end of the path. */
  private @Nullable Object value(int i, Arguments arguments, Scratch scratch) {
    Object value = scratch.objectsAt(end(), arguments).get(i);
    return type.isInstance(value) ? value : null;
  }

  /** The reading at the i-th end of the path, in the form of {@link Arguments#scalars}. */
  @SuppressWarnings("EnumOrdinal")
  private long bits(@Nullable Object holder, int i, Arguments arguments, Scratch scratch) {
    Getter last = getter(end(), holder);
    if (last != null && last.type.isPrimitive()) {
      // Two lambdas may capture different types under one name.
      boolean fits = reading == Reading.VALUE && (type == last.type || type == Object.class);
      return fits ? last.bits(holder) : 0;
    }
    Object value = value(i, arguments, scratch);
    if (value == null) {
      return 0;
    }
    return switch (reading) {
      case CLASS -> classes == null ? 1 : classes.numberOf(value);
      case IDENTITY -> scratch.identityOf(value);
      case LENGTH, START -> scratch.lengthAt(end(), i, arguments);
      case FINDS_NULL -> Tables.canFindNull(value) ? 1 : 0;
      case FAILS_AS_ARRAY -> Tables.failsAsArray(value) ? 1 : 0;
      case VALUE -> value instanceof Enum<?> constant ? constant.ordinal() : unbox(value);
    };
  }

  private long unbox(Object value) {
    if (value instanceof Number || value instanceof Boolean || value instanceof Character) {
      return Primitive.unbox(value);
    }
    throw metadata.outdated(slot.name(), "of a number", value.getClass().getSimpleName());
  }

  private Object column(Class<?> element, Arguments arguments, Scratch scratch) {
    List<@Nullable Object> holders = scratch.objectsAt(places[depth], arguments);
    // Where a thread has no element, it reads the first and ignores it.
    int length = Math.max(1, holders.size());
    Object column =
        slot.isStatic()
            ? scratch.staticColumn(index, element, length)
            : Array.newInstance(element, length);
    int start = 0;
    for (int i = 0; i < holders.size(); i++) {
      if (column instanceof Object[] rows) {
        rows[i] = value(i, arguments, scratch);
      } else if (reading == Reading.START) {
        store(column, i, start);
        start += scratch.lengthAt(end(), i, arguments);
      } else {
        store(column, i, bits(holders.get(i), i, arguments, scratch));
      }
    }
    return column;
  }

  /** Whether the path leads through the elements of one of these tables. */
  boolean entersAnyOf(Set<Object> tables, Arguments arguments, Scratch scratch) {
    for (int i = 0; i < depth; i++) {
      if (places[i + 1].field == null
          && scratch.objectsAt(places[i], arguments).stream()
              .anyMatch(table -> isOrViews(table, tables))) {
        return true;
      }
    }
    return false;
  }

  /** A view hides its array, so a list that could be one counts if it has the very elements. */
  @SuppressWarnings("ReferenceEquality")
  private static boolean isOrViews(@Nullable Object table, Set<Object> arrays) {
    if (!(table instanceof List<?> list) || list instanceof ArrayList) {
      return arrays.contains(table);
    }
    Object[] elements = list.toArray();
    return elements.length > 0
        && arrays.stream()
            .anyMatch(array -> Arrays.equals((Object[]) array, elements, (a, b) -> a == b ? 0 : 1));
  }

  private Class<?> columnElement() {
    return slot.hasRows() ? type : Primitive.of(slot.element().charAt(0)).type();
  }

  private static void store(Object column, int i, long bits) {
    if (column instanceof int[] ints) {
      ints[i] = (int) bits;
    } else if (column instanceof double[] doubles) {
      doubles[i] = Double.longBitsToDouble(bits);
    } else if (column instanceof float[] floats) {
      floats[i] = Float.intBitsToFloat((int) bits);
    } else if (column instanceof long[] longs) {
      longs[i] = bits;
    } else if (column instanceof short[] shorts) {
      shorts[i] = (short) bits;
    } else if (column instanceof char[] chars) {
      chars[i] = (char) bits;
    } else if (column instanceof byte[] bytes) {
      bytes[i] = (byte) bits;
    } else {
      ((boolean[]) column)[i] = bits != 0;
    }
  }

  /** After a {@link #read} of static data, whether every later one would give the same. */
  boolean isConstant() {
    for (int i = 1; i < places.length; i++) {
      PathStep step = places[i].field;
      if (step == null || !step.isConstant()) {
        return false;
      }
    }
    return reading == Reading.VALUE || reading == Reading.CLASS;
  }

  /** Whether the static field that it starts from holds a null. */
  boolean startsAtNull() {
    Getter root = getter(places[1], this);
    return root != null && !root.type.isPrimitive() && root.reference(null) == null;
  }
}
