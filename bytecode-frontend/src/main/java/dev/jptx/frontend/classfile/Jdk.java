package dev.jptx.frontend.classfile;

import static org.objectweb.asm.Opcodes.ACC_ENUM;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_STATIC;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Modifier;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;

/**
 * The JDK's classes. Code is read only from those whose specification fixes their results, so that
 * PTX which one JDK built stays right on another. Of the rest, only the hierarchy and the enum
 * constants are read.
 */
public final class Jdk {
  private static final ClassLoader PLATFORM = ClassLoader.getPlatformClassLoader();
  private static final Set<String> PACKAGES = new HashSet<>();

  /** The classes whose code is compiled, each with the classes nested in it. */
  private static final Pattern COMPILED =
      Pattern.compile(
          """
          ( java/lang/(Math|StrictMath|FdLibm)
          | java/util/(Arrays|Objects|Comparators?|Collections|Optional(Int|Long|Double)?)
          | java/util/(Int|Long|Double)SummaryStatistics
          | java/util/(Abstract(Collection|List|Map|Queue|Set)|ImmutableCollections)
          | java/util/(ArrayDeque|ArrayList|BitSet|EnumMap|(Regular)?EnumSet|PriorityQueue)
          | java/util/(KeyValueHolder|Stack|UUID|Vector)
          | java/awt/geom/(Line2D|Point2D|Rectangle2D|RectangularShape)
          | java/util/(Collection|Iterator|List|Map|Set) | java/lang/Iterable
          | java/io/(ByteArray)?OutputStream
          | java/nio/(ByteOrder|((Heap|ByteBufferAs)?(Byte|Short|Int|Long|Float|Double))?Buffer(R?[BL]?))
          | jdk/internal/util/(ArraysSupport|Preconditions)
          | java/util/function/\\w+
          | java/util/(Random|SplittableRandom|random/RandomGenerator)
          | jdk/internal/util/random/RandomSupport
          | java/util/concurrent/(TimeUnit|atomic/Atomic(Boolean|Integer|Long|Reference))
          | java/time/(DayOfWeek|Duration|Instant|LocalDate|Month|Period|Year|YearMonth)
          | java/time/chrono/(AbstractChronology|ChronoLocalDate|IsoChronology)
          | java/time/temporal/(Chrono(Field|Unit)|Temporal\\w*|ValueRange)
          )
          (\\$(?!DoubleZigguratTables).*)?  # the ziggurat's numbers have changed between JDKs
          """,
          Pattern.COMMENTS);

  private static final Pattern ATOMIC =
      Pattern.compile("java/util/concurrent/atomic/Atomic(Reference|Boolean|Integer|Long)");

  static {
    for (Module module : ModuleLayer.boot().modules()) {
      if (module.getName().startsWith("java.") || module.getName().startsWith("jdk.")) {
        PACKAGES.addAll(module.getPackages());
      }
    }
  }

  private Jdk() {}

  public static boolean owns(String internalName) {
    return PACKAGES.contains(Descriptors.binaryName(Descriptors.packageOf(internalName)));
  }

  /** Whether it is one of the JDK's collections or maps. */
  public static boolean isCollection(Classes classes, String name) {
    return owns(name)
        && (classes.isSubclass(name, "java/util/Collection")
            || classes.isSubclass(name, "java/util/Map"));
  }

  /** Whether it is {@code AtomicReference}, or its like for a primitive. */
  public static boolean isAtomic(String name) {
    return ATOMIC.matcher(name).matches();
  }

  /** Whether a kernel can make objects of this class of the JDK's, and run its code. */
  public static boolean isCompiled(String name) {
    return COMPILED.matcher(name).matches();
  }

  /** Whether it is a class of the JDK's whose code is not read, and has code for such a call. */
  static boolean declaresUnread(String name, MethodCall call) {
    boolean isIdentity = name.equals("java/lang/Enum") && call.name().equals("equals");
    return owns(name)
        && !isCompiled(name)
        && !isIdentity
        && (call.isConstructor()
            || Arrays.stream(load(name).getDeclaredMethods())
                .anyMatch(
                    method ->
                        !Modifier.isAbstract(method.getModifiers())
                            && method.getName().equals(call.name())
                            && Type.getMethodDescriptor(method).equals(call.descriptor())));
  }

  private static Class<?> load(String name) {
    try {
      return Class.forName(Descriptors.binaryName(name), false, PLATFORM);
    } catch (ClassNotFoundException e) {
      throw new Classes.Unreadable(name, "this JDK does not have it");
    }
  }

  /** As much of the class as a kernel may depend on. */
  static ClassNode read(String name) {
    Class<?> type = load(name);
    if (isCompiled(name)) {
      ClassNode node = parse(type);
      if (type == ByteOrder.class) {
        node.fields.forEach(field -> field.access |= ACC_FINAL); // JDK 17 does not declare it
      } else if (type == Random.class || type == SplittableRandom.class) {
        // RandomGenerator's own streams draw the same numbers, and need no spliterator.
        node.methods.removeIf(method -> method.desc.endsWith("Stream;"));
      }
      return node;
    }
    if (PrimitiveType.boxedBy(Descriptors.of(name)).isEmpty()) {
      return outline(name, type);
    }
    // A box is its primitive, so only its static methods are of use.
    ClassNode box = parse(type);
    box.fields.clear();
    box.methods.removeIf(method -> (method.access & ACC_STATIC) == 0);
    return box;
  }

  private static ClassNode parse(Class<?> type) {
    try (InputStream in = type.getResourceAsStream("/" + Type.getInternalName(type) + ".class")) {
      byte[] bytes = in.readAllBytes();
      bytes[7] = Opcodes.V17; // ASM rejects the version of any JDK that is newer than itself
      ClassNode node = new ClassNode();
      new ClassReader(bytes).accept(node, ClassReader.SKIP_FRAMES | ClassReader.SKIP_DEBUG);
      return node;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static ClassNode outline(String name, Class<?> type) {
    ClassNode node = new ClassNode();
    node.name = name;
    node.access = type.getModifiers();
    node.superName =
        type.getSuperclass() == null ? null : Type.getInternalName(type.getSuperclass());
    for (Class<?> implemented : type.getInterfaces()) {
      node.interfaces.add(Type.getInternalName(implemented));
    }
    if (type.isEnum()) {
      for (Object constant : type.getEnumConstants()) {
        String constantName = ((Enum<?>) constant).name();
        node.fields.add(
            new FieldNode(
                ACC_STATIC | ACC_FINAL | ACC_ENUM,
                constantName,
                Type.getDescriptor(type),
                null,
                null));
      }
    }
    return node;
  }
}
