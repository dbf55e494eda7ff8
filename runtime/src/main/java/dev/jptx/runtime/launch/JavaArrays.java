package dev.jptx.runtime.launch;

import static dev.jptx.runtime.device.ApiAccess.api;

import dev.jptx.DeviceArray;
import dev.jptx.runtime.device.Arguments;
import dev.jptx.runtime.device.Backend;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.element.ArrayType;
import dev.jptx.runtime.element.Ordinal;
import dev.jptx.runtime.element.Struct;
import dev.jptx.runtime.metadata.Metadata;
import dev.jptx.runtime.metadata.Metadata.Parameter;
import dev.jptx.runtime.reflect.UserCode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The Java arrays of one blocking launch, however the kernel reaches them. */
final class JavaArrays {
  /**
   * An array in a slot.
   *
   * @param borrowed the device array that stands for a part of it, if it came as one
   */
  record Use(
      int index, Parameter slot, Object array, ArrayType type, @Nullable DeviceArray<?> borrowed) {
    /** Whether a device array can stand for it. */
    boolean isFlat() {
      return type.depth() == 0 && !(type.element() instanceof Ordinal);
    }

    /** What the kernel gets, given a region with all of the array's elements. */
    DeviceArray<?> in(Region whole) {
      return borrowed == null
          ? api().array(whole)
          : api().arrayLike(borrowed, api().region(borrowed).in(whole));
    }
  }

  /** Without the static tables that the launch leaves alone, of which the device keeps copies. */
  final List<Use> uses = new ArrayList<>();

  /** The arrays of the slots that the kernel may write. */
  private final List<Object> written = new ArrayList<>();

  private final Metadata metadata;

  JavaArrays(Backend backend, Metadata metadata, Arguments arguments, UserCode code) {
    this.metadata = metadata;
    Parameter[] slots = metadata.parameters;
    for (int i = 0; i < slots.length; i++) {
      Object array = slots[i].written() ? javaArray(backend, arguments, i) : null;
      if (array != null) {
        written.add(array);
      }
    }
    for (int i = 0; i < slots.length; i++) {
      Object array = javaArray(backend, arguments, i);
      DeviceArray<?> borrowed =
          arguments.references[i] instanceof DeviceArray<?> loan ? loan : null;
      if (array != null
          && (!slots[i].isStatic() || slots[i].written() || borrowed != null || isChanged(array))) {
        uses.add(new Use(i, slots[i], array, ArrayType.of(array, backend.layouts, code), borrowed));
      }
    }
  }

  /** A borrowed array that is closed, or is another device's, is left to be refused. */
  private static @Nullable Object javaArray(Backend backend, Arguments arguments, int slot) {
    Object value = arguments.references[slot];
    if (value instanceof DeviceArray) {
      Region region = arguments.region(slot);
      boolean isOnLoan = region.memory.borrowed && region.backend == backend && !region.isClosed();
      return isOnLoan ? region.memory.flat : null;
    }
    return value != null && value.getClass().isArray() ? value : null;
  }

  private boolean isChanged(Object table) {
    return !commonRows(List.of(table), written).isEmpty();
  }

  /** Those of the flat arrays that the kernel may write, through their own slot or another. */
  Set<Object> writtenFlat() {
    return commonRows(flat(), written);
  }

  private List<Object> flat() {
    List<Object> flat = new ArrayList<>();
    for (Use use : uses) {
      if (use.isFlat()) {
        flat.add(use.array);
      }
    }
    return flat;
  }

  /** The arrays that the kernel both reads and writes, beside those others. */
  List<Object> updated(List<Object> others) {
    List<Object> arrays = new ArrayList<>(others);
    for (Use use : uses) {
      if (use.slot.read() && use.slot.written()) {
        arrays.add(use.array);
      }
    }
    return ArrayType.rowsOf(arrays);
  }

  /** Whether two slots lead to one array that is written. */
  boolean shareWrittenRow() {
    for (Use use : uses) {
      if (use.slot.written()) {
        List<Object> others =
            uses.stream().filter(o -> o.index != use.index).map(Use::array).toList();
        if (!commonRows(List.of(use.array), others).isEmpty()) {
          return true;
        }
      }
    }
    return false;
  }

  /**
   * The flat arrays for which a kernel's Java method cannot be given a copy, since it finds them
   * itself: in fields, and in other arrays.
   */
  Set<Object> notReplaceable() {
    List<Object> found = new ArrayList<>();
    for (Use use : uses) {
      if (!use.slot.isWholeArgument() || !use.isFlat()) {
        found.add(use.array);
      }
    }
    return commonRows(flat(), found);
  }

  /**
   * The innermost rows that both lists lead to; a flat array is its own row. Only the side with
   * fewer rows is put in a set, which costs far more than looking a row up.
   */
  private static Set<Object> commonRows(List<Object> some, List<Object> others) {
    Set<Object> common = identitySet();
    if (some.isEmpty() || others.isEmpty()) {
      return common;
    }
    List<Object> first = ArrayType.rowsOf(some);
    List<Object> second = ArrayType.rowsOf(others);
    boolean firstIsShorter = first.size() < second.size();
    Set<Object> known = identitySet();
    known.addAll(firstIsShorter ? first : second);
    for (Object row : firstIsShorter ? second : first) {
      if (known.contains(row)) {
        common.add(row);
      }
    }
    return common;
  }

  private static Set<Object> identitySet() {
    return Collections.newSetFromMap(new IdentityHashMap<>(4));
  }

  /** Refuses an array of records or enums that does not suit its slot. */
  void check(Use use) {
    Parameter slot = use.slot;
    if (use.type.element().type().isPrimitive()) {
      return;
    }
    metadata.requireElement(slot, use.type.signature());
    // A store of a record without data leaves no trace, so it could not replace a null.
    boolean onlyFilled =
        !slot.read()
            && use.type.depth() == 0
            && use.type.element() instanceof Struct struct
            && struct.dataSize() > 0;
    String nullPath = onlyFilled ? null : use.type.firstNullPath(use.array);
    if (nullPath != null) {
      throw metadata.refusal(
          slot.name() + nullPath,
          use.type.depth() == 0
              ? "is null, which only an array that the kernel fills may hold"
              : "is null, and rows of enums or records on a device have no nulls");
    }
  }
}
