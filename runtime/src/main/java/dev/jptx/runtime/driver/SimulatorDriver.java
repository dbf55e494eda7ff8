package dev.jptx.runtime.driver;

import dev.jptx.GpuInfo;
import dev.jptx.simulator.Dim3;
import dev.jptx.simulator.LaunchOptions;
import dev.jptx.simulator.Profile;
import dev.jptx.simulator.PtxException;
import dev.jptx.simulator.PtxModule;
import dev.jptx.simulator.SimulationException;
import dev.jptx.simulator.Simulator;
import dev.jptx.simulator.TiledTensor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The simulator as a driver. It runs each kernel to its end within the launch. */
public final class SimulatorDriver implements Driver {
  private static final int PIECE_BYTES = 1 << 18;

  private final Simulator simulator = new Simulator();
  private final String name;
  private final boolean sanitize;

  @SuppressWarnings("ThreadLocalUsage") // Set only for the length of a call.
  private final ThreadLocal<Recording> counted = new ThreadLocal<>();

  /** One launch, by its entry. */
  public record Run(String entry, Profile counts) {}

  /** Something that a kernel's fast entry needs. */
  public record Need(String kernel, String entry, String reason) {}

  /**
   * What launches did.
   *
   * @param unmet for each need that kept a launch from an entry, what the first such launch had
   */
  public record Recording(List<Run> runs, Map<Need, String> unmet) {}

  public SimulatorDriver(String name, boolean sanitize) {
    this.name = name;
    this.sanitize = sanitize;
  }

  /** The counts of each launch that {@code launches} makes from the calling thread. */
  public Recording profile(Runnable launches) {
    Recording outer = counted.get();
    Recording recording = new Recording(new ArrayList<>(), new LinkedHashMap<>());
    counted.set(recording);
    try {
      launches.run();
      return recording;
    } finally {
      if (outer == null) {
        counted.remove();
      } else {
        outer.runs.addAll(recording.runs);
        recording.unmet.forEach(outer.unmet::putIfAbsent);
        counted.set(outer);
      }
    }
  }

  /** Whether the calling thread is inside {@link #profile}. */
  public boolean isProfiling() {
    return counted.get() != null;
  }

