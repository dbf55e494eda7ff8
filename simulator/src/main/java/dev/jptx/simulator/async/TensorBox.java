package dev.jptx.simulator.async;

import dev.jptx.simulator.SimulationException.Kind;
import dev.jptx.simulator.TiledTensor;
import dev.jptx.simulator.memory.Page;
import dev.jptx.simulator.steps.Access;
import dev.jptx.simulator.steps.LaneFault;
import dev.jptx.simulator.syntax.Space;

/**
 * The box of a tensor map that starts at some coordinates.
 *
 * @param map where the tensor map is
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record TensorBox(Access.Target map, int[] coordinates, Access.Target memory)
    implements BulkRegion {
  @Override
  public int[] rows() {
    return AsyncStep.rows(coordinates, map.row());
  }

  @Override
  public int tileAlignment() {
    return 128;
  }

  @Override
  public void forEachChunk(
      AsyncContext context, int lane, long tile, boolean stores, Chunks chunks) {
    TiledTensor tensor = tensor(context, lane);
    long[] corner = corner(context, lane, tensor, stores);
    int element = tensor.type().bytes();
    int rowBytes = tensor.box().get(0) * element;
    int span = Math.max(tensor.swizzleBytes(), Swizzle.CHUNK);
    long width = tensor.extents().get(0) * element;
    // A store fills the chunk in which a row ends, as Triton reports in its issue 11583.
    if (stores) width = (width + Swizzle.CHUNK - 1) & -Swizzle.CHUNK;
    long rows = 1;
    for (int side : tensor.box().subList(1, corner.length)) rows *= side;
    for (long row = 0; row < rows; row++) {
      long start = tensor.address();
      boolean inside = true;
      long rest = row;
      for (int axis = 1; axis < corner.length; axis++) {
        long index = corner[axis] + rest % tensor.box().get(axis);
        rest /= tensor.box().get(axis);
        inside &= index >= 0 && index < tensor.extents().get(axis);
        start += index * tensor.strides().get(axis - 1);
      }
      for (int at = 0; at < rowBytes; at += Swizzle.CHUNK) {
        long column = corner[0] * element + at;
        long bytes = inside && column >= 0 ? Math.min(Swizzle.CHUNK, width - column) : 0;
        chunks.accept(
            Swizzle.apply(tile + row * rowBytes + at, span, 0),
            start + column,
            (int) Math.max(0, bytes));
      }
    }
  }

  private TiledTensor tensor(AsyncContext context, int lane) {
    long address = map.addressOf(context.registers, lane);
    byte[] bytes = new byte[TiledTensor.MAP_BYTES];
    // Each aligned half lies in one page.
    for (int at = 0; at < bytes.length; at += map.bytes()) {
      Page page = context.resolve(map, address + at, lane, false);
      if (page.space == Space.SHARED || page.space == Space.LOCAL) {
        throw new LaneFault(
            Kind.BAD_ADDRESS,
            lane,
            "stray address: a tensor map is in parameter, constant or global memory, not "
                + page.space);
      }
      page.bytes.get(page.offset(address + at), bytes, at, map.bytes());
    }
    TiledTensor tensor =
        TiledTensor.decode(bytes)
            .orElseThrow(() -> refusal(lane, "these are not the bytes of a tensor map"));
    if (tensor.box().size() != coordinates.length) {
      throw refusal(
          lane,
          "the tensor map has %s dimensions, and the copy %s"
              .formatted(tensor.box().size(), coordinates.length));
    }
    if (tensor.box().get(0) * tensor.type().bytes() < tensor.swizzleBytes())
      throw refusal(lane, "the PTX manual gives no layout for rows narrower than their swizzle");
    return tensor;
  }

  private long[] corner(AsyncContext context, int lane, TiledTensor tensor, boolean stores) {
    long[] corner = new long[coordinates.length];
    for (int axis = 0; axis < corner.length; axis++) {
      corner[axis] = (int) context.registers.row(coordinates[axis])[lane];
      if (stores && corner[axis] < 0)
        throw refusal(lane, "a tensor store cannot start at the negative index " + corner[axis]);
    }
    if (corner[0] * tensor.type().bytes() % Swizzle.CHUNK != 0) {
      throw new LaneFault(
          Kind.BAD_ADDRESS,
          lane,
          "misaligned address: a box starts at a multiple of 16 bytes in its row, not at element "
              + corner[0]);
    }
    return corner;
  }

  private static LaneFault refusal(int lane, String problem) {
    return new LaneFault(Kind.BAD_OPERAND, lane, problem);
  }
}
