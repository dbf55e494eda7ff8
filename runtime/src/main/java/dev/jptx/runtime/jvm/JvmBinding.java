package dev.jptx.runtime.jvm;

import static dev.jptx.runtime.device.ApiAccess.api;

import dev.jptx.DeviceArray;
import dev.jptx.runtime.copy.HostSnapshot;
import dev.jptx.runtime.device.Arguments;
import dev.jptx.runtime.device.Backend;
import dev.jptx.runtime.device.JvmMemory;
import dev.jptx.runtime.device.Memory;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.element.ChangedRuns;
import dev.jptx.runtime.element.Element;
import dev.jptx.runtime.element.ElementRun;
import dev.jptx.runtime.element.Primitive;
import dev.jptx.runtime.element.Struct;
import dev.jptx.runtime.metadata.Metadata;
import dev.jptx.runtime.metadata.Metadata.Parameter;
import dev.jptx.spi.JvmArguments;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * Hands one launch's arguments to a Java method. A {@code float[]} parameter gets the very array
 * behind a whole device array. No Java array can stand for a slice, so that is copied in and out.
 */
final class JvmBinding implements JvmArguments {
  final Backend backend;
  private final Metadata metadata;
  private final Arguments arguments;
  private final @Nullable DeviceArray<?>[] copies;
  private final List<NullStoreCheck> nullChecks = new ArrayList<>();
  private final List<Runnable> copiesOut = new ArrayList<>();
  private int nextParameter;

  JvmBinding(Backend backend, Metadata metadata, Arguments arguments) {
    this.backend = backend;
    this.metadata = metadata;
    this.arguments = arguments;
    this.copies = new DeviceArray<?>[metadata.parameters.length];
    for (int i = 0; i < copies.length; i++) {
      if (copies[i] == null
          && metadata.parameters[i].isJavaArray()
          && isOnDevice(i)
          && !arguments.region(i).isWhole()) {
        copyIn(arguments.region(i));
      }
    }
    for (int i = 0; i < copies.length; i++) {
      if (copies[i] != null) {
        refuseHiddenWrites(i);
      }
    }
    Set<Object> checked = Collections.newSetFromMap(new IdentityHashMap<>());
    for (int i = 0; i < copies.length; i++) {
      Parameter parameter = metadata.parameters[i];
      if (parameter.isJavaArray()
          && isOnDevice(i)
          && parameter.written()
          && arguments.region(i).memory.element instanceof Struct struct
          && checked.add(javaArray(i))) {
        boolean isPrivate = !arguments.region(i).memory.uncopied;
        nullChecks.add(
            new NullStoreCheck(parameter.name(), struct, (Object[]) javaArray(i), isPrivate));
      }
    }
  }

  private boolean isOnDevice(int slot) {
    return arguments.references[slot] instanceof DeviceArray;
  }

  /** Makes one copy for all the arguments that are this slice. */
  private void copyIn(Region slice) {
    Element element = slice.element;
    Object elements = element.newArray((int) slice.length);
    Region region = new Region(backend, new JvmMemory(element, elements));
    boolean written = false;
    for (int i = 0; i < copies.length; i++) {
      Parameter parameter = metadata.parameters[i];
      if (isOnDevice(i) && parameter.isWholeArgument() && arguments.region(i).coincides(slice)) {
        copies[i] =
            api()
                .arrayLike(
                    (DeviceArray<?>) Objects.requireNonNull(arguments.references[i]), region);
        written |= parameter.written();
      }
    }
    if (written && element instanceof Primitive) {
      HostSnapshot snapshot = new HostSnapshot(onHeap(slice.memory), slice.offset, region);
      snapshot.copyIn();
      copiesOut.add(snapshot::copyOut);
      return;
    }
    if (slice.isView()) {
      region.memory.copyFrom(0, onHeap(slice.memory), slice.offset, slice.length);
    } else {
      onHeap(slice.memory).read(slice.offset, elements);
    }
    if (written) {
      Object[] records = (Object[]) elements;
      Object[] before = records.clone();
      ElementRun store =
          (from, count) ->
              onHeap(slice.memory)
                  .write(slice.offset + from, Arrays.copyOfRange(records, from, from + count));
      copiesOut.add(() -> ChangedRuns.between(before, records, store));
    }
  }

