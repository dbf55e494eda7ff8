package dev.jptx.runtime.range.chain;

import dev.jptx.Range2d;
import dev.jptx.Range3d;
import dev.jptx.runtime.device.KernelThread;
import dev.jptx.runtime.reflect.Specializer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;

/**
 * The innermost loops of ranges on the CPU. Each class of sinks has its own copy of them, and a
 * second one for the {@link KernelThread guest}.
 */
interface IndexLoop {
  static IndexLoop of(Object sink) {
    boolean guest = KernelThread.isGuest();
    return (IndexLoop) Specializer.create(Code.class, sink.getClass(), guest, guest);
  }

  void ints(int from, int to, IntConsumer sink);

  void longs(long from, long to, LongConsumer sink);

  void columns(int row, int from, int to, Range2d.Action sink);

  void columns(int layer, int row, int from, int to, Range3d.Action sink);

  /** What is copied. */
  final class Code implements IndexLoop {
    private final boolean guest;

    Code(boolean guest) {
      this.guest = guest;
    }

    @Override
    public void ints(int from, int to, IntConsumer sink) {
      for (int i = from; i < to; i++) {
        confirm();
        sink.accept(i);
      }
    }

    @Override
    public void longs(long from, long to, LongConsumer sink) {
      if (from == (int) from && to == (int) to) { // The JIT vectorizes only loops over ints.
        for (int i = (int) from; i < (int) to; i++) {
          confirm();
          sink.accept(i);
        }
        return;
      }
      for (long i = from; i < to; i++) {
        confirm();
        sink.accept(i);
      }
    }

    @Override
    public void columns(int row, int from, int to, Range2d.Action sink) {
      for (int column = from; column < to; column++) {
        confirm();
        sink.accept(row, column);
      }
    }

    @Override
    public void columns(int layer, int row, int from, int to, Range3d.Action sink) {
      for (int column = from; column < to; column++) {
        confirm();
        sink.accept(layer, row, column);
      }
    }

    /**
     * From this test the JIT learns that the sink's accesses to device arrays are a kernel's. It
     * then leaves the host's way out of the loop, which it can vectorize.
     */
    private void confirm() {
      if (guest && !KernelThread.isGuest()) {
        throw new AssertionError();
      }
    }
  }
}
