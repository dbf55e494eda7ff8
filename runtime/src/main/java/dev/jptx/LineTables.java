package dev.jptx;

import dev.jptx.spi.KernelStub;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** PTX names only a file and a line. This finds the method, in the class files' line tables. */
final class LineTables {
  private static final String UNKNOWN_METHOD = "?";

  private final DataInputStream in;
  private final @Nullable String[] texts;

  /** Reads up to the methods. */
  private LineTables(InputStream classFile) throws IOException {
    in = new DataInputStream(classFile);
    in.skipNBytes(8);
    texts = new String[in.readUnsignedShort()];
    for (int i = 1; i < texts.length; i++) {
      switch (in.readUnsignedByte()) {
        case 1 -> texts[i] = in.readUTF();
        case 7, 8, 16, 19, 20 -> in.skipNBytes(2);
        case 15 -> in.skipNBytes(3);
        case 5, 6 -> {
          in.skipNBytes(8);
          i++;
        }
        default -> in.skipNBytes(4);
      }
    }
    in.skipNBytes(6);
    in.skipNBytes(2L * in.readUnsignedShort());
    for (int fields = in.readUnsignedShort(); fields > 0; fields--) {
      in.skipNBytes(6);
      attributesHave(0);
    }
  }

  /** The frame for a path such as {@code com/example/Blas.java}. */
  static StackTraceElement frame(KernelStub stub, String path, int line) {
    String file = path.substring(path.lastIndexOf('/') + 1);
    String outermost = path.replaceFirst("\\.\\w+$", "").replace('/', '.');
    try {
      for (Class<?> type : new UserCode(stub).named(outermost).getNestMembers()) {
        try (InputStream bytes = stub.open("/" + type.getName().replace('.', '/') + ".class")) {
          String method = bytes == null ? null : new LineTables(bytes).methodAt(line);
          if (method != null) {
            return Metadata.frame(type.getName(), method, file, line);
          }
        }
      }
    } catch (IOException | ClassNotFoundException | LinkageError unreadable) {
      // The file and the line are still right.
    }
    return Metadata.frame(outermost, UNKNOWN_METHOD, file, line);
  }

  private @Nullable String methodAt(int line) throws IOException {
    for (int methods = in.readUnsignedShort(); methods > 0; methods--) {
      in.skipNBytes(2);
      String name = texts[in.readUnsignedShort()];
      in.skipNBytes(2);
      if (attributesHave(line)) {
        return name;
      }
    }
    return null;
  }

  private boolean attributesHave(int line) throws IOException {
    boolean found = false;
    for (int attributes = in.readUnsignedShort(); attributes > 0; attributes--) {
      String name = texts[in.readUnsignedShort()];
      int length = in.readInt();
      if ("Code".equals(name)) {
        in.skipNBytes(4);
        in.skipNBytes(in.readInt());
        in.skipNBytes(8L * in.readUnsignedShort());
        found |= attributesHave(line);
      } else if ("LineNumberTable".equals(name)) {
        for (int entries = in.readUnsignedShort(); entries > 0; entries--) {
          found |= (char) in.readInt() == line;
        }
      } else {
        in.skipNBytes(length);
      }
    }
    return found;
  }
}
