package dev.jptx.runtime.metadata;

import dev.jptx.Dim3;
import dev.jptx.format.Keys;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * The typed values of a kernel's metadata, or of one item of a list in it. A missing or malformed
 * value is an {@link IllegalArgumentException}.
 */
final class Section {
  private static final int MOST_PARAMETER_BYTES = 32764;

  private final Properties values;
  private final String prefix;

  Section(Properties values) {
    this(values, "");
  }

  private Section(Properties values, String prefix) {
    this.values = values;
    this.prefix = prefix;
  }

  Section item(String list, int n) {
    return new Section(values, Keys.of(list, n, ""));
  }

  /** The items of a list, each of which has the field {@code required}. */
  List<Section> items(String list, String required) {
    List<Section> items = new ArrayList<>();
    for (int n = 0; item(list, n).has(required); n++) {
      items.add(item(list, n));
    }
    return items;
  }

  boolean has(String key) {
    return values.containsKey(prefix.concat(key));
  }

  /** Whether any key of the whole metadata has that value. */
  boolean mentions(String value) {
    return values.containsValue(value);
  }

  String text(String key) {
    if (!has(key)) {
      throw new IllegalArgumentException("it has no " + prefix + key);
    }
    return text(key, "");
  }

  String text(String key, String otherwise) {
    return values.getProperty(prefix.concat(key), otherwise);
  }

  /** With commas between them. None if the key is missing. */
  List<String> names(String key) {
    return has(key) ? List.of(text(key).split(",", -1)) : List.of();
  }

  boolean flag(String key) {
    return Boolean.parseBoolean(text(key, ""));
  }

  int number(String key) {
    try {
      return Integer.parseInt(text(key));
    } catch (NumberFormatException e) {
      throw malformed(key, e);
    }
  }

  int number(String key, int otherwise) {
    return has(key) ? number(key) : otherwise;
  }

  int within(String key, int least, int most) {
    int value = number(key);
    if (value < least || value > most) {
      throw malformed(key, null);
    }
    return value;
  }

  /** The most threads along axis 0, 1 or 2. */
  long limit(int axis) {
    return has(Keys.limit(axis)) ? Long.parseLong(text(Keys.limit(axis))) : Long.MAX_VALUE;
  }

  /** The size of the parameter buffer. */
  int parameterBytes() {
    return new Section(values).within(Keys.PARAMETER_BYTES, 0, MOST_PARAMETER_BYTES);
  }

  /** The index of one of the method's parameters, of which there are fewer than bytes. */
  int parameter() {
    return within(Keys.PARAMETER, 0, MOST_PARAMETER_BYTES);
  }

  /** Of so many bytes in the parameter buffer. */
  int offset(String key, int size) {
    return within(key, 0, parameterBytes() - size);
  }

  int offsetOrAbsent(String key, int size) {
    return has(key) ? offset(key, size) : Metadata.ABSENT;
  }

  /** The shape of a block, if one is given. */
  @Nullable Dim3 block() {
    List<String> sizes = names(Keys.BLOCK);
    if (sizes.isEmpty()) {
      return null;
    }
    if (sizes.size() == 3) {
      int x = Integer.parseInt(sizes.get(0));
      int y = Integer.parseInt(sizes.get(1));
      int z = Integer.parseInt(sizes.get(2));
      if (x > 0 && y > 0 && z > 0) {
        return new Dim3(x, y, z);
      }
    }
    throw malformed(Keys.BLOCK, null);
  }

  private IllegalArgumentException malformed(String key, @Nullable Throwable cause) {
    return new IllegalArgumentException("its " + prefix + key + " is " + text(key), cause);
  }
}