  /** Adds to the profile that the calling thread is taking. */
  public void noteUnmet(Need need, String instead) {
    counted.get().unmet.putIfAbsent(need, instead);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Optional<GpuInfo> gpu() {
    return Optional.empty();
  }

  @Override
  public long context() {
    throw new UnsupportedOperationException("the simulator has no context; only a GPU has");
  }

  @Override
  public long allocate(long bytes, boolean zeroed) {
    return simulator.allocate(bytes);
  }

  @Override
  public void free(long address, long bytes, boolean reuse) {
    simulator.free(address);
  }

  @Override
  public void trim() {}

  @Override
  public void write(long address, long bytes, int unit, Pieces source) {
    inPieces(
        bytes,
        unit,
        (piece, at) -> {
          source.accept(piece, at);
          simulator.write(address + at, piece);
        });
  }

  @Override
  public void read(long address, long bytes, int unit, Pieces target) {
    inPieces(
        bytes,
        unit,
        (piece, at) -> {
          simulator.read(address + at, piece);
          target.accept(piece, at);
        });
  }

  private static void inPieces(long bytes, int unit, Pieces each) {
    int step = (int) Math.min(bytes, Math.max(1, PIECE_BYTES / unit) * (long) unit);
    ByteBuffer piece = ByteBuffer.allocate(step).order(ByteOrder.LITTLE_ENDIAN);
    for (long at = 0; at < bytes; at += step) {
      each.accept(piece.limit((int) Math.min(step, bytes - at)), at);
    }
  }

  @Override
  public void pin(ByteBuffer pages) {}

  @Override
  public void unpin(ByteBuffer pages) {}

  @Override
  public Stream defaultStream() {
    return newStream();
  }

  @Override
  public Stream newStream() {
    return new SimulatedStream();
  }

  @Override
  public byte[] encodeTensorMap(TiledTensor tensor) {
    return tensor.encode();
  }

  @Override
  public Code load(String ptx) {
    try {
      return new SimulatedModule(PtxModule.parse(ptx));
    } catch (PtxException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  @Override
  public void close() {
    simulator.close();
  }

  private final class SimulatedModule implements Code {
    private final PtxModule module;

    SimulatedModule(PtxModule module) {
      this.module = module;
    }

    @Override
    public Entry entry(String name) {
      return new SimulatedEntry(module.entry(name));
    }

    @Override
    public void unload() {
      simulator.unload(module);
    }
  }

  private final class SimulatedStream implements Stream {
    private @Nullable ByteBuffer staging;

    @Override
    public long handle() {
      throw new UnsupportedOperationException("the simulator has no CUstream; only a GPU has");
    }

    @Override
    public ByteBuffer staging() {
      if (staging == null) {
        staging = ByteBuffer.allocate(STAGING_BYTES);
      }
      return staging;
    }

    @Override
    public void upload(long address, ByteBuffer source) {
      simulator.write(address, source);
    }

    @Override
    public void download(ByteBuffer target, long address) {
      simulator.read(address, target);
    }

    @Override
    public void copy(long address, long source, long bytes) {
      SimulatorDriver.this.copy(address, SimulatorDriver.this, source, bytes);
    }

    @Override
    public void zero(long address, long bytes) {
      simulator.fill(address, bytes, (byte) 0);
    }

    @Override
    public Event record() {
      return Event.now();
    }

    @Override
    public void waitFor(Event event) {}

    @Override
    public void waitFor(Stream other) {}

    @Override
    public boolean awaitZeros(long address, int count, int stride) {
      ByteBuffer word = ByteBuffer.allocate(Integer.BYTES);
      int any = 0;
      for (int i = 0; i < count; i++) {
        simulator.read(address + (long) i * stride, word);
        any |= word.getInt(0);
      }
      return any == 0;
    }
  }

  private final class SimulatedEntry implements Entry {
    private final dev.jptx.simulator.Entry entry;

    SimulatedEntry(dev.jptx.simulator.Entry entry) {
      this.entry = entry;
    }

    @Override
    public int mostThreads() {
      return Integer.MAX_VALUE;
    }

    @Override
    public void launch(Stream stream, Geometry geometry, ByteBuffer parameters) throws Crash {
      Recording recording = counted.get();
      LaunchOptions options = new LaunchOptions(sanitize, recording != null);
      simulate(
          geometry,
          (grid, block) -> {
            Profile profile =
                simulator.launch(entry, grid, block, geometry.sharedBytes, parameters, options);
            if (recording != null) {
              recording.runs.add(new Run(entry.name(), profile));
            }
          });
    }

    @Override
    public void findRaces(Geometry geometry, ByteBuffer parameters) throws Crash {
      if (sanitize) {
        simulate(
            geometry,
            (grid, block) ->
                simulator.dryRun(entry, grid, block, geometry.sharedBytes, parameters));
      }
    }
  }

  private interface Simulation {
    void run(Dim3 grid, Dim3 block) throws InterruptedException;
  }

  private static void simulate(Geometry geometry, Simulation simulation) throws Crash {
    Dim3 grid = new Dim3(geometry.gridX, geometry.gridY, geometry.gridZ);
    Dim3 block = new Dim3(geometry.blockX, geometry.blockY, geometry.blockZ);
    try {
      if (!Interrupts.awaitKernel(() -> simulation.run(grid, block))) {
        throw new Crash(Interrupts.PROBLEM);
      }
    } catch (SimulationException e) {
      throw new Crash(e);
    } catch (PtxException e) {
      throw new Crash("the simulator cannot run " + e.getMessage());
    }
  }
}
