package dev.jptx.simulator;

import java.nio.ByteBuffer;

/**
 * A simulated GPU. Thread-safe. A bad argument is an {@link IllegalArgumentException}; use after
 * {@link #close} is an {@link IllegalStateException}. A buffer stands for its remaining bytes; its
 * position is not moved and its byte order is ignored: device memory is little-endian.
 */
public final class Simulator implements AutoCloseable {
  /** Creates a device with no memory allocated. */
  public Simulator() {}

  /** Allocates {@code bytes >= 0} zeroed bytes at a 256-aligned address that is never reused. */
  public long allocate(long bytes) {
    throw new UnsupportedOperationException("being written");
  }

  /** Frees the allocation that starts at {@code address}. */
  public void free(long address) {
    throw new UnsupportedOperationException("being written");
  }

  /** Copies {@code source} to device memory. */
  public void write(long address, ByteBuffer source) {
    throw new UnsupportedOperationException("being written");
  }

  /** Fills {@code target} from device memory. */
  public void read(long address, ByteBuffer target) {
    throw new UnsupportedOperationException("being written");
  }

  /** Sets {@code bytes} bytes to {@code value}. Zeroing makes no pages. */
  public void fill(long address, long bytes, byte value) {
    throw new UnsupportedOperationException("being written");
  }

  /**
   * Runs a kernel to its end. {@code parameters} holds exactly {@link Entry#parameterBytes} bytes.
   * Throws {@link PtxException} or {@link SimulationException}; an interrupt stops the kernel.
   */
  public void launch(Entry entry, Dim3 grid, Dim3 block, int sharedBytes, ByteBuffer parameters)
      throws InterruptedException {
    throw new UnsupportedOperationException("being written");
  }

  /** Frees the {@code .global} and {@code .const} variables that launches of a module made. */
  public void unload(PtxModule module) {
    throw new UnsupportedOperationException("being written");
  }

  /** Frees all memory. */
  @Override
  public void close() {}
}
