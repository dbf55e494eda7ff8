package dev.jptx.fake;

import static java.util.Objects.requireNonNull;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import dev.jptx.fake.FakeGpu.Words;
import dev.jptx.simulator.Dim3;
import dev.jptx.simulator.Entry;
import dev.jptx.simulator.PtxException;
import dev.jptx.simulator.PtxModule;
import dev.jptx.simulator.SimulationException;
import dev.jptx.simulator.Simulator;
import dev.jptx.simulator.TiledTensor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** One GPU's primary context. A broken rule of the driver's is an exception. */
final class FakeContext {
  private static final int DIRTY_BYTES = 1 << 16;
  private static final Pattern SHARED_ARRAY = Pattern.compile("\\.shared [^;\\[]*\\[(\\d+)]");

  private final FakeGpu gpu;
  private final Simulator simulator;
  private final int mostShared;
  final FakeGraphs graphs;
  final NavigableMap<Long, Long> allocations = new TreeMap<>();
  final Map<Long, FakeStream> streams = new HashMap<>(Map.of(0L, new FakeStream()));
  private final NavigableMap<Long, Long> pinned = new TreeMap<>();
  private final Map<Long, Memory> hostMemory = new HashMap<>();
  private final Map<Long, Event> events = new HashMap<>();
  private final Map<Long, Code> modules = new HashMap<>();
  private final Map<Long, Function> functions = new HashMap<>();
  long allocatedBytes;
  boolean crashed;

  /** One millisecond for each kernel that has run. */
  private int clock;

  private record Code(PtxModule module, String text) {
    int staticShared(String entry) {
      int start = text.indexOf(".entry " + entry + "(");
      int end = text.indexOf(".entry ", start + 1);
      return SHARED_ARRAY
          .matcher(text)
          .region(Math.max(0, start), end < 0 ? text.length() : end)
          .results()
          .mapToInt(array -> (Integer.parseInt(array.group(1)) + 15) & -16)
          .sum();
    }
  }

  private static final class Event {
    boolean timed;
    FakeStream.Point point;
    int[] time;
    boolean polled;
  }

  private static final class Function {
    Code code;
    Entry entry;
    int staticShared;
    int mostDynamicShared;
  }

  FakeContext(FakeGpu gpu, Simulator simulator, int mostShared) {
    this.gpu = gpu;
    this.simulator = simulator;
    this.mostShared = mostShared;
    this.graphs = new FakeGraphs(gpu, this);
  }

  /** All that has been made and not yet destroyed. */
  int things() {
    return graphs.things()
        + allocations.size()
        + pinned.size()
        + events.size()
        + modules.size()
        + streams.size()
        - 1;
  }

  int perform(String call, Words in) throws InterruptedException {
    if (call.startsWith("cuGraph") || call.contains("Capture")) {
      return graphs.perform(call, in);
    } else if (call.startsWith("cuStream") || call.startsWith("cuEvent")) {
      return order(call, in);
    }
    return call.startsWith("cuMem") ? memory(call, in) : code(call, in);
  }

  private int order(String call, Words in) throws InterruptedException {
    switch (call) {
      case "cuStreamCreate" -> streams.put(gpu.newHandle(in.pointer(0)), new FakeStream());
      case "cuStreamSynchronize" -> gpu.await(liveStream(in.at(0)).end());
      case "cuStreamWaitEvent" -> liveStream(in.at(0)).waitFor(event(in.at(1)).point);
      case "cuStreamDestroy_v2" ->
          require(in.at(0) != 0 && streams.remove(in.at(0)).end().isReached(), "a busy stream");
      case "cuEventCreate" -> {
        Event event = new Event();
        event.timed = in.at(1) != 0;
        events.put(gpu.newHandle(in.pointer(0)), event);
      }
      case "cuEventRecord" -> {
        Event event = event(in.at(0));
        int[] time = new int[1];
        liveStream(in.at(1)).add(() -> time[0] = clock);
        event.time = time;
        event.point = stream(in.at(1)).end();
        event.polled = false;
      }
      case "cuEventQuery" -> {
        Event event = event(in.at(0));
        boolean ready = event.polled ? event.point.reach() : event.point.isReached();
        event.polled = true;
        return ready ? FakeGpu.SUCCESS : FakeGpu.NOT_READY;
      }
      case "cuEventSynchronize" -> gpu.await(event(in.at(0)).point);
      case "cuEventElapsedTime" -> {
        Event start = event(in.at(1));
        Event end = event(in.at(2));
        require(start.timed && end.timed, "an event without timing");
        require(start.point.isReached() && end.point.isReached(), "an event that is not done");
        in.pointer(0).setFloat(0, (float) (end.time[0] - start.time[0]));
      }
      case "cuEventDestroy_v2" -> requireNonNull(events.remove(in.at(0)));
      default -> throw new AssertionError(call);
    }
    return FakeGpu.SUCCESS;
  }

