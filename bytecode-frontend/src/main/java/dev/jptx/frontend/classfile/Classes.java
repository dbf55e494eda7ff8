package dev.jptx.frontend.classfile;

import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_ENUM;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PROTECTED;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.PUTSTATIC;

import dev.jptx.format.Dependency;
import dev.jptx.format.Dependency.Part;
import dev.jptx.frontend.ClassSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** Loads classes by internal name, each once, and resolves members as the JVM would. */
public final class Classes {
  /** A class is missing, or is no class file that can be read. */
  public static final class Unreadable extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unreadable(String name, String reason) {
      super(Descriptors.binaryName(name) + ": " + reason);
    }
  }

  private final ClassSource source;
  private final Map<String, ClassNode> loaded = new HashMap<>();
  private final Map<String, Set<String>> supertypes = new HashMap<>();
  private final Map<String, List<Field>> instanceFields = new HashMap<>();
  private final Map<String, Method> methods = new HashMap<>();
  private final Map<String, Method> initializers = new HashMap<>();
  private Set<Dependency> dependencies = new LinkedHashSet<>();

  public Classes(ClassSource source) {
    this.source = new AcyclicClasses(source);
  }

  /** What was read of classes other than the JDK's since the last call. */
  public List<Dependency> takeDependencies() {
    List<Dependency> all =
        dependencies.stream()
            .filter(used -> !Jdk.owns(used.owner()) && loaded.containsKey(used.owner()))
            .toList();
    dependencies.clear();
    return all;
  }

  /** Any change to this class then makes the kernel stale, so prefer a narrower question. */
  public ClassNode get(String name) {
    return consult(name, Part.WHOLE);
  }

  /** Answers a question whose answer may change without making the kernel's PTX wrong. */
  public <T> T withoutDependencies(Supplier<T> question) {
    Set<Dependency> kept = dependencies;
    dependencies = new LinkedHashSet<>();
    try {
      return question.get();
    } finally {
      dependencies = kept;
    }
  }

  private ClassNode consult(String owner, Part part) {
    return consult(owner, part, "", "");
  }

  private ClassNode consult(String owner, Part part, String name, String descriptor) {
    dependencies.add(new Dependency(owner, part, name, descriptor));
    return load(owner);
  }

  private ClassNode load(String name) {
    ClassNode known = loaded.get(name);
    if (known == null) {
      known = Jdk.owns(name) ? Jdk.read(name) : read(name);
      loaded.put(name, known);
      for (MethodNode method : known.methods) {
        Dependency code = new Dependency(name, Part.CODE, method.name, method.desc);
        methods.put(
            name + "." + method.name + method.desc,
            new Method(known, method, () -> dependencies.add(code)));
        if (method.name.equals("<clinit>")) {
          initializers.put(name, new Method(known, method, () -> {}));
        }
      }
    }
    return known;
  }

  private ClassNode read(String name) {
    byte[] bytes =
        source.read(name).orElseThrow(() -> new Unreadable(name, "it is not on the class path"));
    ClassNode node = new ClassNode();
    try {
      new ClassReader(bytes).accept(node, ClassReader.SKIP_FRAMES);
    } catch (RuntimeException e) {
      throw damaged(name, e);
    }
    if (!name.equals(node.name)) {
      throw damaged(name, "it holds " + node.name);
    }
    // ASM reads the index 0 as null.
    if (node.methods.stream().anyMatch(method -> method.name == null || method.desc == null)
        || node.fields.stream().anyMatch(field -> field.name == null || field.desc == null)) {
      throw damaged(name, "a member has no name or no type");
    }
    return node;
  }

  /** The first of the classes read so far that the JVM would reject. */
  public Optional<Unreadable> findDamaged() {
    Verification jvm = new Verification(source);
    return loaded.keySet().stream()
        .filter(name -> !Jdk.owns(name))
        .sorted()
        .flatMap(name -> jvm.objection(load(name)).map(why -> damaged(name, why)).stream())
        .findFirst();
  }

  static Unreadable damaged(String name, Object why) {
    return new Unreadable(name, "its class file is damaged or too new (" + why + ")");
  }

  /** Whether a value of one reference type, given by descriptor, is also of the other. */
  public boolean isAssignable(String from, String to) {
    if (from.equals(to) || (to.equals(Descriptors.OBJECT) && Descriptors.isReference(from))) {
      return true;
    }
    if (from.startsWith("[")) {
      return to.startsWith("[")
          ? isAssignable(from.substring(1), to.substring(1))
          : to.equals("Ljava/lang/Cloneable;") || to.equals("Ljava/io/Serializable;");
    }
    return from.startsWith("L")
        && to.startsWith("L")
        && isSubclass(Descriptors.internalName(from), Descriptors.internalName(to));
  }

  /** Whether an object of a subtype of {@code declared} can be of the other type too. */
  public boolean mayOverlap(String declared, String other) {
    return isAssignable(other, declared)
        || (declared.startsWith("[") && other.startsWith("["))
        || canImplement(declared, other)
        || canImplement(other, declared);
  }

  private boolean canImplement(String type, String implemented) {
    return implemented.startsWith("L")
        && isInterface(Descriptors.internalName(implemented))
        && type.startsWith("L")
        && !isFinal(Descriptors.internalName(type));
  }

  public boolean isSubclass(String name, String ancestor) {
    return supertypes(name).contains(ancestor);
  }

  /** The class, then its superclasses, then their interfaces. */
  public Set<String> supertypes(String name) {
    Set<String> all = searchOrder(name);
    for (String type : all) {
      consult(type, Part.SUPERCLASS);
      consult(type, Part.INTERFACES);
    }
    return all;
  }

  /** Notes the links of the hierarchy that led a search to a class, or else to all supertypes. */
  private void searched(String start, @Nullable String end) {
    String next = start;
    while (next != null && !next.equals(end)) {
      next = consult(next, Part.SUPERCLASS).superName;
    }
    if (next == null) {
      supertypes(start);
    }
  }

  private Set<String> searchOrder(String name) {
    Set<String> all = supertypes.get(name);
    if (all == null) {
      all = new LinkedHashSet<>();
      for (String next = name; next != null; next = load(next).superName) {
        all.add(next);
      }
      List<String> pending = new ArrayList<>(all);
      for (int i = 0; i < pending.size(); i++) {
        load(pending.get(i)).interfaces.stream().filter(all::add).forEach(pending::add);
      }
      supertypes.put(name, all);
    }
    return all;
  }

  /** As {@link Class#getSimpleName} gives it. */
  public String sourceName(String name) {
    return load(name).innerClasses.stream()
        .filter(inner -> inner.name.equals(name) && inner.innerName != null)
        .map(inner -> inner.innerName)
        .findFirst()
        .orElse(name.substring(name.lastIndexOf('/') + 1));
  }

  public boolean isRecord(String name) {
    return "java/lang/Record".equals(consult(name, Part.SUPERCLASS).superName);
  }

  public boolean isEnum(String name) {
    return "java/lang/Enum".equals(consult(name, Part.SUPERCLASS).superName);
  }

  public boolean isInterface(String name) {
    return (consult(name, Part.SUPERCLASS).access & ACC_INTERFACE) != 0;
  }

  public boolean isAbstractClass(String name) {
    return (consult(name, Part.SUPERCLASS).access & (ACC_ABSTRACT | ACC_INTERFACE)) == ACC_ABSTRACT;
  }

  /** The static initializers that the first use of a class runs, save the JDK's. */
  public List<Method> initializers(String name) {
    List<String> types = new ArrayList<>(List.of(name));
    if (!isInterface(name)) {
      for (String type : supertypes(name)) {
        if (!isInterface(type)) {
          types.add(type);
          types.addAll(initializedInterfaces(get(type).interfaces));
        }
      }
    }
    return types.stream()
        .distinct()
        .filter(type -> !Jdk.owns(type))
        .flatMap(type -> Stream.ofNullable(declared(type, "<clinit>", "()V")))
        .toList();
  }

  /** What a class that implements these initializes, in order: those with a default method. */
  public Set<String> initializedInterfaces(List<String> implemented) {
    Set<String> all = new LinkedHashSet<>();
    for (String type : implemented) {
      all.addAll(initializedInterfaces(get(type).interfaces));
      if (get(type).methods.stream().anyMatch(m -> (m.access & (ACC_STATIC | ACC_ABSTRACT)) == 0)) {
        all.add(type);
      }
    }
    return all;
  }

  public boolean isFinal(String name) {
    return (consult(name, Part.FINAL).access & ACC_FINAL) != 0;
  }

  /** An enum's constants by ordinal. */
  public List<String> enumConstants(String name) {
    return consult(name, Part.ENUM_CONSTANTS).fields.stream()
        .filter(field -> (field.access & ACC_ENUM) != 0)
        .map(field -> field.name)
        .toList();
  }

  /** The fields of an instance, inherited ones included, but for those of the JDK's outlines. */
  public List<Field> instanceFields(String name) {
    Set<String> owners = searchOrder(name);
    // Only a record has a layout. Other objects' fields matter when code names them.
    if (isRecord(name)) {
      consult(name, Part.INSTANCE_FIELDS);
    }
    List<Field> fields = instanceFields.get(name);
    if (fields == null) {
      fields = new ArrayList<>();
      for (String owner : owners) {
        for (FieldNode field : load(owner).fields) {
          if ((field.access & ACC_STATIC) == 0) {
            fields.add(new Field(owner, field));
          }
        }
      }
      instanceFields.put(name, fields);
    }
    return fields;
  }

  /** Empty for a field that the outline of a class of the JDK's lacks. */
  public Optional<Field> field(String owner, String name) {
    for (String candidate : searchOrder(owner)) {
      for (FieldNode field : consult(candidate, Part.FIELD, name, "").fields) {
        if (field.name.equals(name)) {
          return Optional.of(found(owner, new Field(candidate, field)));
        }
      }
    }
    searched(owner, null);
    return Optional.empty();
  }

  /**
   * The field that an instruction names, if its class was read, and it still fits the instruction.
   */
  public Optional<Field> field(FieldInsnNode access) {
    boolean isStatic = access.getOpcode() == GETSTATIC || access.getOpcode() == PUTSTATIC;
    for (String candidate : searchOrder(access.owner)) {
      for (FieldNode field : consult(candidate, Part.FIELD, access.name, "").fields) {
        if (field.name.equals(access.name) && field.desc.equals(access.desc)) {
          if (isStatic != ((field.access & ACC_STATIC) != 0)) {
            throw changed(candidate, "field " + access.name);
          }
          return Optional.of(found(access.owner, new Field(candidate, field)));
        }
      }
    }
    if (field(access.owner, access.name).isPresent()) {
      throw changed(access.owner, "field " + access.name);
    }
    return Optional.empty();
  }

  /** The JVM looks for a field in a class's interfaces before its superclass. */
  private Field found(String start, Field field) {
    if (!field.owner().equals(start)) {
      supertypes(start).forEach(type -> consult(type, Part.FIELD, field.name(), ""));
    }
    return field;
  }

  /**
   * The static initializer of a field's class. Rely only on its statements that use this field,
   * since a change to the others does not make the kernel stale.
   */
  public @Nullable Method initializer(Field field) {
    return initializers.get(consult(field.owner(), Part.INITIALIZER, field.name(), "").name);
  }

  /** For what would be a {@link LinkageError} on the JVM. */
  public static Unreadable changed(String owner, String member) {
    return new Unreadable(owner, "its " + member + " has changed since its user was compiled");
  }

  public @Nullable Method declared(String owner, String name, String descriptor) {
    return methods.get(
        consult(owner, Part.METHOD, name, descriptor).name + "." + name + descriptor);
  }

  /** What a call names, before dispatch. Null if it is unread code of the JDK's. */
  public @Nullable Method resolve(String owner, String name, String descriptor) {
    return select(owner, name, descriptor, null);
  }

  /** What a virtual call runs on an object of exactly this class. Null if that is unread. */
  public @Nullable Method dispatch(String actual, String owner, String name, String descriptor) {
    Method named = resolve(owner, name, descriptor);
    return named != null && named.has(ACC_PRIVATE)
        ? named
        : select(actual, name, descriptor, named);
  }

  /**
   * Whether a superclass of the JDK's has its own, unread code for the call, which a search from
   * the class has passed on its way to what it found. So {@code HashMap.put} hides {@code
   * AbstractMap}'s.
   */
  public boolean passesUnread(String start, MethodCall call, @Nullable Method found) {
    for (String next = start;
        next != null && !next.equals("java/lang/Object");
        next = load(next).superName) {
      if (found != null && next.equals(found.owner())) {
        return false;
      }
      if (Jdk.declaresUnread(next, call)) {
        return true;
      }
    }
    return false;
  }

  private @Nullable Method select(
      String start, String name, String descriptor, @Nullable Method named) {
    Method best = null;
    for (String owner : searchOrder(start)) {
      Method found = declared(owner, name, descriptor);
      if (found == null) {
        continue;
      }
      if (!found.isInInterface()) {
        if (named == null || overrides(found, named)) {
          searched(start, owner);
          return found;
        }
      } else if (found.has(ACC_PRIVATE | ACC_STATIC)) {
        if (owner.equals(start)) {
          return found;
        }
      } else if (best == null || isMoreSpecific(found, best)) {
        best = found;
      }
    }
    searched(start, null);
    return best;
  }

  private boolean isMoreSpecific(Method a, Method b) {
    return isSubclass(a.owner(), b.owner())
        || (b.has(ACC_ABSTRACT) && !isSubclass(b.owner(), a.owner()));
  }

  /** A package-private method is overridden only from its package, or through a subclass there. */
  private boolean overrides(Method method, Method named) {
    if (method.has(ACC_PRIVATE | ACC_STATIC)) {
      return false;
    }
    String home = Descriptors.packageOf(named.owner());
    if (Descriptors.packageOf(method.owner()).equals(home)) {
      return true;
    }
    for (String owner : supertypes(method.owner())) {
      Method between = declared(owner, named.name(), named.descriptor());
      if (between != null
          && between.has(ACC_PUBLIC | ACC_PROTECTED)
          && Descriptors.packageOf(owner).equals(home)
          && isSubclass(owner, named.owner())) {
        return true;
      }
    }
    return false;
  }
}
