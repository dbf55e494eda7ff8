package dev.jptx.processor.ranges;

import dev.jptx.format.Format;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** The runtime's classes for ranges, by their internal names. */
public final class RangeApi {
  static final String PUBLIC = Format.RUNTIME_PACKAGE.replace('.', '/') + "/";
  static final String INTERNAL = PUBLIC + "runtime/range/";
  static final String CHAIN = INTERNAL + "chain/Chain";
  static final String INDEX_SPACE = INTERNAL + "chain/IndexSpace";
  static final String WORKSPACE = INTERNAL + "gpu/Workspace";
  static final String SCAN = PUBLIC + "RangeScan";
  static final String RECORD_ARRAY = PUBLIC + "RecordArray";

  /** The threads of a block, in the skeletons whose threads work together. */
  static final int BLOCK = 256;

  private static final Set<String> RANGES =
      Set.of(
          "IntRange",
          "LongRange",
          "FloatRange",
          "DoubleRange",
          "RecordRange",
          "Range2d",
          "Range3d",
          "RangeScan");
  private static final Set<String> OF_THREADS =
      Set.of(
          "Gpu",
          "Block",
          "Warp",
          "Mma",
          "AsyncCopy",
          "hopper/WarpGroup",
          "hopper/Cluster",
          "hopper/RoundRobin",
          "hopper/SharedTile",
          "hopper/TilePipeline");
  private static final Set<String> OF_ANY_OBJECT =
      Set.of("equals", "hashCode", "toString", "getClass", "notify", "notifyAll", "wait");

  private RangeApi() {}

  static boolean isRange(String className) {
    return className.startsWith(PUBLIC) && RANGES.contains(className.substring(PUBLIC.length()));
  }

  /** Whether a method ends a chain. */
  static boolean isTerminal(String owner, String name, String descriptor) {
    return isRange(owner)
        && !isRange(Type.getReturnType(descriptor).getInternalName())
        && !OF_ANY_OBJECT.contains(name);
  }

  static boolean isSource(MethodInsnNode call) {
    return (call.owner.equals(PUBLIC + "Device") || call.owner.equals(PUBLIC + "GpuStream"))
        && isRange(Type.getReturnType(call.desc).getInternalName());
  }

  static boolean isRuntime(String className) {
    return Format.isRuntimeClass(Format.RUNTIME_PACKAGE.replace('.', '/'), className);
  }

  /** The name of a method that it calls or refers to, if only threads that know their grid can. */
  static Optional<String> threadMethodOf(@Nullable AbstractInsnNode instruction) {
    if (instruction instanceof MethodInsnNode call) {
      return threadMethod(call.owner, call.name);
    }
    if (instruction instanceof InvokeDynamicInsnNode site && Bytecode.isLambda(site)) {
      Handle body = WrittenChain.body(site);
      return threadMethod(body.getOwner(), body.getName());
    }
    return Optional.empty();
  }

  private static Optional<String> threadMethod(String owner, String name) {
    return owner.startsWith(PUBLIC)
            && OF_THREADS.contains(owner.substring(PUBLIC.length()))
            && !name.equals("printf")
        ? Optional.of(owner.substring(owner.lastIndexOf('/') + 1) + "." + name)
        : Optional.empty();
  }

  /** Whether a class's constants name a type of range. It is much quicker than parsing it. */
  public static boolean isMentionedIn(byte[] classFile) {
    String text = new String(classFile, StandardCharsets.ISO_8859_1);
    return text.contains(PUBLIC) && RANGES.stream().anyMatch(name -> text.contains(PUBLIC + name));
  }

  /** Whether a member's class is a type of range. */
  public static boolean owns(Element member) {
    return member.getEnclosingElement() instanceof TypeElement type
        && RANGES.contains(type.getSimpleName().toString())
        && isRange(type.getQualifiedName().toString().replace('.', '/'));
  }

  /** The class of the {@code ValueType} for {@code Int}, say. */
  static String valuesOf(String element) {
    return INTERNAL + "chain/" + element + "Values";
  }
}
