package dev.jptx;

import dev.jptx.simulator.PtxException;
import dev.jptx.simulator.PtxModule;
import dev.jptx.simulator.SimulationException;
import dev.jptx.simulator.Simulator;
import java.nio.ByteBuffer;
import java.util.OptionalLong;

/** The simulator as a driver. It runs each kernel to its end within the launch. */
final class SimulatorDriver implements Driver {
  private final Simulator simulator = new Simulator();

  @Override
  public String name() {
    return "simulator";
  }

  @Override
  public int capability() {
    return Integer.MAX_VALUE;
  }

  @Override
  public OptionalLong allocate(long bytes) {
    return OptionalLong.of(simulator.allocate(bytes));
  }

  @Override
  public boolean usesJavaHeap() {
    return true;
  }

  @Override
  public void free(long address) {
    simulator.free(address);
  }

  @Override
  public void write(long address, ByteBuffer source) {
    simulator.write(address, source);
  }

  @Override
  public void read(long address, ByteBuffer target) {
    simulator.read(address, target);
  }

  @Override
  public Code load(String ptx) {
    try {
      return new SimulatedCode(PtxModule.parse(ptx));
    } catch (PtxException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  @Override
  public void synchronize() {}

  @Override
  public void close() {
    simulator.close();
  }

  private final class SimulatedCode implements Code {
    private final PtxModule module;

    SimulatedCode(PtxModule module) {
      this.module = module;
    }

    @Override
    public Entry entry(String name) {
      return new SimulatedEntry(module.entry(name));
    }
  }

  private final class SimulatedEntry implements Entry {
    private final dev.jptx.simulator.Entry entry;

    SimulatedEntry(dev.jptx.simulator.Entry entry) {
      this.entry = entry;
    }

    @Override
    public void launch(Shape shape, ByteBuffer parameters) throws Crash {
      // As on a GPU, an interrupt from before the launch does not stop it.
      boolean interrupted = Thread.interrupted();
      try {
        simulator.launch(
            entry,
            new dev.jptx.simulator.Dim3(shape.gridX, shape.gridY, shape.gridZ),
            new dev.jptx.simulator.Dim3(shape.blockX, shape.blockY, shape.blockZ),
            shape.sharedBytes,
            parameters);
      } catch (SimulationException e) {
        throw new Crash(
            String.valueOf(e.getMessage()),
            position(e.block()),
            position(e.thread()),
            e.sourceFile(),
            e.sourceLine());
      } catch (PtxException e) {
        throw new Crash("the simulator cannot run " + e.getMessage());
      } catch (InterruptedException e) {
        interrupted = true;
        throw new Crash("the launching thread was interrupted");
      } finally {
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
      }
    }
  }

  private static Dim3 position(dev.jptx.simulator.Dim3 position) {
    return new Dim3(position.x(), position.y(), position.z());
  }
}
