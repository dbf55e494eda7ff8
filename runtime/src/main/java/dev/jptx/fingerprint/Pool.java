package dev.jptx.fingerprint;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A constant pool, whose entries hash by content, and without the packages that shading moves. */
final class Pool {
  private static final int UTF8 = 1;
  private static final int INTEGER = 3;
  private static final int FLOAT = 4;
  private static final int LONG = 5;
  private static final int DOUBLE = 6;
  private static final int CLASS = 7;
  private static final int STRING = 8;
  private static final int NAME_AND_TYPE = 12;
  private static final int METHOD_HANDLE = 15;
  private static final int METHOD_TYPE = 16;
  private static final int DYNAMIC = 17;
  private static final int INVOKE_DYNAMIC = 18;
  private static final int MODULE = 19;
  private static final int PACKAGE = 20;

  private final ByteBuffer file;
  private final String runtimePackage;
  private final int[] offsets;
  private final String[] texts;
  private final long[] hashes;
  private final List<Integer> bootstraps = new ArrayList<>();
  private final Map<String, Integer> mentions = new LinkedHashMap<>();

  /** Reads the pool at the file's position, and leaves that just behind it. */
  Pool(ByteBuffer file, String runtimePackage) throws IOException {
    this.file = file;
    this.runtimePackage = runtimePackage;
    offsets = new int[file.getChar()];
    texts = new String[offsets.length];
    hashes = new long[offsets.length];
    for (int i = 1; i < offsets.length; i++) {
      int at = file.position();
      offsets[i] = at;
      int size =
          switch (file.get(at)) {
            case UTF8 -> 2 + file.getChar(at + 1);
            case CLASS, STRING, METHOD_TYPE, MODULE, PACKAGE -> 2;
            case METHOD_HANDLE -> 3;
            case LONG, DOUBLE -> 8;
            default -> 4;
          };
      if (file.get(at) == UTF8) {
        byte[] text = new byte[size];
        file.get(at + 1, text);
        texts[i] = new DataInputStream(new ByteArrayInputStream(text)).readUTF();
      } else if (size == 8) {
        i++;
      }
      file.position(at + 1 + size);
    }
  }

  /** Reads the {@code BootstrapMethods} attribute, on which dynamic constants depend. */
  void readBootstraps(ByteBuffer attribute) {
    for (int n = attribute.getChar(); n > 0; n--) {
      int at = attribute.position();
      bootstraps.add(at);
      attribute.position(at + 4 + 2 * attribute.getChar(at + 2));
    }
  }

  List<String> mentions() {
    return List.copyOf(mentions.keySet());
  }

  String text(int index) {
    return texts[index];
  }

  /** The hash of an entry, or 0 for the index 0. */
  long constant(int index) {
    if (index != 0 && hashes[index] == 0) {
      hashes[index] = compute(index);
    }
    return hashes[index];
  }

  private long compute(int index) {
    int at = offsets[index] + 1;
    int tag = file.get(at - 1);
    Hash hash = new Hash().add(tag);
    switch (tag) {
      case UTF8 -> hash.add(texts[index]);
      case INTEGER, FLOAT -> hash.add(file.getInt(at));
      case LONG, DOUBLE -> hash.add(file.getLong(at));
      case STRING -> hash.add(withoutLeadingName(text(file.getChar(at))));
      case CLASS -> {
        String name = text(file.getChar(at));
        hash.add(name.startsWith("[") ? types(name) : className(name));
      }
      case METHOD_TYPE -> hash.add(types(text(file.getChar(at))));
      case METHOD_HANDLE -> hash.add(file.get(at)).add(constant(file.getChar(at + 1)));
      case NAME_AND_TYPE -> hash.add(text(file.getChar(at))).add(types(text(file.getChar(at + 2))));
      case DYNAMIC, INVOKE_DYNAMIC -> {
        int bootstrap = bootstraps.get(file.getChar(at));
        hash.add(constant(file.getChar(bootstrap))).add(constant(file.getChar(at + 2)));
        for (int i = 0; i < file.getChar(bootstrap + 2); i++) {
          hash.add(constant(file.getChar(bootstrap + 4 + 2 * i)));
        }
      }
      default -> hash.add(constant(file.getChar(at))).add(constant(file.getChar(at + 2)));
    }
    return hash.value();
  }

  /** Shading also rewrites a string that starts with a relocated package. */
  private static String withoutLeadingName(String text) {
    int end = 0;
    boolean qualified = false;
    for (; end < text.length(); end++) {
      char c = text.charAt(end);
      if (c == '.' || c == '/') {
        qualified |=
            end + 1 < text.length() && Character.isJavaIdentifierStart(text.charAt(end + 1));
      } else if (c != '[' && (c < ' ' || !Character.isJavaIdentifierPart(c))) {
        break;
      }
    }
    return qualified ? text.substring(end) : text;
  }

  /** The hash of a descriptor or a generic signature. */
  long types(String signature) {
    Hash hash = new Hash();
    for (int at = 0; at < signature.length(); at++) {
      char kind = signature.charAt(at);
      if (kind == 'L' || kind == 'T' || kind == '.') {
        int start = at + 1;
        while (";<:".indexOf(signature.charAt(at)) < 0) {
          at++;
        }
        String name = signature.substring(start, at);
        boolean isClass = kind == 'L' && signature.charAt(at) != ':';
        hash.add(kind).add(isClass ? className(name) : new Hash().add(name).value());
      }
      hash.add(signature.charAt(at));
    }
    return hash.value();
  }

  /** Whether a descriptor names a class of the runtime. */
  boolean isRuntimeType(String descriptor) {
    return ClassFingerprint.isIn(runtimePackage, descriptor.substring(1));
  }

  private long className(String name) {
    if (name.startsWith("java/")) {
      return new Hash().add(name).value();
    }
    Hash hash = new Hash().add(name.substring(name.lastIndexOf('/') + 1));
    if (ClassFingerprint.isIn(runtimePackage, name)) {
      return hash.add(-1).value();
    }
    mentions.putIfAbsent(name, mentions.size());
    return hash.add(mentions.get(name)).value();
  }
}
