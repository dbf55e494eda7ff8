package dev.jptx.simulator.async;

import dev.jptx.simulator.SimulationException.Kind;
import dev.jptx.simulator.steps.Access;
import dev.jptx.simulator.steps.LaneFault;

/** What a bulk copy moves into a tile of shared memory, or out of one. */
public interface BulkRegion {
  /** Takes the 16-byte chunks of a region in turn. */
  interface Chunks {
    /**
     * Of the chunk at {@code inTile}, the first {@code bytes} bytes are those at {@code address}.
     */
    void accept(long inTile, long address, int bytes);
  }

  /** The register rows that describe the region. */
  int[] rows();

  /** How to reach its memory. */
  Access.Target memory();

  /** The alignment that the tile needs. */
  int tileAlignment();

  void forEachChunk(AsyncContext context, int lane, long tile, boolean stores, Chunks chunks);

  /** As many consecutive bytes as the row {@code size} says. */
  record Linear(Access.Target memory, int size) implements BulkRegion {
    @Override
    public int[] rows() {
      return new int[] {memory.row(), size};
    }

    @Override
    public int tileAlignment() {
      return Swizzle.CHUNK;
    }

    @Override
    public void forEachChunk(
        AsyncContext context, int lane, long tile, boolean stores, Chunks chunks) {
      long bytes = context.registers.row(size)[lane];
      if (bytes % Swizzle.CHUNK != 0)
        throw new LaneFault(
            Kind.BAD_OPERAND, lane, "a bulk copy moves a multiple of 16 bytes, not " + bytes);
      long start = memory.addressOf(context.registers, lane);
      for (long at = 0; at < bytes; at += Swizzle.CHUNK)
        chunks.accept(tile + at, start + at, Swizzle.CHUNK);
    }
  }
}
