package dev.jptx.runtime.compiled;

import dev.jptx.DeviceException;
import dev.jptx.format.StoredType;
import dev.jptx.runtime.device.Backend;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.element.ArrayType;
import dev.jptx.runtime.element.ChangedRuns;
import dev.jptx.runtime.element.Element;
import dev.jptx.runtime.element.Ordinal;
import dev.jptx.runtime.element.Primitive;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Arrays of arrays on a device. Their rows lie together in a few large chunks, so that they take
 * few transfers. A row that is reached twice has one copy. The steps are called in the order in
 * which they are declared.
 */
public final class PackedRows {
  /** From this size on, the overhead of a separate transfer for a row is negligible. */
  private static final int LARGE_ROW_BYTES = 1 << 20;

  /** A row's address and length, and the alignment of its elements. */
  private static final int ROW_BYTES = StoredType.ROW_BYTES;

  private static final int CHUNK_BYTES = 1 << 24;

  /** Of an array of rows, {@code contents} is a clone, since other threads may replace rows. */
  private record Row(Object contents, ArrayType type, Chunk chunk, int offset) {
    int length() {
      return Array.getLength(contents);
    }

    ByteBuffer in(ByteBuffer image) {
      return image.slice(offset, (int) bytes(contents, type)).order(ByteOrder.LITTLE_ENDIAN);
    }
  }

  private static final class Chunk {
    final boolean written;
    final List<Row> rows = new ArrayList<>();
    int bytes;
    @Nullable Region region;
    @Nullable ByteBuffer sent;

    Chunk(boolean written) {
      this.written = written;
    }

    Region region() {
      return Objects.requireNonNull(region);
    }
  }

  /** Gives the copy of a row that is to lie apart, as a large one must; or null. */
  public interface Elsewhere {
    @Nullable Region copyOf(Object row, Element element, boolean written);
  }

  private final Backend backend;
  private final Elsewhere elsewhere;
  private final IdentityHashMap<Object, Row> packed = new IdentityHashMap<>();
  private final IdentityHashMap<Object, Region> apart = new IdentityHashMap<>();
  private final List<Chunk> chunks = new ArrayList<>();
  private final List<Runnable> stores = new ArrayList<>();
  private Chunk forReading = new Chunk(false);
  private Chunk forWriting = new Chunk(true);

  public PackedRows(Backend backend, Elsewhere elsewhere) {
    this.backend = backend;
    this.elsewhere = elsewhere;
  }

  /** Whether the row should lie apart. */
  public static boolean isLarge(Object row, Element element) {
    return (long) Array.getLength(row) * element.size() >= LARGE_ROW_BYTES
        && !(element instanceof Ordinal);
  }

  /** A row that is already there stays as it was added, so add those that are written first. */
  public void add(Object array, ArrayType type, boolean written) {
    if (packed.containsKey(array) || apart.containsKey(array)) {
      return;
    }
    if (type.depth() > 0) {
      Object[] rows = ((Object[]) array).clone();
      place(array, rows, type, false);
      ArrayType inner = type.row();
      for (Object row : rows) {
        if (row != null) {
          add(row, inner, written);
        }
      }
      return;
    }
    // An empty allocation may have the address 0, which stands for null.
    Region region =
        Array.getLength(array) == 0 ? null : elsewhere.copyOf(array, type.element(), written);
    if (region == null) {
      place(array, array, type, written);
    } else {
      apart.put(array, region);
    }
  }

  private void place(Object array, Object contents, ArrayType type, boolean written) {
    long room = (Math.max(1, bytes(contents, type)) + ROW_BYTES - 1) & -ROW_BYTES;
    if (room > Element.LONGEST_ARRAY) {
      throw new DeviceException(
          "a %s of length %s is too long to copy to a device; use one flat array"
              .formatted(array.getClass().getSimpleName(), Array.getLength(array)));
    }
    Chunk chunk = written ? forWriting : forReading;
    if (chunk.bytes + room > CHUNK_BYTES) {
      chunk = new Chunk(written);
      forWriting = written ? chunk : forWriting;
      forReading = written ? forReading : chunk;
    }
    if (chunk.rows.isEmpty()) {
      chunks.add(chunk);
    }
    Row row = new Row(contents, type, chunk, chunk.bytes);
    chunk.rows.add(row);
    chunk.bytes += (int) room;
    packed.put(array, row);
  }

  private static long bytes(Object array, ArrayType type) {
    return (long) Array.getLength(array) * (type.depth() == 0 ? type.element().size() : ROW_BYTES);
  }

  /** Copies all that was added, and adds the chunks to {@code regions}, for the caller to close. */
  public void copyIn(List<Region> regions) {
    for (Chunk chunk : chunks) {
      Region region = backend.reserve(Primitive.BYTE, chunk.bytes);
      chunk.region = region;
      regions.add(region);
    }
    for (Chunk chunk : chunks) {
      ByteBuffer image = ByteBuffer.allocate(chunk.bytes);
      for (Row row : chunk.rows) {
        pack(row, row.in(image));
      }
      chunk.region().writeBytes(image);
      chunk.sent = chunk.written ? image : null;
    }
  }

  private void pack(Row row, ByteBuffer bytes) {
    if (row.type.depth() == 0) {
      row.type.element().pack(row.contents, 0, row.length(), bytes);
      return;
    }
    for (Object inner : (Object[]) row.contents) {
      bytes.putLong(inner == null ? 0 : addressOf(inner));
      bytes.putLong(inner == null ? 0 : Array.getLength(inner));
    }
  }

  public long addressOf(Object array) {
    Row row = packed.get(array);
    return row == null
        ? Objects.requireNonNull(apart.get(array)).address()
        : row.chunk.region().address() + row.offset;
  }

  /** The part of copying back that can be refused. It leaves the arrays alone. */
  public void fetch() {
    for (Chunk chunk : chunks) {
      ByteBuffer sent = chunk.sent;
      if (sent != null) {
        ByteBuffer received = ByteBuffer.allocate(chunk.bytes);
        chunk.region().readBytesDirectly(received);
        for (Row row : chunk.rows) {
          findChanges(row, row.in(sent), row.in(received));
        }
      }
    }
  }

  private void findChanges(Row row, ByteBuffer before, ByteBuffer after) {
    Element element = row.type.element();
    int size = element.size();
    if (before.equals(after)) {
      return;
    } else if (element instanceof Primitive primitive) {
      stores.add(
          () ->
              ChangedRuns.between(before, after, size, primitive.unpacker(after, row.contents, 0)));
      return;
    }
    for (int i = 0; i < row.length(); i++) {
      if (!before.slice(i * size, size).equals(after.slice(i * size, size))) {
        int index = i;
        Object value = element.load(after, i * size);
        stores.add(() -> ((Object[]) row.contents)[index] = value);
      }
    }
  }

  /** Stores the changed elements. */
  public void copyOut() {
    stores.forEach(Runnable::run);
  }
}
