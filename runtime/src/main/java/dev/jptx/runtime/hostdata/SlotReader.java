package dev.jptx.runtime.hostdata;

import dev.jptx.format.Reading;
import dev.jptx.runtime.device.Arguments;
import dev.jptx.runtime.element.Primitive;
import dev.jptx.runtime.metadata.Metadata;
import dev.jptx.runtime.metadata.Metadata.Parameter;
import dev.jptx.runtime.reflect.Getter;
import dev.jptx.runtime.reflect.UserCode;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Collection;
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
      arguments.references[index] = typed(scratch.objectsAt(end(), arguments).get(0));
    } else {
      takeReadings(0, 1, arguments, scratch);
      arguments.scalars[index] = scratch.readings[0];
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

  private @Nullable Object typed(@Nullable Object value) {
    return type.isInstance(value) ? value : null;
  }

  /** Fills {@link Scratch#readings} from so many ends of the path. */
  private void takeReadings(int from, int count, Arguments arguments, Scratch scratch) {
    long[] bits = scratch.readings;
    PathStep last = end().field;
    Arrays.fill(bits, 0, count, 0);
    if (last != null
        && readPrimitives(last, scratch.objectsAt(places[depth], arguments), from, count, bits)) {
      return;
    }
    ObjectList values = scratch.objectsAt(end(), arguments);
    if (reading == Reading.CLASS) {
      readClasses(values, from, count, bits);
      return;
    }
    for (int i = 0; i < count; i++) {
      Object value = typed(values.get(from + i));
      if (value != null) {
        bits[i] =
            reading == Reading.VALUE ? unbox(value) : measure(value, from + i, arguments, scratch);
      }
    }
  }

  /** Tells whether that was all, because no holder has an object in that field. */
  private boolean readPrimitives(
      PathStep field, ObjectList holders, int from, int count, long[] bits) {
    boolean isAll = true;
    for (int i = 0; i < count; i++) {
      Object holder = holders.get(from + i);
      Getter getter = field.getterFor(holder);
      if (getter == null) {
        continue;
      }
      // Two lambdas may capture different types under one name.
      if (!getter.type.isPrimitive()) {
        isAll = false;
      } else if (reading == Reading.VALUE && (type == getter.type || type == Object.class)) {
        bits[i] = getter.bits(holder);
      }
    }
    return isAll;
  }

  private void readClasses(ObjectList values, int from, int count, long[] numbers) {
    Class<?> known = null;
    int number = 0;
    for (int i = 0; i < count; i++) {
      Object value = values.get(from + i);
      if (value == null) {
        continue;
      }
      if (value.getClass() != known) {
        number = !type.isInstance(value) ? 0 : classes == null ? 1 : classes.numberOf(value);
        known = classes != null && classes.isSearched ? null : value.getClass();
      }
      numbers[i] = number;
    }
  }

  /** The reading of the object at the i-th end of the path. */
  private long measure(Object value, int i, Arguments arguments, Scratch scratch) {
    return switch (reading) {
      case IDENTITY -> scratch.identityOf(value);
      case LENGTH, START -> scratch.lengthAt(end(), i, arguments);
      case FINDS_NULL -> Tables.canFindNull(value) ? 1 : 0;
      case FAILS_AS_ARRAY -> Tables.failsAsArray(value) ? 1 : 0;
      case VALUE, CLASS -> throw new AssertionError(reading);
    };
  }

  @SuppressWarnings("EnumOrdinal")
  private long unbox(Object value) {
    if (value instanceof Number || value instanceof Boolean || value instanceof Character) {
      return Primitive.unbox(value);
    } else if (value instanceof Enum<?> constant) {
      return constant.ordinal();
    }
    throw metadata.outdated(slot.name(), "of a number", value.getClass().getSimpleName());
  }

  private Object column(Class<?> element, Arguments arguments, Scratch scratch) {
    Object column = scratch.filledColumn(index);
    if (column == null) {
      column = element == char.class ? characters(arguments, scratch) : null;
    }
    if (column == null) {
      column = readings(element, arguments, scratch);
    }
    scratch.isFilled[index] = slot.isStatic();
    return column;
  }

  private Object newColumn(Class<?> element, int count, Scratch scratch) {
    // Where a thread has no element, it reads the first and ignores it.
    int length = Math.max(1, count);
    return slot.isStatic()
        ? scratch.staticColumn(index, element, length)
        : Array.newInstance(element, length);
  }

  /**
   * Null unless the path ends in the elements of strings, which cannot change and need no boxes.
   */
  private @Nullable Object characters(Arguments arguments, Scratch scratch) {
    if (reading != Reading.VALUE || end().field != null || end().isValues) {
      return null;
    }
    ObjectList tables = scratch.objectsAt(places[depth - 1], arguments);
    int count = 0;
    for (int i = 0; i < tables.size(); i++) {
      if (tables.get(i) instanceof String text) {
        count = Math.addExact(count, text.length());
      } else if (tables.get(i) != null) {
        return null;
      }
    }
    char[] column = (char[]) newColumn(char.class, count, scratch);
    for (int i = 0, at = 0; i < tables.size(); i++) {
      if (tables.get(i) instanceof String text) {
        text.getChars(0, text.length(), column, at);
        at += text.length();
      }
    }
    return column;
  }

  private Object readings(Class<?> element, Arguments arguments, Scratch scratch) {
    int ends = scratch.objectsAt(places[depth], arguments).size();
    Object column = newColumn(element, ends, scratch);
    if (column instanceof Object[] rows) {
      ObjectList values = scratch.objectsAt(end(), arguments);
      rows[0] = null; // A static column is reused, also when it has no rows left.
      for (int i = 0; i < ends; i++) {
        rows[i] = typed(values.get(i));
      }
    } else if (reading == Reading.START) {
      for (int i = 0, start = 0; i < ends; i++) {
        ((int[]) column)[i] = start;
        start += scratch.lengthAt(end(), i, arguments);
      }
    } else {
      for (int from = 0, count; from < ends; from += count) {
        count = Math.min(scratch.readings.length, ends - from);
        takeReadings(from, count, arguments, scratch);
        for (int i = 0; i < count; i++) {
          Primitive.setBitsAt(column, from + i, scratch.readings[i]);
        }
      }
    }
    return column;
  }

  /** Whether the path leads through the elements of one of these tables. */
  boolean entersAnyOf(Set<Object> tables, Arguments arguments, Scratch scratch) {
    for (int step = 0; step < depth; step++) {
      if (places[step + 1].field == null) {
        ObjectList entered = scratch.objectsAt(places[step], arguments);
        for (int i = 0; i < entered.size(); i++) {
          if (isOrViews(entered.get(i), tables)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private static boolean isOrViews(@Nullable Object table, Set<Object> arrays) {
    return table instanceof Collection<?> collection
        ? Backings.mayView(collection, arrays)
        : arrays.contains(table);
  }

  private Class<?> columnElement() {
    return slot.hasRows() ? type : Primitive.of(slot.element().charAt(0)).type();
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
