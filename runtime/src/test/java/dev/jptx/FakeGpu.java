package dev.jptx;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.Pointer;
import dev.jptx.simulator.Dim3;
import dev.jptx.simulator.Entry;
import dev.jptx.simulator.PtxException;
import dev.jptx.simulator.PtxModule;
import dev.jptx.simulator.SimulationException;
import dev.jptx.simulator.Simulator;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/**
 * The GPU behind the test libcuda. Like a real one it runs launches late, hands out dirty memory,
 * and stays broken after a crash. Closing it asserts that it was used properly and nothing leaked.
 */
final class FakeGpu implements FakeLibCuda.Host, AutoCloseable {
  private static final int ERROR_INVALID_VALUE = 1;

  private record Queued(Entry entry, Dim3 grid, Dim3 block, ByteBuffer parameters) {}

  private final Simulator simulator = new Simulator();
  private final Map<Long, Long> allocations = new HashMap<>();
  private final Map<Long, PtxModule> modules = new HashMap<>();
  private final Map<Long, Entry> functions = new HashMap<>();
  private final Queue<Queued> stream = new ArrayDeque<>();
  private final Map<String, Integer> injected = new HashMap<>();
  private final Map<String, Integer> calls = new HashMap<>();
  private final List<Throwable> misuses = new ArrayList<>();
  private long nextHandle = 1L << 40;
  private boolean crashed;
  volatile long capacity = Long.MAX_VALUE;
  volatile int mostThreads = 1024;

  FakeGpu() {
    FakeLibCuda.attach(this);
  }

  synchronized void failNext(String call, int error) {
    injected.put(call, error);
  }

  synchronized int calls(String call) {
    return calls.getOrDefault(call, 0);
  }

  synchronized long allocatedBytes() {
    return allocations.values().stream().mapToLong(Long::longValue).sum();
  }

  /** Runs the queued launches, as a GPU may at any time. */
  synchronized void catchUp() throws InterruptedException {
    try {
      for (Queued next; (next = stream.poll()) != null; ) {
        simulator.launch(next.entry(), next.grid(), next.block(), 0, next.parameters());
      }
    } catch (SimulationException e) {
      crashed = true;
      stream.clear();
    }
  }

  @Override
  public synchronized int invoke(String call, Pointer arguments) {
    calls.merge(call, 1, Integer::sum);
    Integer error = injected.remove(call);
    if (error != null) {
      return error;
    }
    boolean interrupted = Thread.interrupted();
    try {
      if (call.matches("cuStreamSynchronize|cuMemcpy.*")) {
        catchUp();
      }
      return crashed ? LibCuda.ERROR_ILLEGAL_ADDRESS : perform(call, new Words(arguments));
    } catch (RuntimeException | InterruptedException | AssertionError e) {
      misuses.add(e);
      return ERROR_INVALID_VALUE;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private int perform(String call, Words in) {
    switch (call) {
      case "cuInit", "cuStreamSynchronize" -> {}
      case "cuMemAlloc_v2" -> {
        return allocate(in.pointer(0), in.at(1));
      }
      case "cuMemFree_v2" -> {
        assertThat(stream).as("launches that may still use freed memory").isEmpty();
        requireNonNull(allocations.remove(in.at(0)));
        simulator.free(in.at(0));
      }
      case "cuMemsetD8_v2" -> simulator.fill(in.at(0), in.at(2), (byte) in.at(1));
      case "cuMemcpyHtoD_v2" -> simulator.write(in.at(0), in.pointer(1).getByteBuffer(0, in.at(2)));
      case "cuMemcpyDtoH_v2" -> simulator.read(in.at(1), in.pointer(0).getByteBuffer(0, in.at(2)));
      case "cuModuleLoadDataEx" -> {
        return load(in.pointer(0), in.pointer(1).getString(0), in.pointer(2), in.at(3));
      }
      case "cuModuleGetFunction" -> {
        PtxModule module = modules.get(in.at(1));
        String name = in.pointer(2).getString(0);
        if (!module.entryNames().contains(name)) {
          return LibCuda.ERROR_NOT_FOUND;
        }
        in.pointer(0).setLong(0, nextHandle);
        functions.put(nextHandle++, module.entry(name));
      }
      case "cuModuleUnload" -> requireNonNull(modules.remove(in.at(0)));
      case "cuFuncGetAttribute" -> {
        assertThat(functions).containsKey(in.at(1));
        in.pointer(0).setInt(0, mostThreads);
      }
      case "cuLaunchKernel" -> {
        Entry entry = functions.get(in.at(0));
        int bytes = (int) in.at(9);
        assertThat(bytes).isEqualTo(entry.parameterBytes());
        byte[] parameters = bytes == 0 ? new byte[0] : in.pointer(8).getByteArray(0, bytes);
        stream.add(
            new Queued(entry, in.dimensions(1), in.dimensions(4), ByteBuffer.wrap(parameters)));
      }
      default -> throw new AssertionError(call);
    }
    return LibCuda.SUCCESS;
  }

  private int allocate(Pointer result, long bytes) {
    if (bytes > capacity - allocatedBytes()) {
      return LibCuda.ERROR_OUT_OF_MEMORY;
    }
    long address = simulator.allocate(bytes);
    simulator.fill(address, Math.min(bytes, 4096), (byte) 0xA5);
    allocations.put(address, bytes);
    result.setLong(0, address);
    return LibCuda.SUCCESS;
  }

  private int load(Pointer result, String text, Pointer log, long logBytes) {
    try {
      modules.put(nextHandle, PtxModule.parse(text));
    } catch (PtxException e) {
      assertThat(logBytes).isGreaterThan(e.getMessage().length());
      log.setString(0, e.getMessage());
      return LibCuda.ERROR_INVALID_PTX;
    }
    result.setLong(0, nextHandle++);
    return LibCuda.SUCCESS;
  }

  @Override
  public synchronized void close() {
    FakeLibCuda.attach(null);
    simulator.close();
    assertThat(misuses).isEmpty();
    assertThat(FakeLibCuda.retainedContexts()).as("retained contexts").isZero();
    if (!crashed) {
      assertThat(allocations).as("allocations").isEmpty();
      assertThat(modules).as("modules").isEmpty();
    }
  }

  private record Words(Pointer words) {
    long at(int index) {
      return words.getLong(8L * index);
    }

    Pointer pointer(int index) {
      return new Pointer(at(index));
    }

    Dim3 dimensions(int index) {
      return new Dim3((int) at(index), (int) at(index + 1), (int) at(index + 2));
    }
  }
}
