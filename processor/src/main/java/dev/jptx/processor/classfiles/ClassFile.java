package dev.jptx.processor.classfiles;

import dev.jptx.processor.ranges.ClassRanges;
import dev.jptx.processor.ranges.RangeApi;
import dev.jptx.processor.signatures.RuntimeNames;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InnerClassNode;

/**
 * What the command line must know of a class file before it compiles anything.
 *
 * @param name the internal name
 * @param canonicalName the name in source; a local or anonymous class has none
 * @param release the Java release that it was compiled for
 * @param kernels the names of its kernels
 * @param hasRanges whether it has chains of ranges
 */
public record ClassFile(
    String name,
    Optional<String> canonicalName,
    int release,
    List<String> kernels,
    boolean hasRanges) {
  private static final int MAGIC = 0xcafebabe;
  private static final int VERSION_OFFSET = 6;
  private static final int VERSION_LESS_RELEASE = 44;
  private static final String KERNEL = "L" + RuntimeNames.KERNEL.replace('.', '/') + ";";

  /** Reads a class file. The exception's message says what is wrong with it. */
  public static ClassFile read(byte[] bytes) throws IOException {
    if (bytes.length < VERSION_OFFSET + 2 || ByteBuffer.wrap(bytes).getInt() != MAGIC) {
      throw new IOException("it is not a class file");
    }
    int release = ByteBuffer.wrap(bytes).getChar(VERSION_OFFSET) - VERSION_LESS_RELEASE;
    ClassNode node = new ClassNode();
    try {
      new ClassReader(bytes)
          .accept(node, RangeApi.isMentionedIn(bytes) ? 0 : ClassReader.SKIP_CODE);
      List<String> kernels =
          node.methods.stream()
              .filter(method -> method.invisibleAnnotations != null)
              .filter(method -> method.invisibleAnnotations.stream().anyMatch(ClassFile::isKernel))
              .map(method -> method.name)
              .toList();
      return new ClassFile(
          node.name, canonical(node, node.name), release, kernels, ClassRanges.hasChains(node));
    } catch (RuntimeException | StackOverflowError e) {
      throw new IOException(
          release > Runtime.version().feature()
              ? "it is for Java " + release + ", which is too new for this version of jptx"
              : "the class file is damaged; compile it again",
          e);
    }
  }

  public boolean needsPtx() {
    return hasRanges || !kernels.isEmpty();
  }

  private static boolean isKernel(AnnotationNode annotation) {
    return annotation.desc.equals(KERNEL);
  }

  private static Optional<String> canonical(ClassNode node, String name) {
    for (InnerClassNode inner : node.innerClasses) {
      if (inner.name.equals(name)) {
        return Optional.ofNullable(inner.outerName)
            .flatMap(outer -> canonical(node, outer))
            .map(outer -> outer + "." + inner.innerName);
      }
    }
    return Optional.of(name.replace('/', '.'));
  }
}
