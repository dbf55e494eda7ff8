package dev.jptx.runtime.driver;

import dev.jptx.GpuInfo;
import dev.jptx.simulator.TiledTensor;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

/**
 * CUDA or the simulator. Thread-safe, except that nothing may overlap {@link #close}. It trusts its
 * addresses: the caller keeps memory allocated while anything uses it.
 *
 * <p>Its own copies are complete when they return, and are not ordered with any {@link Stream}.
 */
public interface Driver {
  String name();

  /** Empty for the simulator, whose memory is the Java heap's and whose streams never lag. */
  Optional<GpuInfo> gpu();

  /** The {@code CUcontext}. */
  long context();

  /** The address of so many bytes, at least one; 0 if memory is full. */
  long allocate(long bytes, boolean zeroed);

  /** Frees an allocation of that size. With {@code reuse}, a pool may keep it. */
  void free(long address, long bytes, boolean reuse);

  /** Empties the pool. */
  void trim();

  /** Copies to the device, in pieces that are multiples of {@code unit}. */
  void write(long address, long bytes, int unit, Pieces source);

  /** Copies from the device, in pieces that are multiples of {@code unit}. */
  void read(long address, long bytes, int unit, Pieces target);

  /** Copies from this or another driver's memory. */
  default void copy(long address, Driver from, long source, long bytes) {
    from.read(
        source,
        bytes,
        1,
        (piece, at) ->
            write(
                address + at,
                piece.limit(),
                1,
                (part, done) -> part.put(0, piece, (int) done, part.limit())));
  }

  /** Locks whole pages of a direct buffer, and keeps it reachable until it is unpinned. */
  void pin(ByteBuffer pages);

  void unpin(ByteBuffer pages);

  Stream defaultStream();

  /** A stream that lasts until the driver is closed. */
  Stream newStream();

  /**
   * The opaque tensor map that this device's bulk copies take, of {@link TiledTensor#MAP_BYTES}
   * bytes. A GPU must be of sm_90 or later.
   */
  byte[] encodeTensorMap(TiledTensor tensor);

  /** Loads PTX. Invalid text is an {@link IllegalArgumentException}. */
  Code load(String ptx);

  /** Makes a graph that runs the nodes in order. Only a GPU's driver has graphs. */
  default Graph instantiate(List<Node> nodes) {
    throw new UnsupportedOperationException(name() + " has no graphs");
  }

  /** Waits for all streams, frees all that was made, and lets go of the device. */
  void close();

  /** The host's side of a copy. */
  interface Pieces {
    /** Fills or consumes a little-endian buffer, which starts {@code at} bytes into the copy. */
    void accept(ByteBuffer piece, long at);
  }

  /** One launch, copy or fill of a graph. */
  interface Node {
    /** Queues it, and neither waits nor allocates. */
    void queueOn(Stream stream) throws Crash;
  }

  /** A {@code CUgraphExec}, for one thread at a time. */
  interface Graph {
    void launch(Stream stream);

    /** Called at most once. */
    void destroy();
  }

  /** Loaded PTX. */
  interface Code {
    Entry entry(String name);

    /** Called at most once, when no queued work uses it. */
    void unload();
  }

  /** A kernel of loaded PTX. */
  interface Entry {
    /** The largest block that its registers allow. */
    int mostThreads();

    /**
     * Queues the kernel. A driver that runs it at once may throw its crash here. A stream takes one
     * launch at a time.
     */
    void launch(Stream stream, Geometry geometry, ByteBuffer parameters) throws Crash;

    /** If this driver reports races, throws the crash of such a launch, but changes no memory. */
    default void findRaces(Geometry geometry, ByteBuffer parameters) throws Crash {}
  }

  /** Work that runs in order. Buffers are pinned, and stand for the bytes below their limit. */
  interface Stream {
    int STAGING_BYTES = 1 << 19;
    int PROBE_BYTES = 1 << 16;

    /** The {@code CUstream}. */
    long handle();

    /** Pinned memory of the stream's own, always the same, for copies too small to wait for. */
    ByteBuffer staging();

    void upload(long address, ByteBuffer source);

    void download(ByteBuffer target, long address);

    void copy(long address, long source, long bytes);

    void zero(long address, long bytes);

    Event record();

    /** Holds later work back until an event of the same driver has happened. */
    void waitFor(Event event);

    /** Holds later work back until another stream of the same driver has done its work so far. */
    void waitFor(Stream other);

    /**
     * Waits for the work so far, and tells whether {@code count} words, {@code stride} bytes apart
     * and within {@link #PROBE_BYTES}, are then all zero.
     */
    boolean awaitZeros(long address, int count, int stride) throws Crash;

    default void await() throws Crash {
      awaitZeros(0, 0, 0);
    }
  }
}
