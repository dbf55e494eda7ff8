package dev.jptx.runtime.device;

import dev.jptx.runtime.metadata.Metadata;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What queued work does to a range of memory. Its {@link QueuedWork} reuses it. */
public final class RangeAccess {
  public enum Mode {
    READ,
    /** It may write any of the elements, and reads none. */
    WRITE,
    READ_WRITE,
    /** It replaces every element. */
    OVERWRITE;

    public static Mode of(Metadata.Parameter array) {
      return !array.written() ? READ : array.read() ? READ_WRITE : WRITE;
    }

    boolean reads() {
      return this == READ || this == READ_WRITE;
    }

    public boolean writes() {
      return this != READ;
    }
  }

  private @Nullable Memory memory;
  public long from;
  public long to;
  public Mode mode = Mode.READ;

  void set(Memory memory, long from, long to, Mode mode) {
    this.memory = memory;
    this.from = from;
    this.to = to;
    this.mode = mode;
  }

  public Memory memory() {
    return Objects.requireNonNull(memory);
  }

  void clear() {
    memory = null;
  }
}
