package dev.jptx.simulator.async;

import dev.jptx.simulator.async.AsyncChecker.Operation;
import dev.jptx.simulator.steps.RegisterFile;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A {@code wgmma.mma_async} that a warpgroup has started. */
final class Product {
  final int pc;
  final ProductShape shape;
  final Accumulators sums;

  /** The number of groups that were committed before it. */
  final long group;

  /** The registers that were to get its results at some time. */
  final List<Products.Register> holders = new ArrayList<>();

  /** The sanitizer's operation for each warp. */
  final List<Operation> operations = new ArrayList<>();

  private final Supplier<double[][]> a;
  private final SharedMatrix b;

  /** Whether a later product has taken its accumulators over. */
  boolean continued;

  /** Whether a {@code mov} has given its results another place to go. */
  boolean copied;

  boolean computed;
  boolean awaited;

  Product(
      int pc,
      ProductShape shape,
      Accumulators sums,
      long group,
      Supplier<double[][]> a,
      SharedMatrix b) {
    this.pc = pc;
    this.shape = shape;
    this.sums = sums;
    this.group = group;
    this.a = a;
    this.b = b;
  }

  /** Reads shared memory and writes the registers, unless that is done. */
  void compute(RegisterFile registers) {
    if (computed) return;
    computed = true;
    sums.addProduct(a.get(), b.read(), shape.saturates());
    for (Products.Register holder : holders) {
      if (equals(holder.result))
        sums.scatter(registers, holder.index, holder.row, holder.warp, holder.lanes);
    }
    holders.clear();
  }
}
