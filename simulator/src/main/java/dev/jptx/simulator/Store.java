package dev.jptx.simulator;

/** Stores one element. Only local memory, which remembers it, may be given an unset value. */
final class Store extends Access {
  private final int source;

  Store(Target target, int source) {
    super(target, true);
    this.source = source;
  }

  @Override
  int serve(Registers registers, Page page, int offset, int lane, int end) {
    int size = target.bytes();
    if (page.written != null)
      page.written.set(offset, offset + size, registers.isSet(source, lane));
    long[] addresses = registers.row(target.row());
    long[] values = registers.row(source);
    long bias = offset - addresses[lane];
    int last = page.bytes.limit() - size;
    int alignmentMask = target.alignment() - 1;
    int first = lane;
    for (; lane < end; lane++) {
      long at = addresses[lane] + bias;
      if (!fits(at, offset, last, alignmentMask)) break;
      Page.put(page.bytes, (int) at, size, values[lane]);
    }
    if (page.written == null) registers.require(source, first, lane, "the stored value");
    return lane;
  }
}
