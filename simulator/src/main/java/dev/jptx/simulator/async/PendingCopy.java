package dev.jptx.simulator.async;

import dev.jptx.simulator.async.AsyncChecker.Operation;
import dev.jptx.simulator.memory.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A bulk copy that has started. Its addresses are checked, and no byte has moved yet. */
final class PendingCopy {
  /** A stretch of at most one chunk. It has no source if it is filled with zeros. */
  private record Piece(@Nullable Page source, int from, Page target, int to, int bytes) {}

  private final List<Piece> pieces = new ArrayList<>();
  private final @Nullable AsyncChecker checker;
  private final @Nullable Operation reading;
  private final @Nullable Operation writing;
  private int bytes;
  private byte @Nullable [] inFlight;

  PendingCopy(@Nullable AsyncChecker checker, int lane, int readChannel, int writeChannel) {
    this.checker = checker;
    writing = checker == null ? null : checker.start(writeChannel, lane);
    reading =
        checker == null || readChannel == writeChannel ? writing : checker.start(readChannel, lane);
  }

  /** Only if the launch is sanitized. */
  Operation reading() {
    return Objects.requireNonNull(reading);
  }

  /** Only if the launch is sanitized. */
  Operation writing() {
    return Objects.requireNonNull(writing);
  }

  int bytes() {
    return bytes;
  }

  void add(@Nullable Page source, long from, Page target, long to, int length) {
    if (length == 0) return;
    Piece piece =
        new Piece(
            source, source == null ? 0 : source.offset(from), target, target.offset(to), length);
    if (checker != null) {
      if (source != null) checker.access(reading(), source, piece.from, length, false);
      checker.access(writing(), target, piece.to, length, true);
    }
    pieces.add(piece);
    bytes += length;
  }

  /** Reads the source, unless that is done. */
  byte[] read() {
    if (inFlight == null) {
      inFlight = new byte[bytes];
      int at = 0;
      for (Piece piece : pieces) {
        if (piece.source != null) piece.source.bytes.get(piece.from, inFlight, at, piece.bytes);
        at += piece.bytes;
      }
    }
    return inFlight;
  }

  void write(AsyncContext context) {
    byte[] data = read();
    int at = 0;
    for (Piece piece : pieces) {
      piece.target.bytes.put(piece.to, data, at, piece.bytes);
      at += piece.bytes;
    }
    context.noteChange();
  }
}
