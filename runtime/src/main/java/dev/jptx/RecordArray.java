package dev.jptx;

import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.element.Struct;
import dev.jptx.runtime.jvm.JvmWorker;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Records in a device's memory, each laid out as a C struct. Their components are primitives, enums
 * and other such records. No element or component is ever null.
 *
 * <p>The host reads an element by calling the canonical constructor. If that refuses or changes the
 * stored values, the read throws {@link IllegalStateException}.
 *
 * @param <R> the record class
 */
public final class RecordArray<R extends Record> extends DeviceArray<R[]> {
  RecordArray(Region region) {
    super(region);
  }

  private Struct struct() {
    return (Struct) region.memory.element;
  }

  /** Reads an element. */
  public R get(long index) {
    return present(
        inKernel() && flat() instanceof Object[] all
            ? all[position(index)]
            : ((Object[]) fetch(index))[0]);
  }

  /**
   * Writes an element. A null, or a null component, is a {@link NullPointerException} in a kernel
   * and an {@link IllegalArgumentException} on the host.
   */
  public void set(long index, R value) {
    Objects.checkIndex(index, length());
    String nullPath = struct().nullPath(value);
    if (nullPath != null) {
      String problem = "value" + nullPath + " is null";
      throw JvmWorker.inKernel()
          ? new NullPointerException(problem)
          : new IllegalArgumentException(problem);
    }
    if (inKernel() && flat() instanceof Object[] all) {
      all[position(index)] = value;
    } else {
      Object[] one = (Object[]) struct().newArray(1);
      one[0] = value;
      store(index, one);
    }
  }

  @Override
  public RecordArray<R> slice(long from, long length) {
    return new RecordArray<>(region.slice(from, length));
  }

  @Override
  Object encode(R[] values) {
    String nullPath = struct().firstNullPath(values);
    if (nullPath != null) {
      throw new IllegalArgumentException("element " + nullPath + " is null");
    }
    return values;
  }

  @Override
  R[] decode(Object stored) {
    R[] values = super.decode(stored);
    for (int i = 0; i < values.length; i++) {
      values[i] = present(values[i]);
    }
    return values;
  }

  /** See {@link Struct#zeros}. */
  @SuppressWarnings("unchecked") // The struct's type is R.
  private R present(@Nullable Object stored) {
    return (R) (stored == null ? struct().zero() : stored);
  }
}
