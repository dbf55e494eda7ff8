package dev.jptx.frontend.classfile;

import dev.jptx.frontend.ClassSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.objectweb.asm.ClassReader;

/**
 * Refuses the class that closes a cycle of supertypes, as damaged or mismatched class files can. So
 * every walk up the hierarchy ends, and needs no guard of its own.
 */
public final class AcyclicClasses implements ClassSource {
  private final ClassSource source;

  /** The direct supertypes of each class that was accepted. */
  private final Map<String, List<String>> parents = new HashMap<>();

  public AcyclicClasses(ClassSource source) {
    this.source = source;
  }

  /** Throws {@link Classes.Unreadable} for such a class, or one without a readable header. */
  @Override
  public Optional<byte[]> read(String name) {
    Optional<byte[]> file = source.read(name);
    if (file.isPresent() && !parents.containsKey(name)) {
      List<String> direct = parentsIn(name, file.get());
      if (ancestorsFrom(direct).contains(name)) {
        throw new Classes.Unreadable(name, "it extends itself");
      }
      parents.put(name, direct);
    }
    return file;
  }

  private static List<String> parentsIn(String name, byte[] file) {
    try {
      ClassReader header = new ClassReader(file);
      List<String> direct = new ArrayList<>(List.of(header.getInterfaces()));
      Optional.ofNullable(header.getSuperName()).ifPresent(direct::add);
      return direct;
    } catch (RuntimeException e) {
      throw Classes.damaged(name, e);
    }
  }

  private Set<String> ancestorsFrom(List<String> direct) {
    Set<String> all = new HashSet<>();
    for (Deque<String> pending = new ArrayDeque<>(direct); !pending.isEmpty(); ) {
      String next = pending.pop();
      if (all.add(next)) {
        pending.addAll(parents.getOrDefault(next, List.of()));
      }
    }
    return all;
  }
}
