package dev.jptx.simulator;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a tensor map says: a tensor in global memory, and the box of it that one bulk copy moves.
 * These are the arguments of {@code cuTensorMapEncodeTiled}, with no interleaving, element strides
 * of one, and zeros outside the tensor. Dimension 0 is the contiguous one.
 *
 * @param address of the first element, a multiple of 16
 * @param extents the elements along each of 1 to 5 dimensions, from 1 to 2³²
 * @param strides the bytes between neighbours along each dimension but the first, multiples of 16
 *     below 2⁴⁰
 * @param box the box's elements along each dimension, from 1 to 256. A row is a multiple of 16
 *     bytes, and no wider than the swizzle.
 * @param swizzleBytes 32, 64 or 128 for the span within which shared memory is swizzled, or 0
 */
public record TiledTensor(
    Type type,
    long address,
    List<Long> extents,
    List<Long> strides,
    List<Integer> box,
    int swizzleBytes) {
  /** The size of a tensor map. */
  public static final int MAP_BYTES = 128;

  /** The alignment that a kernel needs a tensor map to have. */
  public static final int MAP_ALIGNMENT = 64;

  private static final int MAX_RANK = 5;
  private static final int MAX_BOX = 256;
  private static final int MAGIC = 0x70614d54;

  /** The types of element, in the order of {@code CUtensorMapDataType}. */
  public enum Type {
    UINT8(1),
    UINT16(2),
    UINT32(4),
    INT32(4),
    UINT64(8),
    INT64(8),
    FLOAT16(2),
    FLOAT32(4),
    FLOAT64(8),
    BFLOAT16(2);

    private final int bytes;

    Type(int bytes) {
      this.bytes = bytes;
    }

    /** The size of an element. */
    public int bytes() {
      return bytes;
    }
  }

  /** Refuses what CUDA would, with an {@link IllegalArgumentException} that says why. */
  public TiledTensor {
    extents = List.copyOf(extents);
    strides = List.copyOf(strides);
    box = List.copyOf(box);
    int rank = extents.size();
    require(rank >= 1 && rank <= MAX_RANK, "1 to 5 dimensions", rank);
    require(strides.size() == rank - 1, "a stride for each dimension but the first", strides);
    require(box.size() == rank, "a box of " + rank + " dimensions", box);
    require(address % 16 == 0, "an address that is a multiple of 16", address);
    for (long extent : extents)
      require(extent >= 1 && extent <= 1L << 32, "extents from 1 to 2^32", extent);
    for (long stride : strides) {
      require(
          stride >= 0 && stride < 1L << 40 && stride % 16 == 0,
          "strides that are multiples of 16 bytes, below 2^40",
          stride);
    }
    for (int side : box) require(side >= 1 && side <= MAX_BOX, "box sides from 1 to 256", side);
    require(
        List.of(0, 32, 64, 128).contains(swizzleBytes),
        "a swizzle of 0, 32, 64 or 128 bytes",
        swizzleBytes);
    int row = box.get(0) * type.bytes;
    require(row % 16 == 0, "box rows that are a multiple of 16 bytes", row);
    require(
        swizzleBytes == 0 || row <= swizzleBytes,
        "box rows of at most the swizzle's " + swizzleBytes + " bytes",
        row);
  }

  private static void require(boolean holds, String need, Object given) {
    if (!holds) throw new IllegalArgumentException("a tensor map needs " + need + ", not " + given);
  }

  /** The tensor map that kernels on the simulator take. A GPU's has other bytes. */
  @SuppressWarnings("EnumOrdinal") // The types keep the order of the header.
  public byte[] encode() {
    byte[] bytes = new byte[MAP_BYTES];
    ByteBuffer map = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    map.putInt(MAGIC).put((byte) type.ordinal()).put((byte) extents.size());
    map.putShort((short) swizzleBytes).putLong(address);
    extents.forEach(map::putLong);
    strides.forEach(map::putLong);
    box.forEach(map::putInt);
    return bytes;
  }

  /** What {@link #encode} gave these bytes for; empty if it gives no such bytes. */
  public static Optional<TiledTensor> decode(byte[] bytes) {
    ByteBuffer map = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    if (bytes.length != MAP_BYTES || map.getInt() != MAGIC) return Optional.empty();
    int type = Byte.toUnsignedInt(map.get());
    int rank = Byte.toUnsignedInt(map.get());
    if (type >= Type.values().length || rank > MAX_RANK) return Optional.empty();
    int swizzleBytes = map.getShort();
    long address = map.getLong();
    List<Long> extents = new ArrayList<>();
    List<Long> strides = new ArrayList<>();
    List<Integer> box = new ArrayList<>();
    while (extents.size() < rank) extents.add(map.getLong());
    while (strides.size() < rank - 1) strides.add(map.getLong());
    while (box.size() < rank) box.add(map.getInt());
    try {
      return Optional.of(
          new TiledTensor(Type.values()[type], address, extents, strides, box, swizzleBytes));
    } catch (IllegalArgumentException damaged) {
      return Optional.empty();
    }
  }
}
