package dev.jptx.runtime.range.chain;

import dev.jptx.Range2d;
import dev.jptx.Range3d;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;

/**
 * The innermost loops of ranges on the CPU. The JIT inlines and vectorizes a sink only in a loop
 * that has met no more than two classes of sinks, so each class gets its own copy of the loops.
 */
interface IndexLoop {
  ClassValue<IndexLoop> BY_SINK =
      new ClassValue<>() {
        @Override
        protected IndexLoop computeValue(Class<?> sink) {
          String file = '/' + Code.class.getName().replace('.', '/') + ".class";
          try (InputStream code = Code.class.getResourceAsStream(file)) {
            byte[] bytes = Objects.requireNonNull(code).readAllBytes();
            Class<?> copy = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
            return (IndexLoop) copy.getDeclaredConstructor().newInstance();
          } catch (IOException | ReflectiveOperationException e) {
            throw new LinkageError("jptx-runtime cannot read its own class", e);
          }
        }
      };

  static IndexLoop of(Object sink) {
    return BY_SINK.get(sink.getClass());
  }

  void ints(int from, int to, IntConsumer sink);

  void longs(long from, long to, LongConsumer sink);

  void columns(int row, int from, int to, Range2d.Action sink);

  void columns(int layer, int row, int from, int to, Range3d.Action sink);

  /** What is copied. */
  final class Code implements IndexLoop {
    @Override
    public void ints(int from, int to, IntConsumer sink) {
      for (int i = from; i < to; i++) {
        sink.accept(i);
      }
    }

    @Override
    public void longs(long from, long to, LongConsumer sink) {
      for (long i = from; i < to; i++) {
        sink.accept(i);
      }
    }

    @Override
    public void columns(int row, int from, int to, Range2d.Action sink) {
      for (int column = from; column < to; column++) {
        sink.accept(row, column);
      }
    }

    @Override
    public void columns(int layer, int row, int from, int to, Range3d.Action sink) {
      for (int column = from; column < to; column++) {
        sink.accept(layer, row, column);
      }
    }
  }
}
