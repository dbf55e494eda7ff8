package dev.jptx.runtime.hostdata;

import dev.jptx.runtime.device.Arguments;
import dev.jptx.runtime.metadata.Metadata;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The objects that one launch has found in the host's data. Other threads may change that data
 * meanwhile, so each field and each table is read once, and all slots are filled from that reading.
 * It is reused, so that a launch allocates nothing.
 */
public final class Scratch {
  /** What is known of one {@link Place}. */
  private static final class Found {
    boolean isStatic;
    boolean isRead;
    final ObjectList objects = new ObjectList();

    /** Whether the objects have been taken as tables, and the fields below filled. */
    boolean isEntered;

    final ObjectList elements = new ObjectList();

    /** Beside each element that is the key of a map, its value. */
    final ObjectList values = new ObjectList();

    /** Where each table's elements start, and then where the last one's end. */
    int[] starts = {};

    void enter(ObjectList tables) {
      elements.clear(); // An earlier try may have thrown.
      values.clear();
      if (starts.length <= tables.size()) {
        starts = new int[tables.size() + 1];
      }
      for (int i = 0; i < tables.size(); i++) {
        Tables.addElements(tables.get(i), elements, values);
        starts[i + 1] = elements.size();
      }
      isEntered = true;
    }

    void clear() {
      isRead = false;
      isEntered = false;
      objects.clear();
      elements.clear();
      values.clear();
    }
  }

  /** Clearing a map takes as long as it has ever been large. */
  private static final int MOST_IDENTITIES_KEPT = 1 << 10;

  HostReader.@Nullable Plan plan;

  /** Readings on their way to a column, in the form of {@link Arguments#scalars}. */
  final long[] readings = new long[64];

  /** By the place's number. */
  private Found[] found = {};

  private IdentityHashMap<Object, Integer> identities = new IdentityHashMap<>();
  private List<Integer> boxes = new ArrayList<>();

  /** By slot. A device keeps its copy of a static column for as long as the array is the same. */
  private final @Nullable Object[] columns;

  /** By slot, whether its static column has been filled from this reading. */
  final boolean[] isFilled;

  public Scratch(int slots) {
    columns = new Object[slots];
    isFilled = new boolean[slots];
  }

  private Found at(Place place) {
    int known = found.length;
    if (place.number >= known) {
      found = Arrays.copyOf(found, place.number + 1);
      for (int i = known; i < found.length; i++) {
        found[i] = new Found();
      }
    }
    Found here = found[place.number];
    here.isStatic = place.parameter == Metadata.ABSENT;
    return here;
  }

  /** One object, unless the way to the place enters a table. A primitive field gives a null. */
  ObjectList objectsAt(Place place, Arguments arguments) {
    Place parent = place.parent;
    PathStep field = place.field;
    if (parent != null && field == null) {
      return elementsAt(parent, place.isValues, arguments);
    }
    Found here = at(place);
    if (here.isRead) {
      return here.objects;
    }
    here.objects.clear(); // An earlier try may have thrown.
    if (parent == null || field == null) {
      // For a static field, any object is the root.
      here.objects.add(here.isStatic ? this : arguments.objects.get(place.parameter));
    } else {
      ObjectList holders = objectsAt(parent, arguments);
      here.objects.reserve(holders.size());
      for (int i = 0; i < holders.size(); i++) {
        here.objects.add(field.follow(holders.get(i)));
      }
    }
    here.isRead = true;
    return here.objects;
  }

  private ObjectList elementsAt(Place tables, boolean values, Arguments arguments) {
    Found here = at(tables);
    if (!here.isEntered) {
      here.enter(objectsAt(tables, arguments));
    }
    if (!values) {
      return here.elements;
    }
    here.values.padTo(here.elements.size());
    return here.values;
  }

  /** The length of the i-th object there. If its elements have been taken, it counts those. */
  int lengthAt(Place tables, int i, Arguments arguments) {
    Found here = at(tables);
    return here.isEntered
        ? here.starts[i + 1] - here.starts[i]
        : Tables.length(objectsAt(tables, arguments).get(i));
  }

  int identityOf(Object object) {
    Integer known = identities.get(object);
    if (known == null) {
      if (identities.size() == boxes.size()) {
        boxes.add(boxes.size() + 1);
      }
      known = boxes.get(identities.size());
      identities.put(object, known);
    }
    return known;
  }

  /** Null unless the slot's static column has been filled from this reading. */
  @Nullable Object filledColumn(int slot) {
    return isFilled[slot] ? columns[slot] : null;
  }

  Object staticColumn(int slot, Class<?> element, int length) {
    Object column = columns[slot];
    if (column == null || Array.getLength(column) != length) {
      column = Array.newInstance(element, length);
      columns[slot] = column;
    }
    return column;
  }

  /** Readies it for another launch of the kernel that is to see the same static data. */
  public void clearArguments() {
    for (Found each : found) {
      if (!each.isStatic) {
        each.clear();
      }
    }
  }

  /** Lets go of the user's objects. */
  public void clear() {
    for (Found each : found) {
      each.clear();
    }
    Arrays.fill(isFilled, false);
    if (identities.size() > MOST_IDENTITIES_KEPT) {
      identities = new IdentityHashMap<>();
      boxes = new ArrayList<>();
    } else if (!identities.isEmpty()) {
      identities.clear();
    }
  }
}
