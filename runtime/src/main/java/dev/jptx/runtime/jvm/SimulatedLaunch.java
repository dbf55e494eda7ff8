package dev.jptx.runtime.jvm;

import static dev.jptx.runtime.device.ApiAccess.api;

import dev.jptx.Grid;
import dev.jptx.runtime.compiled.DriverBackend;
import dev.jptx.runtime.device.Arguments;
import dev.jptx.runtime.device.Backend;
import dev.jptx.runtime.device.Memory;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.device.WorkQueue;
import dev.jptx.runtime.driver.SimulatorDriver;
import dev.jptx.runtime.element.Element;
import dev.jptx.runtime.element.Struct;
import dev.jptx.runtime.launch.Call;
import dev.jptx.runtime.launch.LinkedKernel;
import dev.jptx.runtime.metadata.Metadata;
import dev.jptx.runtime.metadata.Shape;
import dev.jptx.spi.KernelStub;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * A launch on the JVM device from within a class's initializer. Java makes every other thread that
 * uses the class wait until the initializer returns, so workers cannot run the kernel, and one
 * thread cannot run barriers. Its PTX needs no class, so a simulator runs that on copies. So it
 * does for a kernel with instructions that have no meaning in Java.
 */
final class SimulatedLaunch {
  private final Backend simulator;
  private final IdentityHashMap<Memory, Region> mirrors = new IdentityHashMap<>();
  private final List<Runnable> copiesOut = new ArrayList<>();

  private SimulatedLaunch(Backend simulator) {
    this.simulator = simulator;
  }

  /** Throws the kernel's fault. */
  static void run(KernelStub stub, Metadata metadata, Shape shape, Arguments arguments) {
    Grid grid =
        Grid.blocks(shape.gridX, shape.gridY, shape.gridZ)
            .blockSize(shape.blockX, shape.blockY, shape.blockZ)
            .sharedBytes(shape.sharedBytes);
    Backend simulator = new DriverBackend(new SimulatorDriver("fast-simulator", false));
    try {
      SimulatedLaunch launch = new SimulatedLaunch(simulator);
      Call call =
          new LinkedKernel(simulator, simulator.open(WorkQueue.Role.DEFAULT), stub).begin(grid);
      call.launchLike(
          arguments, i -> launch.copyIn(arguments.region(i), metadata.parameters[i].written()));
      simulator.synchronize();
      launch.copiesOut.forEach(Runnable::run);
    } finally {
      simulator.close();
    }
  }

  /** Slices of one array stay slices of one, so they overlap and are aligned as they were. */
  private Object copyIn(Region region, boolean written) {
    Memory memory = region.memory;
    if (memory.borrowed) {
      return api().array(region.in(new Region(simulator, memory)));
    }
    if (memory.flat instanceof Object[] records && staysJavaArray(memory.element, records)) {
      return records;
    }
    Region mirror =
        mirrors.computeIfAbsent(memory, any -> simulator.allocate(memory.element, memory.length));
    mirror.memory.copyFrom(region.offset, memory, region.offset, region.extent());
    if (written) {
      copiesOut.add(
          () -> memory.copyFrom(region.offset, mirror.memory, region.offset, region.extent()));
    }
    return api().array(region.in(mirror));
  }

  /** No device array can hold nulls, or keep the identity of the records that are not written. */
  private static boolean staysJavaArray(Element element, Object[] records) {
    return element instanceof Struct struct
        && (struct.hasSentinel() || struct.firstNullPath(records) != null);
  }
}
