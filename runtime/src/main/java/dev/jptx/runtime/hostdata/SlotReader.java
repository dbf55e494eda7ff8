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
import java.util.Objects;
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

  /** Null where the path enters a table. */
  private final @Nullable PathStep[] steps;

  /** How many steps lead to a holder: the owner of the last field, or else the value itself. */
  private final int depth;

  /** Null unless it gives a column. */
  private final @Nullable Class<?> columnElement;

  /** What is not of this type reads as null does. */
  private final Class<?> type;

  private final @Nullable ForeseenClasses classes;

  SlotReader(Metadata metadata, int index, UserCode code) {
    this.metadata = metadata;
    this.index = index;
    slot = metadata.parameters[index];
    Metadata.Source source = slot.source();
    reading = source == null ? Reading.VALUE : source.reading();
    type = source == null || source.type().isEmpty() ? Object.class : code.type(source.type());
    classes = source == null ? null : new ForeseenClasses(metadata, slot, source);
    path = slot.path().isEmpty() ? new String[0] : slot.path().split("/", -1);
    steps = new PathStep[path.length];
    boolean entersTable = false;
    for (int i = 0; i < path.length; i++) {
      if (Reading.entersTable(path[i])) {
        entersTable = true;
      } else if (i == 0 && slot.isStatic()) {
        steps[i] = new PathStep(metadata, code, slot.staticClass(), path[i], true);
      } else {
        int dot = path[i].lastIndexOf('.');
        String owner = path[i].substring(0, Math.max(0, dot));
        steps[i] = new PathStep(metadata, code, owner, path[i].substring(dot + 1), false);
      }
    }
    columnElement = entersTable ? columnElement() : null;
    depth = path.length > 0 && steps[path.length - 1] != null ? path.length - 1 : path.length;
  }

  /** For a static field, any object is the root. */
  void read(@Nullable Object root, Arguments arguments, Scratch scratch) {
    if (columnElement != null) {
      arguments.references[index] = column(root, columnElement, scratch);
      return;
    }
    Object holder = root;
    for (int i = 0; i < depth; i++) {
      holder = required(step(i).follow(holder), i);
    }
    if (slot.isArray()) {
      arguments.references[index] = value(holder);
    } else {
      arguments.scalars[index] = bits(holder, scratch);
    }
  }

  private PathStep step(int i) {
    return Objects.requireNonNull(steps[i]);
  }

  /** The kernel does not test the parts of a record that is passed by value for null. */
  private @Nullable Object required(@Nullable Object value, int step) {
    if (value == null && slot.source() == null) {
      String name = metadata.nameOf(slot.parameter());
      throw metadata.refusal(
          String.join(".", name, String.join(".", Arrays.copyOf(path, step + 1))), "is null");
    }
    return value;
  }

  private @Nullable Object value(@Nullable Object holder) {
    Object value = depth == path.length ? holder : required(step(depth).follow(holder), depth);
    return type.isInstance(value) ? value : null;
  }

  /** In the form of {@link Arguments#scalars}. */
  @SuppressWarnings("EnumOrdinal")
  private long bits(@Nullable Object holder, Scratch scratch) {
    Getter last = depth == path.length ? null : step(depth).getterFor(holder);
    if (last != null && last.type.isPrimitive()) {
      // Two lambdas may capture different types under one name.
      boolean fits = reading == Reading.VALUE && (type == last.type || type == Object.class);
      return fits ? last.bits(holder) : 0;
    }
    Object value = value(holder);
    if (value == null) {
      return 0;
    }
    return switch (reading) {
      case CLASS -> classes == null ? 1 : classes.numberOf(value);
      case IDENTITY -> scratch.identityOf(value);
      case LENGTH, START -> Tables.length(value);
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

  private Object column(@Nullable Object root, Class<?> element, Scratch scratch) {
    List<@Nullable Object> holders = objectsAfter(depth, root, scratch);
    // Where a thread has no element, it reads the first and ignores it.
    int length = Math.max(1, holders.size());
    Object column =
        slot.isStatic()
            ? scratch.staticColumn(index, element, length)
            : Array.newInstance(element, length);
    int start = 0;
    for (int i = 0; i < holders.size(); i++) {
      Object holder = holders.get(i);
      if (column instanceof Object[] rows) {
        rows[i] = value(holder);
      } else if (reading == Reading.START) {
        store(column, i, start);
        start += Tables.length(depth == path.length ? holder : step(depth).follow(holder));
      } else {
        store(column, i, bits(holder, scratch));
      }
    }
    return column;
  }

  /** Whether the path leads through the elements of one of these tables. */
  boolean entersAnyOf(Set<Object> tables, @Nullable Object root, Scratch scratch) {
    for (int i = 0; i < depth; i++) {
      if (steps[i] == null
          && objectsAfter(i, root, scratch).stream().anyMatch(table -> isOrViews(table, tables))) {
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

  private List<@Nullable Object> objectsAfter(int count, @Nullable Object root, Scratch scratch) {
    scratch.level.clear();
    scratch.level.add(root);
    for (int i = 0; i < count; i++) {
      PathStep step = steps[i];
      for (int k = 0; k < scratch.level.size(); k++) {
        Object object = scratch.level.get(k);
        if (step == null) {
          Tables.addElements(object, path[i].equals(Reading.VALUES), scratch.nextLevel);
        } else {
          scratch.nextLevel.add(step.follow(object));
        }
      }
      scratch.descend();
    }
    return scratch.level;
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
    for (PathStep step : steps) {
      if (step == null || !step.isConstant()) {
        return false;
      }
    }
    return reading == Reading.VALUE || reading == Reading.CLASS;
  }

  /** Whether the static field that it starts from holds a null. */
  boolean startsAtNull() {
    Getter root = step(0).getterFor(this);
    return root != null && !root.type.isPrimitive() && root.reference(null) == null;
  }
}
