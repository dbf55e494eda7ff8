package dev.jptx.runtime.element;

import dev.jptx.format.StoredType;
import dev.jptx.runtime.reflect.UserCode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A Java array of any dimension whose innermost elements a device can store.
 *
 * @param depth how many levels of rows lie above the elements
 */
public record ArrayType(Element element, int depth) {
  public static ArrayType of(Object array, Layouts layouts, UserCode code) {
    Class<?> type = array.getClass().getComponentType();
    int depth = 0;
    for (; type.isArray(); type = type.getComponentType()) {
      depth++;
    }
    return new ArrayType(layouts.of(type, code), depth);
  }

  /** The innermost rows of those arrays. A flat one is its own row. */
  public static List<Object> rowsOf(List<?> arrays) {
    List<Object> rows = new ArrayList<>();
    addRows(arrays.toArray(), rows);
    return rows;
  }

  private static void addRows(@Nullable Object[] arrays, List<Object> rows) {
    for (Object array : arrays) {
      if (array instanceof Object[] outer && outer.getClass().getComponentType().isArray()) {
        addRows(outer, rows);
      } else if (array != null) {
        rows.add(array);
      }
    }
  }

  public ArrayType row() {
    return new ArrayType(element, depth - 1);
  }

  /** The signature of its own elements, which may be rows. */
  public String signature() {
    return StoredType.ROW.repeat(depth).concat(element.signature());
  }

  /** The path to the first null among the innermost elements, such as {@code [2][3].origin}. */
  public @Nullable String firstNullPath(Object array) {
    if (!(element instanceof Composite composite)) {
      return null;
    } else if (depth == 0) {
      return composite.firstNullPath(array);
    }
    Object[] rows = (Object[]) array;
    for (int i = 0; i < rows.length; i++) {
      String nullPath = rows[i] == null ? null : row().firstNullPath(rows[i]);
      if (nullPath != null) {
        return "[" + i + "]" + nullPath;
      }
    }
    return null;
  }
}
