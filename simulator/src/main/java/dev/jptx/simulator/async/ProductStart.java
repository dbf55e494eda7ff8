package dev.jptx.simulator.async;

import dev.jptx.simulator.SimulationException.Kind;
import dev.jptx.simulator.async.AsyncChecker.Operation;
import dev.jptx.simulator.async.ProductShape.Factor;
import dev.jptx.simulator.steps.Access;
import dev.jptx.simulator.steps.LaneFault;
import dev.jptx.simulator.steps.Lanes;
import java.util.Objects;

/** {@code wgmma.mma_async}. Shared memory is read, and the results are written, by the wait. */
public final class ProductStart extends AsyncStep {
  /** The accumulators' rows. */
  public final int[] d;

  /** The four rows of A; none if it is in shared memory. */
  public final int[] fragment;

  private final ProductShape shape;
  private final Access.Target shared;
  private final int descriptorA;
  private final int descriptorB;
  private final int accumulates;

  /** The operand {@code a} is four rows of values, or one of a descriptor. */
  public ProductStart(
      ProductShape shape, Access.Target shared, int[] d, int[] a, int b, int accumulates) {
    super(rows(rows(d, a), b, accumulates));
    this.shape = shape;
    this.shared = shared;
    this.d = d;
    this.fragment = a.length == 1 ? new int[0] : a;
    this.descriptorA = a[0];
    this.descriptorB = b;
    this.accumulates = accumulates;
  }

  @Override
  void run(AsyncContext context, AsyncState block, Lanes lanes) {
    context.noteChange();
    for (Lanes threads : WholeWarpgroup.split(lanes)) start(context, block.products, threads);
  }

  private void start(AsyncContext context, Products products, Lanes threads) {
    int first = threads.first();
    Products.Warpgroup warpgroup = products.warpgroupOf(first);
    AsyncChecker checker = context.asyncChecker();
    boolean adds = uniform(context, accumulates, threads, "scale-d") != 0;
    if (checker != null) requireFence(products, first, adds);
    SharedMatrix b = matrix(context, descriptorB, threads, shape.b(), shape.n());
    SharedMatrix a =
        fragment.length == 0
            ? matrix(context, descriptorA, threads, shape.a(), ProductShape.M)
            : null;
    double[][] given = a == null ? gatherA(context, products, threads) : new double[0][];
    Product product =
        new Product(
            context.pc(),
            shape,
            adds ? sumsSoFar(context, products, first) : new Accumulators(shape),
            warpgroup.committed,
            a == null ? () -> given : a::read,
            b);
    warpgroup.inFlight.add(product);
    for (int band = 0; band < WholeWarpgroup.WARPS; band++) {
      int warp = first / Lanes.WARP + band;
      for (int row : fragment) products.register(row, warp).reader = product;
      for (int i = 0; i < d.length; i++) {
        Products.Register register = products.register(d[i], warp);
        if (register.result != null) register.result.continued = true;
        register.expect(product, i, -1);
      }
      if (checker == null) continue;
      int leader = warp * Lanes.WARP;
      Operation operation = checker.start(AsyncChecker.PRODUCTS, leader);
      product.operations.add(operation);
      if (a != null) a.check(checker, operation, band, WholeWarpgroup.WARPS);
      if (band == 0 || !checker.areOrderedAlike(leader, first)) b.check(checker, operation, 0, 1);
    }
  }

  private SharedMatrix matrix(
      AsyncContext context, int descriptor, Lanes threads, Factor factor, int lines) {
    long value = uniform(context, descriptor, threads, "the matrix descriptor");
    return new SharedMatrix(context, shared, threads.first(), value, factor, lines);
  }

  private static long uniform(AsyncContext context, int row, Lanes threads, String role) {
    long value = context.registers.require(row, threads, role)[threads.first()];
    Lanes others = threads.minus(context.registers.holding(row, value, threads));
    if (!others.isEmpty())
      throw new LaneFault(
          Kind.WARP_MISUSE, others.first(), role + " differs between the threads of a warpgroup");
    return value;
  }

  private void requireFence(Products products, int first, boolean adds) {
    long fences = products.warpgroupOf(first).fences;
    if (fences == 0)
      throw new LaneFault(Kind.MISSING_FENCE, first, "no wgmma.fence precedes the first wgmma");
    for (int row : adds ? rows(d, fragment) : fragment) {
      for (int lane = first; lane < first + WholeWarpgroup.THREADS; lane += Lanes.WARP) {
        Products.Register register = products.register(row, lane / Lanes.WARP);
        if (register.writtenAt == fences) {
          throw new LaneFault(
                  Kind.MISSING_FENCE,
                  lane,
                  "no wgmma.fence lies between this wgmma and the write of one of its registers")
              .against(LaneFault.Party.inBlock(lane, register.writer));
        }
      }
    }
  }

  /** Goes on with the sums of a product in flight if the registers are just its results. */
  private Accumulators sumsSoFar(AsyncContext context, Products products, int first) {
    Product previous = products.register(d[0], first / Lanes.WARP).pending();
    boolean continues =
        previous != null
            && !previous.computed
            && !previous.continued
            && shape.hasAccumulatorsOf(previous.shape);
    boolean waits = false;
    for (int i = 0; i < d.length; i++) {
      for (int band = 0; band < WholeWarpgroup.WARPS; band++) {
        Products.Register register = products.register(d[i], first / Lanes.WARP + band);
        waits |= register.pending() != null;
        continues &=
            Objects.equals(register.result, previous)
                && register.index == i
                && register.lanes == -1;
      }
    }
    if (continues) return Objects.requireNonNull(previous).sums;
    if (waits) products.warpgroupOf(first).computeAll(context.registers);
    Accumulators sums = new Accumulators(shape);
    sums.gather(context.registers, d, first);
    return sums;
  }

  /** The values of A, by K and then by row. */
  private double[][] gatherA(AsyncContext context, Products products, Lanes threads) {
    Factor factor = shape.a();
    int size = factor.element().bytes;
    double[][] values = new double[factor.depth()][ProductShape.M];
    for (int i = 0; i < fragment.length; i++) {
      RegisterWatch.requireAwaited(context, products, fragment[i], threads);
      long[] row = context.registers.require(fragment[i], threads, "a register of A");
      for (int thread = 0; thread < WholeWarpgroup.THREADS; thread++) {
        int line = thread / Lanes.WARP * 16 + thread % Lanes.WARP / 4 + i % 2 * 8;
        int firstByte = thread % 4 * Integer.BYTES + i / 2 * Swizzle.CHUNK;
        for (int at = 0; at < Integer.BYTES; at += size) {
          long bits =
              row[threads.first() + thread] >>> (at * Byte.SIZE) & ~(-1L << (size * Byte.SIZE));
          values[(firstByte + at) / size][line] = factor.widen(bits);
        }
      }
    }
    return values;
  }
}