  private int memory(String call, Words in) {
    switch (call) {
      case "cuMemAlloc_v2" -> {
        if (in.at(1) > gpu.capacity - allocatedBytes) {
          return FakeGpu.OUT_OF_MEMORY;
        }
        long address = simulator.allocate(in.at(1));
        simulator.fill(address, Math.min(in.at(1), DIRTY_BYTES), (byte) 0xA5);
        allocations.put(address, in.at(1));
        allocatedBytes += in.at(1);
        in.pointer(0).setLong(0, address);
      }
      case "cuMemFree_v2" -> {
        allocatedBytes -= release(allocations, in.at(0));
        simulator.free(in.at(0));
      }
      case "cuMemHostAlloc" -> {
        Memory memory = new Memory(in.at(1));
        memory.setMemory(0, in.at(1), (byte) 0xA5);
        hostMemory.put(Pointer.nativeValue(memory), memory);
        pinned.put(Pointer.nativeValue(memory), in.at(1));
        in.pointer(0).setPointer(0, memory);
      }
      case "cuMemFreeHost" -> {
        release(pinned, in.at(0));
        hostMemory.remove(in.at(0)).close();
      }
      case "cuMemHostRegister_v2" -> {
        Map.Entry<Long, Long> before = pinned.lowerEntry(in.at(0) + in.at(1));
        require(before == null || before.getKey() + before.getValue() <= in.at(0), "pinned twice");
        pinned.put(in.at(0), in.at(1));
      }
      case "cuMemHostUnregister" -> release(pinned, in.at(0));
      default -> copy(call, in);
    }
    return FakeGpu.SUCCESS;
  }

  private long release(Map<Long, Long> ranges, long start) {
    long bytes = ranges.remove(start);
    graphs.freed(start, bytes);
    for (FakeStream stream : streams.values()) {
      require(!stream.mayTouch(start, bytes), "freed memory that queued work may use");
    }
    return bytes;
  }

  /** Pageable memory is refused, though a driver takes it, because that copy would not overlap. */
  private void copy(String call, Words in) {
    long target = in.at(0);
    long source = in.at(1);
    long bytes = in.at(2);
    Runnable body;
    switch (call) {
      case "cuMemsetD8Async" -> {
        within(allocations, target, bytes);
        stream(in.at(3)).add(() -> simulator.fill(target, bytes, (byte) source), target);
        return;
      }
      case "cuMemcpyHtoDAsync_v2" -> {
        within(allocations, target, bytes);
        within(pinned, source, bytes);
        body = () -> simulator.write(target, new Pointer(source).getByteBuffer(0, bytes));
      }
      case "cuMemcpyDtoHAsync_v2" -> {
        within(pinned, target, bytes);
        within(allocations, source, bytes);
        body = () -> simulator.read(source, new Pointer(target).getByteBuffer(0, bytes));
      }
      case "cuMemcpyDtoDAsync_v2", "cuMemcpyPeerAsync" -> {
        boolean peer = call.contains("Peer");
        within((peer ? gpu.context(in.at(4)) : this).allocations, target, bytes);
        within((peer ? gpu.context(in.at(5)) : this).allocations, source, bytes);
        require(Math.abs(target - source) >= bytes, "a copy that overlaps");
        body =
            () -> {
              ByteBuffer all = ByteBuffer.allocate(Math.toIntExact(bytes));
              simulator.read(source, all);
              simulator.write(target, all);
            };
      }
      default -> throw new AssertionError(call);
    }
    stream(in.at(3)).add(body, target, source);
  }

  private static void within(NavigableMap<Long, Long> ranges, long address, long bytes) {
    Map.Entry<Long, Long> range = ranges.floorEntry(address);
    require(
        bytes > 0 && range != null && address + bytes <= range.getKey() + range.getValue(),
        "memory that is not this context's, or is not pinned");
  }

