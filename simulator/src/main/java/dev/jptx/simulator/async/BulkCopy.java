package dev.jptx.simulator.async;

import dev.jptx.simulator.SimulationException.Kind;
import dev.jptx.simulator.memory.Page;
import dev.jptx.simulator.steps.Access;
import dev.jptx.simulator.steps.LaneFault;
import dev.jptx.simulator.steps.Lanes;
import dev.jptx.simulator.steps.RegisterFile;
import dev.jptx.simulator.syntax.Space;
import org.jspecify.annotations.Nullable;

/** {@code cp.async.bulk}: a load that an mbarrier tracks, or a store in the thread's bulk group. */
public final class BulkCopy extends AsyncStep {
  private static final int SECTOR_BITS = 5;

  private final BulkRegion region;
  private final Access.Target tile;
  private final Access.@Nullable Target mbarrier;
  private final int blocks;

  /**
   * Describes a copy between a region and a tile.
   *
   * @param mbarrier null for a store
   * @param blocks the row with a bit for each rank that a multicast reaches; otherwise unset
   */
  public BulkCopy(
      BulkRegion region, Access.Target tile, Access.@Nullable Target mbarrier, int blocks) {
    super(
        rows(
            region.rows(),
            tile.row(),
            mbarrier == null ? tile.row() : mbarrier.row(),
            blocks == RegisterFile.UNSET ? tile.row() : blocks));
    this.region = region;
    this.tile = tile;
    this.mbarrier = mbarrier;
    this.blocks = blocks;
  }

  @Override
  void run(AsyncContext context, AsyncState block, Lanes lanes) {
    for (int row : inputs) context.registers.require(row, lanes, "an operand of the copy");
    context.noteChange();
    for (int lane = lanes.first(); lane >= 0; lane = lanes.after(lane)) {
      if (mbarrier == null) {
        store(context, lane);
      } else {
        load(context, mbarrier, lane);
      }
    }
  }

  private void store(AsyncContext context, int lane) {
    PendingCopy store =
        new PendingCopy(
            context.asyncChecker(), lane, AsyncChecker.STORE_READS, AsyncChecker.STORE_WRITES);
    long sectors = plan(context, lane, tile.addressOf(context.registers, lane), store);
    context.profileBulk(true, sectors);
    context.block().bulkGroupsOf(lane).add(store);
  }

  private void load(AsyncContext context, Access.Target signal, int lane) {
    AsyncState block = context.block();
    long start = tile.addressOf(context.registers, lane);
    long signalAddress = signal.addressOf(context.registers, lane);
    boolean multicast = blocks != RegisterFile.UNSET;
    long ranks = multicast ? context.registers.row(blocks)[lane] : 1;
    if (ranks >> block.clusterSize() != 0) {
      throw new LaneFault(
          Kind.BAD_OPERAND,
          lane,
          "the multicast mask 0x%x names a rank outside the cluster of %s blocks"
              .formatted(ranks, block.clusterSize()));
    }
    long sectors = 0;
    for (; ranks != 0; ranks &= ranks - 1) {
      if (multicast) {
        int rank = Long.numberOfTrailingZeros(ranks);
        start = context.layout().inBlock(start, rank);
        signalAddress = context.layout().inBlock(signalAddress, rank);
      }
      Mbarrier barrier = Mbarrier.at(context, signal, signalAddress, lane);
      if (!block.ownerOf(context.resolve(tile, start, lane, true)).equals(barrier.owner))
        throw new LaneFault(
            Kind.BAD_ADDRESS, lane, "a copy's mbarrier must be in the block that it copies to");
      PendingCopy load =
          new PendingCopy(context.asyncChecker(), lane, barrier.channel, barrier.channel);
      sectors = plan(context, lane, start, load);
      barrier.track(load);
    }
    if (region.memory().space() == Space.GLOBAL) context.profileBulk(false, sectors);
  }

  /** Adds the copy's pieces, and counts the region's sectors. */
  private long plan(AsyncContext context, int lane, long start, PendingCopy copy) {
    boolean stores = mbarrier == null;
    context.resolve(tile.sized(Swizzle.CHUNK, region.tileAlignment()), start, lane, !stores);
    long[] sectors = {0};
    long[] lastSector = {-1};
    region.forEachChunk(
        context,
        lane,
        start,
        stores,
        (inTile, address, bytes) -> {
          Page shared = context.resolve(tile, inTile, lane, !stores);
          if (!stores) copy.add(null, 0, shared, inTile + bytes, Swizzle.CHUNK - bytes);
          if (bytes == 0) return;
          Page other =
              context.resolve(region.memory().sized(bytes, Swizzle.CHUNK), address, lane, stores);
          if (stores) {
            copy.add(shared, inTile, other, address, bytes);
          } else {
            copy.add(other, address, shared, inTile, bytes);
          }
          if (address >> SECTOR_BITS != lastSector[0]) sectors[0]++;
          lastSector[0] = address >> SECTOR_BITS;
        });
    return sectors[0];
  }
}
