package dev.jptx.simulator.async;

import dev.jptx.simulator.SimulationException.Kind;
import dev.jptx.simulator.steps.LaneFault;
import dev.jptx.simulator.steps.Lanes;

/** Precedes an instruction that touches registers which a {@code wgmma} may be using. */
public final class RegisterWatch extends AsyncStep {
  private final int[] reads;
  private final int[] writes;
  private final boolean copies;

  /** An instruction that {@code copies} writes one row, and reads at most one. */
  public RegisterWatch(int[] reads, int[] writes, boolean copies) {
    this.reads = reads;
    this.writes = writes;
    this.copies = copies;
  }

  @Override
  void run(AsyncContext context, AsyncState block, Lanes lanes) {
    Products products = block.products;
    if (!copies) {
      for (int row : reads) requireAwaited(context, products, row, lanes);
    }
    for (int warp = 0; warp < lanes.warpCount(); warp++) {
      if (lanes.warp(warp) == 0) continue;
      for (int row : writes) {
        Products.Register target = products.register(row, warp);
        if (copies && reads.length == 1) {
          copy(context, products, products.register(reads[0], warp), target, lanes.warp(warp));
        } else {
          write(context, products, target, lanes.warp(warp));
        }
      }
    }
  }

  static void requireAwaited(AsyncContext context, Products products, int row, Lanes lanes) {
    if (context.asyncChecker() == null) return;
    for (int warp = 0; warp < lanes.warpCount(); warp++) {
      if (lanes.warp(warp) == 0) continue;
      Products.Register register = products.register(row, warp);
      Product product = register.pending();
      int early = register.lanes & lanes.warp(warp);
      if (product != null && early != 0) throw early(product, warp, early, "reads an accumulator");
    }
  }

  private void write(AsyncContext context, Products products, Products.Register target, int lanes) {
    if (context.asyncChecker() != null) {
      Product product = target.pending();
      if (product != null && !product.copied && !product.continued && (target.lanes & lanes) != 0)
        throw early(product, target.warp, lanes, "writes an accumulator");
      if (!copies && target.reader != null && !target.reader.awaited)
        throw early(target.reader, target.warp, lanes, "writes a register of A");
    }
    target.lanes &= ~lanes;
    if (target.lanes == 0) target.result = null;
    // Compilers place moves where they please, on either side of the fence.
    target.writtenAt = copies ? -1 : products.warpgroupOf(target.warp * Lanes.WARP).fences;
    target.writer = context.pc();
  }

  private void copy(
      AsyncContext context,
      Products products,
      Products.Register source,
      Products.Register target,
      int lanes) {
    if (source.equals(target)) return;
    Product product = source.pending();
    int coming = source.lanes & lanes;
    if (product == null || coming == 0) {
      write(context, products, target, lanes);
      return;
    }
    product.copied = true;
    int kept = target.pending() == null ? 0 : target.lanes & ~lanes;
    if (kept != 0 && !(product.equals(target.result) && source.index == target.index)) {
      // A register can expect only one result.
      products.warpgroupOf(target.warp * Lanes.WARP).computeAll(context.registers);
      kept = 0;
    }
    target.expect(product, source.index, kept | coming);
    target.writtenAt = -1;
  }

  private static LaneFault early(Product product, int warp, int lanes, String deed) {
    int lane = warp * Lanes.WARP + Integer.numberOfTrailingZeros(lanes);
    return new LaneFault(
            Kind.PENDING_PRODUCT, lane, "the thread " + deed + " before the wait for its wgmma")
        .against(LaneFault.Party.inBlock(lane, product.pc));
  }
}
