package dev.jptx.processor.resources;

import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/**
 * Names the resources of one class's kernels: {@code Blas.saxpy}, then {@code Blas.saxpy.2} for an
 * overload. The names are ASCII, and differ even where the file system ignores case.
 */
public final class ResourceNames {
  /** Keeps file names under the usual limit of 255 bytes. */
  private static final int LONGEST_METHOD_PART = 80;

  private final String prefix;
  private final Set<String> taken = new HashSet<>();

  /** Takes the internal name of the kernels' class. */
  public ResourceNames(String owner) {
    prefix = prefixOf(owner);
  }

  public String next(String method) {
    String escaped = ascii(method);
    String stem = prefix + escaped.substring(0, Math.min(escaped.length(), LONGEST_METHOD_PART));
    String name = stem;
    for (int n = 2; !taken.add(name.toLowerCase(Locale.ROOT)); n++) {
      name = stem + "." + n;
    }
    return name;
  }

  /** What the name of each of the class's resources starts with. */
  static String prefixOf(String owner) {
    return ascii(owner.substring(owner.lastIndexOf('/') + 1)) + ".";
  }

  /** No identifier has a hyphen, so escapes cannot make two names equal. */
  private static String ascii(String identifier) {
    return Ascii.escape(identifier, "-");
  }
}
