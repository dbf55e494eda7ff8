package dev.jptx.runtime.range.cpu;

import dev.jptx.runtime.jvm.JvmLoop;
import java.util.function.IntConsumer;

/** Cuts a range's positions into pieces for the cores, and those into batches. */
public record Pieces(JvmLoop loop, long size, long length) {
  /** The most positions between two tests of whether another piece has failed. */
  static final int BATCH = 1 << 15;

  /** Takes the positions from one up to another. */
  public interface Batch {
    void run(long from, long to);
  }

  /**
   * Makes fewer than 2^16 pieces, even if a run that failed at once has made the work look brief.
   */
  public Pieces(JvmLoop loop, long size) {
    this(loop, size, Math.max(loop.pieceLength(), Long.highestOneBit(size >> 14)));
  }

  long count() {
    return (size + length - 1) / length;
  }

  long start(long piece) {
    return piece * length;
  }

  long end(long piece) {
    return Math.min(size, start(piece) + length);
  }

  void forEach(IntConsumer action) {
    loop.run(
        count(),
        piece -> {
          action.accept((int) piece);
          return true;
        });
  }

  private void forEachBatch(int piece, Batch batch) {
    for (long at = start(piece); at < end(piece) && !loop.hasFailed(); at += BATCH) {
      batch.run(at, Math.min(end(piece), at + BATCH));
    }
  }

  /** Runs all batches of all pieces. */
  public void forEachBatch(Batch batch) {
    forEach(piece -> forEachBatch(piece, batch));
  }
}
