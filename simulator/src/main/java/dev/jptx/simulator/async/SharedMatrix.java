package dev.jptx.simulator.async;

import dev.jptx.simulator.SimulationException.Kind;
import dev.jptx.simulator.async.AsyncChecker.Operation;
import dev.jptx.simulator.async.ProductShape.Factor;
import dev.jptx.simulator.memory.Page;
import dev.jptx.simulator.steps.Access;
import dev.jptx.simulator.steps.LaneFault;

/** A factor in shared memory, at the 16-byte chunks that its descriptor names. */
final class SharedMatrix {
  /** The span of the swizzle, by the descriptor's highest two bits. */
  private static final int[] SPANS = {Swizzle.CHUNK, 128, 64, 32};

  /** The lines of a core matrix, each of one chunk. */
  private static final int CORE = 8;

  private final Factor factor;
  private final int lines;
  private final Page page;

  /** The offset of each chunk in the page, by line and then along K. */
  private final int[] chunks;

  /** A line is a row of A or a column of B. */
  SharedMatrix(
      AsyncContext context,
      Access.Target target,
      int lane,
      long descriptor,
      Factor factor,
      int lines) {
    this.factor = factor;
    this.lines = lines;
    int leading = field(descriptor, 16);
    int stride = field(descriptor, 32);
    int span = SPANS[(int) (descriptor >>> 62)];
    boolean swizzled = span != Swizzle.CHUNK;
    long start = context.layout().sharedAddress(field(descriptor, 0));
    page = context.resolve(target, start, lane, false);
    chunks = new int[lines * ProductShape.K_BYTES / Swizzle.CHUNK];
    for (int i = 0; i < chunks.length; i++) {
      int offset;
      if (factor.transposed()) {
        int across = firstLine(i) * factor.element().bytes;
        int k = firstK(i);
        offset =
            across % span
                + across / span * (swizzled ? leading : stride)
                + k % CORE * span
                + k / CORE * (swizzled ? stride : leading);
      } else {
        int line = firstLine(i);
        offset =
            line % CORE * span
                + line / CORE * stride
                + i % 2 * (swizzled ? Swizzle.CHUNK : leading);
      }
      long address = Swizzle.apply(start + offset, span, (int) (descriptor >>> 49) & 7);
      chunks[i] = page.offset(address);
      if (chunks[i] < 0 || chunks[i] > page.bytes.limit() - Swizzle.CHUNK) {
        throw new LaneFault(
            Kind.BAD_ADDRESS,
            lane,
            "stray address: the matrix of descriptor 0x%x reaches offset %s of a variable of %s bytes"
                .formatted(descriptor, chunks[i], page.bytes.limit()));
      }
    }
  }

  private static int field(long descriptor, int position) {
    return ((int) (descriptor >>> position) & 0x3fff) * Swizzle.CHUNK;
  }

  private int perChunk() {
    return Swizzle.CHUNK / factor.element().bytes;
  }

  private int firstLine(int chunk) {
    return factor.transposed() ? chunk / factor.depth() * perChunk() : chunk / 2;
  }

  private int firstK(int chunk) {
    return factor.transposed() ? chunk % factor.depth() : chunk % 2 * perChunk();
  }

  /** Has the sanitizer check the reading of one of {@code parts} equal bands of lines. */
  void check(AsyncChecker checker, Operation operation, int part, int parts) {
    int count = chunks.length / parts;
    for (int i = part * count; i < (part + 1) * count; i++)
      checker.access(operation, page, chunks[i], Swizzle.CHUNK, false);
  }

  /** The values that memory holds now, by K and then by line. */
  double[][] read() {
    double[][] values = new double[factor.depth()][lines];
    int size = factor.element().bytes;
    int along = factor.transposed() ? 0 : 1;
    for (int i = 0; i < chunks.length; i++) {
      int line = firstLine(i);
      int k = firstK(i);
      for (int at = 0; at < Swizzle.CHUNK; at += size, k += along, line += 1 - along)
        values[k][line] = factor.widen(Page.get(page.bytes, chunks[i] + at, size));
    }
    return values;
  }
}
