package dev.jptx.processor.resources;

import static java.util.stream.Collectors.joining;

import dev.jptx.compiler.Compilation;
import dev.jptx.fingerprint.ClassFingerprint;
import dev.jptx.fingerprint.GeneratedNames;
import dev.jptx.fingerprint.ParsedClass;
import dev.jptx.format.Dependency;
import dev.jptx.format.Dependency.Part;
import dev.jptx.format.Format;
import dev.jptx.format.Keys;
import dev.jptx.frontend.ClassSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Writes the metadata's {@code code} keys, by which the runtime notices stale PTX and follows
 * classes that shading has moved. The runtime's own classes are left out, so that a released jar
 * keeps opening under later runtimes.
 */
public final class Fingerprints {
  private static final String RUNTIME = Format.RUNTIME_PACKAGE.replace('.', '/');

  private record Read(String checksum, ParsedClass type) {}

  private final ClassSource classes;
  private final Map<String, Read> read = new HashMap<>();

  public Fingerprints(ClassSource classes) {
    this.classes = classes;
  }

  /** Lists classes and numbered members outwards from the kernel's class, each after a mention. */
  public String describe(String owner, Compilation.Compiled compiled) {
    SortedMap<String, SortedSet<String>> unlisted = partsByItem(compiled.dependencies());
    Map<String, String> keys =
        new LinkedHashMap<>(Map.of(Keys.CODE_RUNTIME, Format.RUNTIME_PACKAGE));
    Items items = new Items();
    items.numberOf(owner);
    for (int n = 0; n < items.names.size(); n++) {
      String[] name = items.names.get(n).split("\\.", 2);
      keys.put(Keys.of(Keys.CODE, n, Keys.CLASS), name[0].replace('/', '.'));
      if (name.length > 1) {
        keys.put(Keys.of(Keys.CODE, n, Keys.MEMBER), name[1]);
      }
      boolean isSwitchMap = name.length > 1 && GeneratedNames.isSwitchMap(name[1]);
      Set<String> parts = isSwitchMap ? Set.of() : unlisted.remove(items.names.get(n));
      if (parts != null) {
        String list = String.join(ClassFingerprint.SEPARATOR, parts);
        ClassFingerprint print = fingerprint(name, list);
        keys.put(Keys.of(Keys.CODE, n, Keys.CHECKSUM), read(name[0]).checksum());
        keys.put(Keys.of(Keys.CODE, n, Keys.PARTS), list);
        keys.put(Keys.of(Keys.CODE, n, Keys.MEANING), print.meaning());
        keys.put(
            Keys.of(Keys.CODE, n, Keys.MENTIONS),
            print.mentions().stream().map(next -> "" + items.numberOf(next)).collect(joining(",")));
      }
      if (n == items.names.size() - 1 && !unlisted.isEmpty()) {
        items.numberOf(unlisted.firstKey()); // reached only through the runtime's classes
      }
    }
    keys.values().removeIf(String::isEmpty);
    StringBuilder text = new StringBuilder();
    keys.forEach((key, value) -> text.append(key).append('=').append(value).append('\n'));
    return Ascii.escape(text.toString());
  }

  /** A numbered method is an item of its own, with no parts, since its name may change. */
  private SortedMap<String, SortedSet<String>> partsByItem(List<Dependency> dependencies) {
    Set<Dependency> all = new HashSet<>(dependencies);
    SortedMap<String, SortedSet<String>> parts = new TreeMap<>();
    for (Dependency used : dependencies) {
      boolean isMethod = used.part() == Part.METHOD || used.part() == Part.CODE;
      if (isCovered(used, all) || Format.isRuntimeClass(RUNTIME, used.owner())) {
        continue;
      }
      if (!isMethod || !GeneratedNames.isNumberedMethod(used.name())) {
        parts
            .computeIfAbsent(used.owner(), name -> new TreeSet<>())
            .add(ClassFingerprint.nameOf(used));
      } else if (read(used.owner()).type().hasMethod(used.name())) {
        parts.put(used.owner() + "." + used.name(), new TreeSet<>());
      }
    }
    return parts;
  }

  /** A method's code includes its modifiers, and the code of a switch mentions its cases. */
  private static boolean isCovered(Dependency used, Set<Dependency> all) {
    return switch (used.part()) {
      case METHOD ->
          all.contains(new Dependency(used.owner(), Part.CODE, used.name(), used.descriptor()));
      case INITIALIZER -> GeneratedNames.isSwitchMap(used.name());
      default -> false;
    };
  }

  private ClassFingerprint fingerprint(String[] name, String parts) {
    ParsedClass type = read(name[0]).type();
    try {
      return name.length == 1
          ? ClassFingerprint.of(type, parts, RUNTIME)
          : ClassFingerprint.ofNumberedMember(type, name[1], RUNTIME);
    } catch (IOException e) {
      throw new UncheckedIOException(name[0], e);
    }
  }

  private Read read(String className) {
    return read.computeIfAbsent(
        className,
        name -> {
          try {
            byte[] bytes =
                classes.read(name).orElseThrow(() -> new IOException(name + " is missing"));
            return new Read(ClassFingerprint.checksum(bytes), ParsedClass.of(bytes));
          } catch (IOException e) {
            throw new UncheckedIOException(name, e);
          }
        });
  }

  /** Numbers names in the order in which they come up. */
  private static final class Items {
    private final List<String> names = new ArrayList<>();
    private final Map<String, Integer> numbers = new HashMap<>();

    int numberOf(String name) {
      if (numbers.putIfAbsent(name, names.size()) == null) {
        names.add(name);
      }
      return numbers.getOrDefault(name, -1);
    }
  }
}
