package dev.jptx.runtime.compiled;

import dev.jptx.runtime.device.Arguments;
import dev.jptx.runtime.driver.Driver;
import dev.jptx.runtime.metadata.Metadata;
import dev.jptx.runtime.metadata.Metadata.MapSlot;
import dev.jptx.simulator.TiledTensor;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * A kernel's tensor maps. A map says nothing but an address and a shape, so it is never stale, and
 * a launch with a recent one neither allocates nor calls the driver. Thread-safe.
 */
final class TensorMapCache {
  /** A row of a box is one line of the 128-byte swizzle. */
  private static final int BOX_COLUMNS = 64;

  private static final int ELEMENT_BYTES = Short.BYTES;
  private static final int SET_BITS = 8;
  private static final int WAYS = 4;

  @SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared as a whole.
  private record Encoded(long address, int boxRows, long[] components, byte[] map) {}

  private final Driver driver;
  private final Metadata metadata;
  private final AtomicReferenceArray<Encoded> recent = new AtomicReferenceArray<>(WAYS << SET_BITS);

  TensorMapCache(Driver driver, Metadata metadata) {
    this.driver = driver;
    this.metadata = metadata;
  }

  /** Comes after the arrays' addresses are in the buffer. */
  void pack(Arguments arguments, ParameterBuffer buffer) {
    for (int i = 0; i < metadata.tensorMaps.size(); i++) { // An iterator would be an allocation.
      MapSlot slot = metadata.tensorMaps.get(i);
      long address = buffer.bytes.getLong(metadata.parameters[slot.array()].offset());
      buffer.bytes.put(slot.offset(), find(slot, address, arguments.scalars).map);
    }
  }

  private Encoded find(MapSlot slot, long address, long[] scalars) {
    int from = slot.array() + 1;
    int to = from + MapSlot.COMPONENTS;
    long hash = address + slot.boxRows();
    for (int i = from; i < to; i++) {
      hash = (hash + scalars[i]) * 0x9E3779B97F4A7C15L;
    }
    int first = (int) (hash >>> -SET_BITS) * WAYS;
    for (int way = first; way < first + WAYS; way++) {
      Encoded known = recent.get(way);
      if (known != null
          && known.address == address
          && known.boxRows == slot.boxRows()
          && Arrays.equals(known.components, 0, MapSlot.COMPONENTS, scalars, from, to)) {
        return known;
      }
    }
    Encoded moved = encode(address, slot.boxRows(), Arrays.copyOfRange(scalars, from, to));
    Encoded made = moved;
    for (int way = first; way < first + WAYS; way++) { // The oldest drops out.
      moved = recent.getAndSet(way, moved);
    }
    return made;
  }

  private Encoded encode(long address, int boxRows, long[] components) {
    long layers = components[0];
    long rows = components[1];
    long columns = components[2];
    TiledTensor tensor =
        new TiledTensor(
            TiledTensor.Type.UINT16,
            address,
            List.of(columns, rows, layers),
            List.of(components[3] * ELEMENT_BYTES, components[4] * ELEMENT_BYTES),
            List.of(BOX_COLUMNS, boxRows, 1),
            BOX_COLUMNS * ELEMENT_BYTES);
    return new Encoded(address, boxRows, components, driver.encodeTensorMap(tensor));
  }
}
