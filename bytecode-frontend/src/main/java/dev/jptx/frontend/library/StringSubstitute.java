package dev.jptx.frontend.library;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Methods of {@link String} that need only {@code length} and {@code charAt}. */
final class StringSubstitute {
  private StringSubstitute() {}

  static boolean isEmpty(String text) {
    return text.length() == 0;
  }

  static String toString(String text) {
    return text;
  }

  static int hashCode(String text) {
    int hash = 0;
    for (int i = 0; i < text.length(); i++) {
      hash = 31 * hash + text.charAt(i);
    }
    return hash;
  }

  static boolean equals(String text, @Nullable Object other) {
    return other instanceof String that
        && text.length() == that.length()
        && startsWith(text, that, 0);
  }

  static int compareTo(String text, String other) {
    for (int i = 0; i < Math.min(text.length(), other.length()); i++) {
      int difference = text.charAt(i) - other.charAt(i);
      if (difference != 0) {
        return difference;
      }
    }
    return text.length() - other.length();
  }

  /** As {@link Comparable} declares it. */
  static int compareTo(String text, Object other) {
    return compareTo(text, (String) other);
  }

  static boolean startsWith(String text, String prefix, int offset) {
    if (offset < 0 || offset > text.length() - prefix.length()) {
      return false;
    }
    for (int i = 0; i < prefix.length(); i++) {
      if (text.charAt(offset + i) != prefix.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  static boolean startsWith(String text, String prefix) {
    return startsWith(text, prefix, 0);
  }

  static boolean endsWith(String text, String suffix) {
    return startsWith(text, suffix, text.length() - suffix.length());
  }

  static int indexOf(String text, String part) {
    for (int i = 0; i <= text.length() - part.length(); i++) {
      if (startsWith(text, part, i)) {
        return i;
      }
    }
    return -1;
  }

  static int indexOf(String text, int codePoint) {
    boolean isPair = Character.isSupplementaryCodePoint(codePoint);
    int first = isPair ? Character.highSurrogate(codePoint) : codePoint;
    for (int i = 0; i < text.length() - (isPair ? 1 : 0); i++) {
      if (text.charAt(i) == first
          && (!isPair || text.charAt(i + 1) == Character.lowSurrogate(codePoint))) {
        return i;
      }
    }
    return -1;
  }

  static boolean contains(String text, CharSequence part) {
    return indexOf(text, part instanceof String string ? string : part.toString()) >= 0;
  }

  static char[] toCharArray(String text) {
    char[] all = new char[text.length()];
    for (int i = 0; i < all.length; i++) {
      all[i] = text.charAt(i);
    }
    return all;
  }

  static IntStream chars(String text) {
    return IntStream.range(0, text.length()).map(text::charAt);
  }
}
