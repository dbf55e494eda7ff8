package dev.jptx.simulator;

/** Stores one element. */
final class Store extends Access {
  private final int source;

  /** Passing a value to a function only moves it, so it may be unset. */
  private final boolean passing;

  Store(Target target, int source, boolean passing) {
    super(target, true);
    this.source = source;
    this.passing = passing;
  }

  @Override
  void prepare(Registers registers, Lanes lanes) {
    if (!passing) registers.require(source, lanes, "the stored value");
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
    for (; lane < end; lane++) {
      long at = addresses[lane] + bias;
      if (!fits(at, offset, last, alignmentMask)) break;
      Page.put(page.bytes, (int) at, size, values[lane]);
    }
    return lane;
  }
}
