package dev.jptx.runtime.jvm;

import dev.jptx.runtime.element.Struct;
import org.jspecify.annotations.Nullable;

/**
 * Java lets a kernel store null in a {@code Vec3[]}, and the other devices do not. So on the JVM,
 * the array is checked after the run. Meanwhile a marker fills its nulls, to tell them from new
 * ones. An array that other threads can see gets no markers, so a null stored over a null passes.
 */
@SuppressWarnings("ReferenceEquality")
final class NullStoreCheck {
  private final String name;
  private final Struct struct;
  private final Object[] array;
  private final Object[] before;
  private final @Nullable Object marker;

  NullStoreCheck(String name, Struct struct, Object[] array, boolean isPrivate) {
    this.name = name;
    this.struct = struct;
    this.array = array;
    before = array.clone();
    marker = isPrivate ? ((Object[]) struct.zeros(1))[0] : null;
    for (int i = 0; marker != null && i < array.length; i++) {
      if (before[i] == null) {
        array[i] = marker;
      }
    }
  }

  /** Takes the markers and the new nulls out. Gives the place of a new one, if there is one. */
  @Nullable String finish() {
    String place = null;
    for (int i = 0; i < array.length; i++) {
      if (array[i] == marker && before[i] == null) {
        if (marker != null) {
          array[i] = null;
        }
      } else if ((array[i] == null || array[i] != before[i]) && struct.nullPath(array[i]) != null) {
        place = name + "[" + i + "]" + struct.nullPath(array[i]);
        array[i] = before[i];
      }
    }
    return place;
  }
}
