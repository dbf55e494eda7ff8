package dev.jptx.runtime.jvm;

import dev.jptx.DeviceArray;
import dev.jptx.Int128;
import dev.jptx.runtime.device.Arguments;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.element.Primitive;
import dev.jptx.runtime.metadata.FastEntry;
import dev.jptx.runtime.metadata.Metadata;
import dev.jptx.runtime.metadata.Metadata.Parameter;
import dev.jptx.runtime.metadata.Precondition;
import dev.jptx.runtime.metadata.Shape;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a launch cannot fail: if the kernel has no check, or the launch meets the
 * precondition of a fast entry from which the compiler has removed them all.
 */
final class Infallibility {
  /** Between the addresses that stand for two allocations: more than the largest has bytes. */
  private static final long SPACING = 1L << 42;

  private final Metadata metadata;
  private final List<Precondition> sufficient = new ArrayList<>();

  Infallibility(Metadata metadata) {
    this.metadata = metadata;
    for (FastEntry entry : metadata.fastEntries) {
      if (entry.infallible() && entry.precondition().readsOnly(this::startsArgument)) {
        sufficient.add(entry.precondition());
      }
    }
  }

  private boolean startsArgument(int offset) {
    for (int i = 0; i < metadata.parameters.length; i++) {
      Parameter parameter = metadata.parameters[i];
      if (offset == parameter.lengthOffset()
          || (offset == parameter.offset() && parameter.size() <= Long.BYTES)) {
        return (!parameter.isStatic() || metadata.finalSlots.get(i)) && !parameter.isOnlyForPtx();
      }
    }
    return false;
  }

  boolean holds(Shape shape, Arguments arguments) {
    if (metadata.outputOffset != Metadata.ABSENT) {
      return false; // Printing can fail, on a bad format string.
    } else if (metadata.statusOffset == Metadata.ABSENT) {
      return true;
    }
    ByteBuffer packed = pack(arguments);
    for (Precondition test : sufficient) {
      if (test.holds(packed, shape, 1, new long[test.length()])) {
        return true;
      }
    }
    return false;
  }

  /** The parameter buffer, with addresses that overlap and are aligned as the arrays are. */
  private ByteBuffer pack(Arguments arguments) {
    ByteBuffer packed = ByteBuffer.allocate(metadata.bytes).order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; i < metadata.parameters.length; i++) {
      Parameter parameter = metadata.parameters[i];
      Object value = arguments.references[i];
      if (parameter.isArray()) {
        long address = SPACING * (1 + firstWithStorageOf(arguments, i));
        long length;
        if (value instanceof DeviceArray) {
          Region region = arguments.region(i);
          address += region.offset * region.memory.element.size();
          length = region.length;
        } else {
          length = value == null ? 0 : Array.getLength(value);
        }
        packed.putLong(parameter.offset(), address);
        Primitive.putBits(packed, parameter.lengthOffset(), parameter.lengthSize(), length);
      } else if (value == null || value instanceof Enum) {
        Primitive.putBits(packed, parameter.offset(), parameter.size(), arguments.scalars[i]);
      } else if (value instanceof Int128 wide && parameter.size() <= Long.BYTES) {
        Primitive.putBits(packed, parameter.offset(), parameter.size(), wide.low());
      }
    }
    return packed;
  }

  @SuppressWarnings("ReferenceEquality")
  private static int firstWithStorageOf(Arguments arguments, int index) {
    int first = 0;
    while (storage(arguments, first) != storage(arguments, index)) {
      first++;
    }
    return first;
  }

  private static @Nullable Object storage(Arguments arguments, int index) {
    Object value = arguments.references[index];
    return value instanceof DeviceArray ? arguments.region(index).memory : value;
  }
}
