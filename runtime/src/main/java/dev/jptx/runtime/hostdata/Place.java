package dev.jptx.runtime.hostdata;

import dev.jptx.format.Reading;
import dev.jptx.runtime.metadata.Metadata;
import dev.jptx.runtime.metadata.Metadata.Parameter;
import dev.jptx.runtime.reflect.UserCode;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Where a path through the host's data has got to. Paths that begin alike share their places, so
 * that a launch follows each field once. Thread-safe.
 */
final class Place {
  /** The places of one kernel. */
  static final class Tree {
    private final Metadata metadata;
    private final UserCode code;
    private final Map<Object, Place> roots = new ConcurrentHashMap<>();
    private final AtomicInteger count = new AtomicInteger();

    Tree(Metadata metadata, UserCode code) {
      this.metadata = metadata;
      this.code = code;
    }

    /** The slot's root, and then the place after each step of its path. */
    Place[] along(Parameter slot, String[] path) {
      Place[] places = new Place[path.length + 1];
      Object root = slot.isStatic() ? slot.staticClass() : Integer.valueOf(slot.parameter());
      places[0] = intern(roots, root, slot, null, "");
      for (int i = 0; i < path.length; i++) {
        places[i + 1] = intern(places[i].children, path[i], slot, places[i], path[i]);
      }
      return places;
    }

    private Place intern(
        Map<Object, Place> known, Object key, Parameter slot, @Nullable Place parent, String step) {
      Place place = known.get(key);
      if (place != null) {
        return place;
      }
      // It may load a class, so no lock is held.
      PathStep field = parent == null ? null : field(slot, parent, step);
      place = new Place(count.getAndIncrement(), slot.parameter(), parent, field, step);
      Place earlier = known.putIfAbsent(key, place);
      return earlier == null ? place : earlier;
    }

    private @Nullable PathStep field(Parameter slot, Place parent, String step) {
      if (Reading.entersTable(step)) {
        return null;
      } else if (parent.parent == null && slot.isStatic()) {
        return new PathStep(metadata, code, slot.staticClass(), step, true);
      }
      int dot = step.lastIndexOf('.');
      String owner = step.substring(0, Math.max(0, dot));
      return new PathStep(metadata, code, owner, step.substring(dot + 1), false);
    }
  }

  /** Small, and unique in its tree. */
  final int number;

  /** The argument that it is reached from, or {@link Metadata#ABSENT} for static data. */
  final int parameter;

  /** Null for a root. */
  final @Nullable Place parent;

  /** The field that leads here. Null for a root, and for the elements of a table. */
  final @Nullable PathStep field;

  /** Whether it has a map's values rather than its keys. */
  final boolean isValues;

  private final Map<Object, Place> children = new ConcurrentHashMap<>();

  private Place(
      int number, int parameter, @Nullable Place parent, @Nullable PathStep field, String step) {
    this.number = number;
    this.parameter = parameter;
    this.parent = parent;
    this.field = field;
    isValues = step.equals(Reading.VALUES);
  }
}