  private int code(String call, Words in) {
    switch (call) {
      case "cuModuleLoadDataEx" -> {
        require(in.at(4) == 1, "a module without the line information that profilers need");
        String text = in.pointer(1).getString(0);
        try {
          Code code = new Code(PtxModule.parse(text), text);
          modules.put(gpu.newHandle(in.pointer(0)), code);
        } catch (PtxException e) {
          require(in.at(3) > e.getMessage().length(), "a short log");
          in.pointer(2).setString(0, e.getMessage());
          return FakeGpu.INVALID_PTX;
        }
      }
      case "cuModuleGetFunction" -> {
        Function function = new Function();
        function.code = modules.get(in.at(1));
        String name = in.pointer(2).getString(0);
        if (!function.code.module().entryNames().contains(name)) {
          return FakeGpu.NOT_FOUND;
        }
        function.entry = function.code.module().entry(name);
        function.staticShared = function.code.staticShared(name);
        function.mostDynamicShared = (48 << 10) - function.staticShared;
        functions.put(gpu.newHandle(in.pointer(0)), function);
      }
      case "cuModuleUnload" -> {
        Code code = requireNonNull(modules.remove(in.at(0)));
        functions.values().removeIf(function -> function.code.equals(code));
        graphs.unloaded(code);
        simulator.unload(code.module());
      }
      case "cuTensorMapEncodeTiled" -> encodeTensorMap(in);
      case "cuFuncGetAttribute" -> {
        int staticShared = functions.get(in.at(2)).staticShared;
        in.pointer(0).setInt(0, in.at(1) != 0 ? staticShared : gpu.mostThreads);
      }
      case "cuFuncSetAttribute" -> {
        Function function = functions.get(in.at(0));
        require(function.staticShared + in.at(1) <= mostShared, "too much shared memory");
        function.mostDynamicShared = (int) in.at(1);
      }
      case "cuLaunchKernelEx" -> launch(functions.get(in.at(0)), in);
      default -> throw new AssertionError(call);
    }
    return FakeGpu.SUCCESS;
  }

  private void launch(Function function, Words in) {
    Dim3 grid = in.dimensions(1);
    Dim3 block = in.dimensions(4);
    int shared = (int) in.at(7);
    require(block.x() * block.y() * block.z() <= gpu.mostThreads, "too many threads");
    require(shared <= function.mostDynamicShared, "shared memory that was not asked for");
    ByteBuffer parameters =
        ByteBuffer.wrap(parametersOf(function, in)).order(ByteOrder.LITTLE_ENDIAN);
    long[] addresses =
        function.entry.parameters().stream()
            .filter(parameter -> parameter.size() == Long.BYTES)
            .mapToLong(parameter -> parameters.getLong(parameter.offset()))
            .toArray();
    if (stream(in.at(10)).capture != null) {
      stream(in.at(10)).capture.modules.add(function.code);
    }
    stream(in.at(10)).add(() -> run(function.entry, grid, block, shared, parameters), addresses);
  }

  private byte[] parametersOf(Function function, Words in) {
    Entry entry = function.entry;
    byte[] bytes = new byte[entry.parameterBytes()];
    if (in.at(11) != 0) {
      for (int i = 0; i < entry.parameters().size(); i++) {
        var parameter = entry.parameters().get(i);
        in.pointer(11).getPointer(8L * i).read(0, bytes, parameter.offset(), parameter.size());
      }
      return bytes;
    }
    require(in.at(9) == bytes.length, "parameters of the wrong size");
    require(
        !function.code.text().contains(".param .align 64"),
        "one buffer for parameters that each GPU lays out differently");
    return bytes.length == 0 ? bytes : in.pointer(8).getByteArray(0, bytes.length);
  }

  private void encodeTensorMap(Words in) {
    int rank = (int) in.at(2);
    within(allocations, in.at(3), 1);
    TiledTensor tensor =
        new TiledTensor(
            TiledTensor.Type.valueOf(in.pointer(1).getString(0)),
            in.at(3),
            Arrays.stream(in.pointer(4).getLongArray(0, rank)).boxed().toList(),
            Arrays.stream(in.pointer(5).getLongArray(0, rank - 1)).boxed().toList(),
            Arrays.stream(in.pointer(6).getIntArray(0, rank)).boxed().toList(),
            (int) in.at(7));
    in.pointer(0).write(0, tensor.encode(), 0, TiledTensor.MAP_BYTES);
  }

  private void run(Entry entry, Dim3 grid, Dim3 block, int shared, ByteBuffer parameters) {
    clock++;
    try {
      if (!crashed) {
        simulator.launch(entry, grid, block, shared, parameters);
      }
    } catch (SimulationException e) {
      // On anything else, hardware goes on with garbage, as threads do after another has thrown.
      crashed =
          switch (e.kind()) {
            case TRAP, BAD_ADDRESS, DEADLOCK -> true;
            default -> false;
          };
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  FakeStream stream(long handle) {
    return requireNonNull(streams.get(handle), "a stream of another context, or a dead one");
  }

  /** For waits and events, which a capture forbids or gives another meaning. */
  FakeStream liveStream(long handle) {
    require(stream(handle).capture == null, "a stream that is capturing");
    return stream(handle);
  }

  private Event event(long handle) {
    return requireNonNull(events.get(handle), "an event of another context, or a dead one");
  }

  static void require(boolean rule, String otherwise) {
    if (!rule) {
      throw new AssertionError(otherwise);
    }
  }
}
