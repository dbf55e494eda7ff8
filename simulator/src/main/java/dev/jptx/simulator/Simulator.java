package dev.jptx.simulator;

import dev.jptx.simulator.execution.GridRun;
import dev.jptx.simulator.execution.ThreadFailure;
import dev.jptx.simulator.memory.Allocation;
import dev.jptx.simulator.memory.GlobalMemory;
import dev.jptx.simulator.program.GridShape;
import dev.jptx.simulator.sanitizer.StoreRoots;
import dev.jptx.simulator.steps.LaneFault;
import dev.jptx.simulator.syntax.BadPtx;
import dev.jptx.simulator.syntax.Space;
import java.nio.ByteBuffer;

/**
 * A simulated GPU. Thread-safe. A bad argument is an {@link IllegalArgumentException}; use after
 * {@link #close} is an {@link IllegalStateException}. A buffer stands for its remaining bytes; its
 * position is not moved and its byte order is ignored: device memory is little-endian.
 */
public final class Simulator implements AutoCloseable {
  private final GlobalMemory heap = new GlobalMemory();

  /** Creates a device with no memory allocated. */
  public Simulator() {}

  /**
   * Allocates up to 1 TiB of zeros, at a 256-aligned address that has long been unused. They take
   * up Java heap only where they are written.
   */
  public long allocate(long bytes) {
    return heap.allocate(Space.GLOBAL, bytes, 1).start;
  }

  /** Frees the allocation that starts at {@code address}. */
  public void free(long address) {
    heap.free(address);
  }

  /** Copies {@code source} to device memory. */
  public void write(long address, ByteBuffer source) {
    holding(address, source.remaining()).write(address, source);
  }

  /** Fills {@code target} from device memory. */
  public void read(long address, ByteBuffer target) {
    holding(address, target.remaining()).read(address, target);
  }

  /** Sets {@code bytes} bytes to {@code value}. Zeroing takes up no heap. */
  public void fill(long address, long bytes, byte value) {
    holding(address, bytes).fill(address, bytes, value);
  }

  /** Runs a kernel to its end, with {@link LaunchOptions#PLAIN}. */
  public void launch(Entry entry, Dim3 grid, Dim3 block, int sharedBytes, ByteBuffer parameters)
      throws InterruptedException {
    launch(entry, grid, block, sharedBytes, parameters, LaunchOptions.PLAIN);
  }

  /**
   * Runs a kernel to its end.
   *
   * @param sharedBytes the size of each block's dynamic shared memory
   * @param parameters exactly {@link Entry#parameterBytes} bytes, laid out as {@link
   *     Entry#parameters}
   * @return the profile, which is empty unless the options ask for it
   * @throws PtxException if the entry's body is malformed or unsupported
   * @throws SimulationException if a thread traps or does something undefined
   * @throws InterruptedException if the calling thread is interrupted, which stops the kernel
   */
  public Profile launch(
      Entry entry,
      Dim3 grid,
      Dim3 block,
      int sharedBytes,
      ByteBuffer parameters,
      LaunchOptions options)
      throws InterruptedException {
    return run(entry, entry.shape(grid, block, sharedBytes), parameters, options, false);
  }

  /**
   * Runs a kernel under the sanitizer and discards its writes, so that only a report comes of it.
   * The arguments and exceptions are those of {@code launch}.
   */
  public void dryRun(Entry entry, Dim3 grid, Dim3 block, int sharedBytes, ByteBuffer parameters)
      throws InterruptedException {
    run(entry, entry.shape(grid, block, sharedBytes), parameters, LaunchOptions.SANITIZED, true);
  }

  private Profile run(
      Entry entry, GridShape shape, ByteBuffer parameters, LaunchOptions options, boolean dryRun)
      throws InterruptedException {
    heap.requireOpen();
    try {
      StoreRoots roots = options.sanitize() ? entry.storeRoots() : null;
      return new GridRun(heap, entry.program(), shape, parameters, roots, options.profile(), dryRun)
          .complete();
    } catch (BadPtx found) {
      throw new PtxException(found);
    } catch (ThreadFailure failure) {
      LaneFault fault = failure.fault;
      throw new SimulationException(
          fault.kind, fault.problem, entry.name(), failure.side, failure.other, fault.memory);
    }
  }

  /** Frees the {@code .global} and {@code .const} variables that launches of a module made. */
  public void unload(PtxModule module) {
    heap.unload(module.parsed);
  }

  /** Frees all memory. */
  @Override
  public void close() {
    heap.close();
  }

  private Allocation holding(long address, long bytes) {
    Allocation allocation = bytes < 0 ? null : heap.find(address, bytes);
    if (allocation == null) {
      throw new IllegalArgumentException(
          String.format(
              "cannot reach %s bytes at 0x%x, which is %s",
              bytes, address, heap.describe(address)));
    }
    return allocation;
  }
}
