package dev.jptx.runtime.hostdata;

import dev.jptx.format.Reading;
import dev.jptx.runtime.metadata.Metadata;
import dev.jptx.runtime.metadata.Metadata.Parameter;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The classes that a kernel was compiled for, at one place in the host's data. A subclass of one
 * will do, unless it overrides a method that the kernel calls. Thread-safe.
 */
final class ForeseenClasses {
  private static final List<String> SEARCHES =
      List.of("contains", "containsKey", "get", "getOrDefault");

  private final Metadata metadata;
  private final Parameter slot;
  private final List<String> classes;
  private final List<String> methods;

  /** If so, two objects of one class may not both do. */
  final boolean isSearched;

  /** A map would keep the classes, whose loaders may be younger than the kernel's. */
  private final ClassValue<Integer> numbers =
      new ClassValue<>() {
        @Override
        protected Integer computeValue(Class<?> type) {
          return 1 + indexOf(type);
        }
      };

  ForeseenClasses(Metadata metadata, Parameter slot, Metadata.Source source) {
    this.metadata = metadata;
    this.slot = slot;
    classes = source.classes();
    methods = source.methods();
    isSearched = !Collections.disjoint(methods, SEARCHES);
  }

  /**
   * The class's number, counted from 1. A class that was not foreseen is an {@link
   * IllegalArgumentException}.
   */
  int numberOf(Object value) {
    if (classes.isEmpty()) {
      return 1;
    }
    if (isSearched) {
      requireSearchByEquals(value);
    }
    Class<?> type =
        value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
    return numbers.get(type);
  }

  private void requireSearchByEquals(Object value) {
    Object keys = value instanceof Map<?, ?> map ? map.keySet() : value;
    if (value instanceof SortedMap
        || value instanceof SortedSet
        || (keys instanceof Collection<?> collection
            && !(keys instanceof List)
            && Backings.ignoresEquals(collection))) {
      throw metadata.refusal(
          slot.name(),
          "is a %s, which does not find its keys by equals; copy it into a HashMap or a HashSet"
              .formatted(value.getClass().getName()));
    }
  }

  private int indexOf(Class<?> type) {
    int lambda = type.isHidden() ? type.getName().indexOf("$$Lambda") : -1;
    String name =
        lambda < 0 ? type.getName() : Reading.LAMBDA.concat(type.getName().substring(0, lambda));
    if (classes.contains(name)) {
      return classes.indexOf(name);
    }
    List<Class<?>> supertypes = supertypes(type);
    for (Class<?> base : supertypes) {
      if (classes.contains(base.getName())) {
        requireLike(base, type, supertypes);
        return classes.indexOf(base.getName());
      }
    }
    throw unforeseen(type, "");
  }

  private void requireLike(Class<?> base, Class<?> type, List<Class<?>> supertypes) {
    if (base.getName().startsWith("java.")
        && (Collection.class.isAssignableFrom(base) || Map.class.isAssignableFrom(base))) {
      // Who extends a whole collection, such as HashMap, overrides a method to change its meaning.
      Class<?> extended = type;
      while (!extended.getName().startsWith("java.")) {
        extended = extended.getSuperclass();
      }
      boolean isWhole =
          base.isAssignableFrom(extended) && !Modifier.isAbstract(extended.getModifiers());
      String own = isWhole ? overridden(extended, supertypes, methods) : null;
      if (own != null) {
        throw metadata.refusal(
            slot.name(),
            "is a %s, whose own %s a kernel would not call; copy it into a plain %s"
                .formatted(type.getName(), own, extended.getSimpleName()));
      }
      // A library's own search may ignore case, or give a default.
      if (isSearched
          && !isWhole
          && !List.class.isAssignableFrom(type)
          && overridden(extended, untrusted(supertypes), SEARCHES) != null) {
        throw metadata.refusal(
            slot.name(),
            "is a %s, whose own search a kernel would not call; copy it into a HashMap or a HashSet"
                .formatted(type.getName()));
      }
      return;
    }
    if (methods.contains("getClass")) {
      throw unforeseen(type, "");
    }
    String own = overridden(base, supertypes, methods);
    if (own != null) {
      throw unforeseen(type, ", which has its own " + own);
    }
  }

  /** Without the JDK's, and Guava's immutable collections, which search by equals unless sorted. */
  private static List<Class<?>> untrusted(List<Class<?>> types) {
    return types.stream()
        .filter(
            type ->
                !type.getName()
                    .matches("java\\..*|com\\.google\\.common\\.collect\\..*Immutable.*"))
        .toList();
  }

  /** One of those methods that one of these types adds to the base or overrides. */
  private static @Nullable String overridden(
      Class<?> base, List<Class<?>> supertypes, List<String> methods) {
    for (Class<?> added : supertypes) {
      if (added.isAssignableFrom(base)) {
        continue;
      }
      for (Method method : added.getDeclaredMethods()) {
        if (methods.contains(method.getName())
            && (method.getModifiers() & (Modifier.STATIC | Modifier.ABSTRACT)) == 0) {
          return method.getName();
        }
      }
    }
    return null;
  }

  /** The class, then its superclasses, then their interfaces. */
  private static List<Class<?>> supertypes(Class<?> type) {
    List<Class<?>> all = new ArrayList<>();
    for (Class<?> next = type; next != null; next = next.getSuperclass()) {
      all.add(next);
    }
    for (int i = 0; i < all.size(); i++) {
      Stream.of(all.get(i).getInterfaces()).filter(it -> !all.contains(it)).forEach(all::add);
    }
    return all;
  }

  private IllegalArgumentException unforeseen(Class<?> type, String detail) {
    return metadata.refusal(
        slot.name(),
        ("is a %s%s, but the kernel was compiled for %s; declare it with that class, or with a"
                + " sealed type that permits it")
            .formatted(
                type.isHidden() ? "lambda" : type.getName(),
                detail,
                String.join(" or ", classes).replace(Reading.LAMBDA, "a lambda in ")));
  }
}
