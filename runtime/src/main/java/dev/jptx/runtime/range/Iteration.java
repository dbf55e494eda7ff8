package dev.jptx.runtime.range;

import dev.jptx.runtime.range.chain.Chain;
import dev.jptx.runtime.range.chain.IndexSpace;
import dev.jptx.runtime.range.cpu.Pieces;

/** A range's {@code forEach}, with a thread for each index. */
public record Iteration<S>(Chain<S> chain, S action) {
  public void kernel() {
    chain.open(action).pushOwn();
  }

  public void run(RangeTarget target) {
    RangeLaunch launch = new RangeLaunch(target, chain, "forEach", null);
    if (target.isCpu()) {
      launch.runOnCpu(
          loop ->
              new Pieces(loop, chain.source().size())
                  .forEachBatch(chain.openOnCpu(action, null)::pushAll));
      return;
    }
    for (IndexSpace.Part part : chain.source().parts()) {
      launch.begin(part.bounds(), part.grid()).launch();
    }
  }
}
