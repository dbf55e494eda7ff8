package dev.jptx.simulator;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Runs a kernel body that has registers declared, and in {@code %out} the address of a buffer. */
final class Rig {
  static final int BUFFER_BYTES = 1 << 14;

  private Rig() {}

  /**
   * {@code %t} is the thread's index in its block, and {@code %own} its 32-bit word of the buffer.
   */
  static Entry kernel(String declarations, String body) {
    return module(declarations, body).entry("k");
  }

  static PtxModule module(String declarations, String body) {
    return module(declarations, "", body);
  }

  static PtxModule module(String declarations, String directives, String body) {
    return PtxModule.parse(
        """
            .version 8.0
            .target sm_90
            .address_size 64
            %s
            .visible .entry k(.param .u64 out) %s {
              .reg .pred %%p<8>; .reg .b16 %%h<8>; .reg .b32 %%r<8>, %%t; .reg .b64 %%d<8>, %%out, %%own;
              ld.param.u64 %%out, [out]; mov.u32 %%t, %%tid.x; mad.wide.u32 %%own, %%t, 4, %%out;
              %s
            }
            """
            .formatted(declarations, directives, body));
  }

  static ByteBuffer run(int threads, String body) {
    return run(kernel("", body), Dim3.of(1), Dim3.of(threads));
  }

  static ByteBuffer run(Entry entry, Dim3 grid, Dim3 block) {
    return run(entry, grid, block, buffer(BUFFER_BYTES));
  }

  static ByteBuffer run(Entry entry, Dim3 grid, Dim3 block, ByteBuffer data) {
    launch(entry, grid, block, data, LaunchOptions.PLAIN);
    return data;
  }

  /** Leaves the results in {@code data}. */
  static Profile launch(
      Entry entry, Dim3 grid, Dim3 block, ByteBuffer data, LaunchOptions options) {
    try (Simulator simulator = new Simulator()) {
      long address = simulator.allocate(data.limit());
      simulator.write(address, data);
      Profile profile = simulator.launch(entry, grid, block, 64, pointer(address), options);
      simulator.read(address, data);
      return profile;
    } catch (InterruptedException interrupt) {
      throw new AssertionError(interrupt);
    }
  }

  static ByteBuffer buffer(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  static ByteBuffer pointer(long address) {
    return buffer(8).putLong(0, address);
  }

  static int[] ints(ByteBuffer buffer, int count) {
    int[] values = new int[count];
    buffer.asIntBuffer().get(values);
    return values;
  }
}