  /** Whether a slice would be copied for a Java array while another argument shares its writes. */
  static boolean mayHideWrites(Metadata metadata, Arguments arguments) {
    for (int i = 0; i < metadata.parameters.length; i++) {
      if (metadata.parameters[i].isJavaArray()
          && arguments.references[i] instanceof DeviceArray
          && !arguments.region(i).isWhole()) {
        for (int j = 0; j < metadata.parameters.length; j++) {
          if (j != i
              && arguments.references[j] instanceof DeviceArray
              && (metadata.parameters[i].written() || metadata.parameters[j].written())
              && arguments.region(i).overlaps(arguments.region(j))) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private void refuseHiddenWrites(int copied) {
    Parameter one = metadata.parameters[copied];
    Region slice = arguments.region(copied);
    for (int i = 0; i < copies.length; i++) {
      Parameter other = metadata.parameters[i];
      if (isOnDevice(i)
          && (one.written() || other.written())
          && slice.overlaps(arguments.region(i))
          && (copies[i] == null || !slice.coincides(arguments.region(i)))) {
        throw new IllegalArgumentException(
            ("%s: %s and %s partly overlap, or share a slice through a record, and one is written, which Java arrays cannot do; to run"
                    + " this on Device.jvm(), declare them as device arrays, such as FloatArray")
                .formatted(metadata.name, one.name(), other.name()));
      }
    }
  }

  /** After a run, undoes the stores of null, and gives the exception for one of them. */
  @Nullable NullPointerException storedNull() {
    NullPointerException failure = null;
    for (NullStoreCheck check : nullChecks) {
      String place = check.finish();
      if (place != null) {
        failure = new NullPointerException(place + " was set to null");
      }
    }
    return failure;
  }

  /** Stores the changed elements of the slices, and no others. */
  void copyOut() {
    copiesOut.forEach(Runnable::run);
  }

  /** Where in its allocation the slice starts that this Java array is a copy of, in bytes; or 0. */
  long startOf(Object elements) {
    for (int i = 0; i < copies.length; i++) {
      DeviceArray<?> copy = copies[i];
      if (copy != null && elements(copy) == elements) {
        return arguments.region(i).byteOffset();
      }
    }
    return 0;
  }

  private static Object elements(DeviceArray<?> whole) {
    return onHeap(api().region(whole).memory).flatten();
  }

  /** Other memory than the JVM device's has a Java array for the length of the launch. */
  private static JvmMemory onHeap(Memory memory) {
    return memory instanceof JvmMemory own
        ? own
        : new JvmMemory(memory.element, Objects.requireNonNull(memory.flat));
  }

  /**
   * Protects the arrays that a kernel can write until it has {@code ended}. If it holds a Java
   * array, the device array moves to a new one. Otherwise the device array is refused meanwhile.
   */
  void abandon(CountDownLatch ended) {
    for (int i = 0; i < copies.length; i++) {
      Parameter parameter = metadata.parameters[i];
      if (parameter.written() && copies[i] == null && isOnDevice(i)) {
        Memory memory = arguments.region(i).memory;
        if (parameter.isJavaArray()) {
          memory.flat = memory.element.copyOf(javaArray(i));
        } else {
          memory.runaway = ended;
        }
      }
    }
  }

  private Object reference(int i) {
    return Objects.requireNonNull(copies[i] != null ? copies[i] : arguments.references[i]);
  }

  private Object javaArray(int i) {
    return elements((DeviceArray<?>) reference(i));
  }

  @Override
  @SuppressWarnings({"unchecked", "NullAway"}) // The launcher's own signature has checked both.
  public <T> T next(Class<? super T> type) {
    int parameter = nextParameter++;
    int slot = metadata.slotOf(parameter);
    if (slot != Metadata.ABSENT && isOnDevice(slot)) {
      return (T) type.cast(type.isArray() ? javaArray(slot) : reference(slot));
    }
    return (T) type.cast(arguments.objects.get(parameter));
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
    return arguments.scalars[metadata.slotOf(nextParameter++)];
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
