package dev.jptx.runtime.range.cpu;

import dev.jptx.runtime.jvm.JvmLoop;
import dev.jptx.runtime.range.chain.Chain;
import dev.jptx.runtime.range.chain.Feed;
import dev.jptx.runtime.range.chain.ValueType;
import org.jspecify.annotations.Nullable;

/** Finds the first element of a chain. Pieces start in order, and a find ends the later ones. */
public final class CpuSearch<T> {
  private static final int LONGEST_PIECE = 1 << 12;

  /** The positions between two tests of whether an earlier element is known. */
  private static final int STRIDE = 64;

  /** Both grow by this factor for a chain that does little at each position. */
  private static final int LIGHT = 16;

  private volatile long piece = Long.MAX_VALUE;
  private @Nullable T element;

  private CpuSearch() {}

  public static <T, S> @Nullable T first(Chain<S> chain, ValueType<T, S> type, JvmLoop loop) {
    long size = chain.source().size();
    int scale = loop.isSteady() ? LIGHT : 1;
    int stride = STRIDE * scale;
    Pieces pieces =
        new Pieces(loop, size, Math.min((long) LONGEST_PIECE * scale, loop.pieceLength()));
    CpuSearch<T> search = new CpuSearch<>();
    loop.run(
        pieces.count(),
        piece -> {
          Feed<?> feed = chain.openOnCpu(type.sink(element -> search.offer(piece, element)), null);
          long end = pieces.end(piece);
          for (long at = pieces.start(piece); at < end && piece < search.piece; at += stride) {
            feed.pushAll(at, Math.min(end, at + stride));
          }
          return search.piece == Long.MAX_VALUE;
        });
    return search.element;
  }

  private synchronized void offer(long finder, T found) {
    if (finder < piece) {
      element = found;
      piece = finder;
    }
  }
}
