package dev.jptx.fingerprint;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32;

/** What a class means to a kernel, whatever its debug data and wherever shading has moved it. */
public final class ClassFingerprint {
  private static final int MAGIC = 0xcafebabe;

  private final ByteBuffer file;
  private final Pool pool;
  private final Hash hash = new Hash();

  private ClassFingerprint(byte[] bytes, String runtimePackage) throws IOException {
    file = ByteBuffer.wrap(bytes);
    if (file.getInt() != MAGIC) {
      throw new IOException("not a class file");
    }
    file.getInt(); // the version
    pool = new Pool(file, runtimePackage);
    int afterPool = file.position();
    skipToClassAttributes();
    Map<String, ByteBuffer> attributes = attributes();
    ByteBuffer bootstraps = attributes.get("BootstrapMethods");
    if (bootstraps != null) {
      pool.readBootstraps(bootstraps);
    }
    file.position(afterPool);
    hash.add(file.getChar()).add(pool.constant(file.getChar())).add(pool.constant(file.getChar()));
    constants(file);
    members();
    members();
    add(attributes);
  }

  /**
   * Reads a class file.
   *
   * @param runtimePackage {@code dev/jptx}, or where shading has moved it
   * @throws IOException if the file is damaged
   */
  public static ClassFingerprint of(byte[] bytes, String runtimePackage) throws IOException {
    try {
      return new ClassFingerprint(bytes, runtimePackage);
    } catch (RuntimeException | StackOverflowError e) {
      throw new IOException("a damaged class file", e);
    }
  }

  /** A much quicker fingerprint, which any change to the file changes. */
  public static String checksum(byte[] bytes) {
    CRC32 checksum = new CRC32();
    checksum.update(bytes);
    return Long.toHexString(checksum.getValue());
  }

  /** Whether a class lies directly in a package. Both have slashes in their names. */
  public static boolean isIn(String packageName, String className) {
    return className.lastIndexOf('/') == packageName.length() && className.startsWith(packageName);
  }

  /** The hash of the class's members, code, relatives and jptx annotations. */
  public String meaning() {
    return Long.toHexString(hash.value());
  }

  /**
   * The internal names that the hash saw only as numbers: all but those of {@code java.*} and the
   * runtime. Classes of equal meaning list corresponding names in the same order.
   */
  public List<String> mentions() {
    return pool.mentions();
  }

  private void skipToClassAttributes() {
    int interfaces = file.position() + 6;
    file.position(interfaces + 2 + 2 * file.getChar(interfaces));
    for (int list = 0; list < 2; list++) {
      for (int n = file.getChar(); n > 0; n--) {
        file.position(file.position() + 6);
        attributes();
      }
    }
  }

  private void members() {
    int count = file.getChar();
    hash.add(count);
    for (int i = 0; i < count; i++) {
      hash.add(file.getChar()).add(pool.text(file.getChar()));
      hash.add(pool.types(pool.text(file.getChar())));
      add(attributes());
    }
  }

  /** Sorted, since tools write them in different orders. */
  private Map<String, ByteBuffer> attributes() {
    Map<String, ByteBuffer> attributes = new TreeMap<>();
    for (int n = file.getChar(); n > 0; n--) {
      String name = pool.text(file.getChar());
      int length = file.getInt();
      attributes.put(name, file.duplicate());
      file.position(file.position() + length);
    }
    return attributes;
  }

  private void add(Map<String, ByteBuffer> attributes) {
    for (Map.Entry<String, ByteBuffer> attribute : attributes.entrySet()) {
      ByteBuffer in = attribute.getValue();
      switch (attribute.getKey()) {
        case "Code" -> hash.add(Code.hash(in, pool));
        case "ConstantValue", "NestHost" -> hash.add(pool.constant(in.getChar()));
        case "NestMembers", "PermittedSubclasses" -> constants(in);
        case "Signature" -> hash.add(pool.types(pool.text(in.getChar())));
        case "RuntimeInvisibleAnnotations" -> annotations(in, -1);
        case "RuntimeInvisibleParameterAnnotations" -> {
          int parameters = in.get() & 0xff;
          for (int i = 0; i < parameters; i++) {
            annotations(in, i);
          }
        }
        default -> {}
      }
    }
  }

  private void constants(ByteBuffer in) {
    for (int n = in.getChar(); n > 0; n--) {
      hash.add(pool.constant(in.getChar()));
    }
  }

  private void annotations(ByteBuffer in, int parameter) {
    for (int n = in.getChar(); n > 0; n--) {
      String type = pool.text(in.getChar());
      long values = annotationValues(in);
      if (pool.isRuntimeType(type)) {
        hash.add(parameter).add(pool.types(type)).add(values);
      }
    }
  }

  private long annotationValues(ByteBuffer in) {
    Hash values = new Hash();
    for (int n = in.getChar(); n > 0; n--) {
      values.add(pool.text(in.getChar())).add(annotationValue(in));
    }
    return values.value();
  }

  private long annotationValue(ByteBuffer in) {
    int kind = in.get();
    int operand = in.getChar();
    Hash value = new Hash().add(kind);
    switch (kind) {
      case 'e' -> value.add(pool.text(in.getChar()));
      case '@' -> value.add(annotationValues(in));
      case '[' -> {
        for (int i = 0; i < operand; i++) {
          value.add(annotationValue(in));
        }
      }
      default -> value.add(pool.constant(operand));
    }
    return value.value();
  }
}
