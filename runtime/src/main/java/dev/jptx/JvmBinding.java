package dev.jptx;

import dev.jptx.Metadata.Parameter;
import dev.jptx.spi.JvmArguments;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Hands one launch's arguments to a Java method. A {@code float[]} parameter gets the very array
 * behind a whole device array. No Java array can stand for a slice, so that is copied in and out.
 */
final class JvmBinding implements JvmArguments {
  private final Metadata metadata;
  private final Arguments arguments;
  private final @Nullable DeviceArray<?>[] copies;
  private int next;

  JvmBinding(Backend backend, Metadata metadata, Arguments arguments) {
    this.metadata = metadata;
    this.arguments = arguments;
    this.copies = new DeviceArray<?>[metadata.parameters.length];
    for (int i = 0; i < copies.length; i++) {
      if (copies[i] == null
          && metadata.parameters[i].isJavaArray()
          && !arguments.region(i).isWhole()) {
        copyIn(backend, arguments.region(i));
      }
    }
    for (int i = 0; i < copies.length; i++) {
      if (copies[i] != null) {
        refuseHiddenWrites(i);
      }
    }
  }

  /** Makes one copy for all the arguments that are this slice. */
  private void copyIn(Backend backend, Region slice) {
    Element element = slice.memory.element;
    JvmMemory memory = new JvmMemory(element, slice.length);
    slice.memory.read(slice.offset, memory.flatten());
    DeviceArray<?> copy = element.wrap(new Region(backend, memory));
    for (int i = 0; i < copies.length; i++) {
      if (metadata.parameters[i].isArray() && arguments.region(i).coincides(slice)) {
        copies[i] = copy;
      }
    }
  }

  private void refuseHiddenWrites(int copied) {
    Parameter one = metadata.parameters[copied];
    Region slice = arguments.region(copied);
    for (int i = 0; i < copies.length; i++) {
      Parameter other = metadata.parameters[i];
      if (other.isArray()
          && (one.written() || other.written())
          && slice.overlaps(arguments.region(i))
          && !slice.coincides(arguments.region(i))) {
        throw new IllegalArgumentException(
            ("%s: %s and %s partly overlap and one is written, which Java arrays cannot do; to run"
                    + " this on Device.jvm(), declare them as device arrays, such as FloatArray")
                .formatted(metadata.name, one.name(), other.name()));
      }
    }
  }

  void copyOut() {
    for (int i = 0; i < copies.length; i++) {
      DeviceArray<?> copy = copies[i];
      if (copy != null && metadata.parameters[i].written()) {
        Region slice = arguments.region(i);
        slice.memory.write(slice.offset, elements(copy));
      }
    }
  }

  private static Object elements(DeviceArray<?> whole) {
    return ((JvmMemory) whole.region.memory).flatten();
  }

  @Override
  public <T> T next(Class<T> type) {
    Object value = copies[next] != null ? copies[next] : arguments.references[next];
    Objects.requireNonNull(value);
    next++;
    return type.cast(type.isArray() ? elements((DeviceArray<?>) value) : value);
  }

  @Override
  public boolean nextBoolean() {
    return nextLong() != 0;
  }

  @Override
  public byte nextByte() {
    return (byte) nextLong();
  }

  @Override
  public short nextShort() {
    return (short) nextLong();
  }

  @Override
  public char nextChar() {
    return (char) nextLong();
  }

  @Override
  public int nextInt() {
    return (int) nextLong();
  }

  @Override
  public long nextLong() {
    return arguments.scalars[next++];
  }

  @Override
  public float nextFloat() {
    return Float.intBitsToFloat(nextInt());
  }

  @Override
  public double nextDouble() {
    return Double.longBitsToDouble(nextLong());
  }
}
