package dev.jptx.runtime.compiled;

import dev.jptx.DeviceArray;
import dev.jptx.DeviceException;
import dev.jptx.Int128;
import dev.jptx.runtime.device.Arguments;
import dev.jptx.runtime.device.LoadedKernel;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.driver.SimulatorDriver;
import dev.jptx.runtime.metadata.FastEntry;
import dev.jptx.runtime.metadata.IdCoverage;
import dev.jptx.runtime.metadata.Metadata;
import dev.jptx.runtime.metadata.Precondition;
import dev.jptx.runtime.metadata.Shape;
import dev.jptx.runtime.metadata.UnmetPreconditions;
import dev.jptx.runtime.reflect.UserCode;
import dev.jptx.runtime.report.Reporter;
import dev.jptx.spi.KernelStub;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** The launch of a kernel's PTX: pack the parameters, choose the entry, hand it to the driver. */
public final class CompiledKernel implements LoadedKernel {
  private final DriverBackend backend;
  private final KernelStub stub;
  private final Metadata metadata;
  private final KernelModule module;
  private final UserCode code;

  /** By slot, the copy of the static table that was last there. */
  private final AtomicReferenceArray<Table> tables;

  /** By slot, for the tables that some entries have as constants. */
  private final @Nullable ExpectedTable[] expectedTables;

  private final LoadedEntry general;
  private final List<FastEntry> fastEntries;

  /** The fast entries, each looked up when a launch first meets its precondition. */
  private final AtomicReferenceArray<LoadedEntry> fast;

  /** This kernel with {@link MirroredStores}, by the number of allocations. */
  private final Map<Integer, CompiledKernel> mirroring = new ConcurrentHashMap<>();

  /** Null if it can neither fail nor print. */
  private final @Nullable Reporter reporter;

  private final @Nullable TensorMapCache tensorMaps;

  CompiledKernel(DriverBackend backend, KernelStub stub, Metadata metadata, KernelModule module) {
    this.backend = backend;
    this.stub = stub;
    this.metadata = metadata;
    this.module = module;
    general = program(metadata.entry, IdCoverage.AS_LAUNCHED);
    fastEntries = backend.runsFastEntries ? metadata.fastEntries : List.of();
    fast = new AtomicReferenceArray<>(fastEntries.size());
    code = new UserCode(stub);
    tables = new AtomicReferenceArray<>(metadata.parameters.length);
    expectedTables = new ExpectedTable[metadata.parameters.length];
    for (Metadata.Expected table : metadata.expectedTables) {
      expectedTables[table.slot()] = new ExpectedTable(table);
    }
    tensorMaps =
        metadata.tensorMaps.isEmpty() ? null : new TensorMapCache(backend.driver, metadata);
    boolean reports = metadata.tagOffset != Metadata.ABSENT;
    reporter = reports ? new Reporter(metadata, code) : null;
  }

  private LoadedEntry program(String entry, IdCoverage coverage) {
    List<String> names = new ArrayList<>();
    for (Metadata.Parameter parameter : metadata.parameters) {
      names.add(parameter.name());
    }
    try {
      return new LoadedEntry(module.code.entry(entry), metadata.name, names, stub, coverage);
    } catch (IllegalArgumentException e) {
      throw new DeviceException("cannot load " + metadata.name + ": " + e.getMessage(), e);
    }
  }

  /** This kernel, for a launch that has so many {@link Arguments#mirrored} allocations. */
  public CompiledKernel mirroring(int allocations) {
    return mirroring.computeIfAbsent(allocations, n -> module.mirroring(stub, n).bind(stub));
  }

  @Override
  public Metadata metadata() {
    return metadata;
  }

  @Override
  public void run(Shape shape, Arguments arguments) {
    DriverQueue queue = (DriverQueue) arguments.queue();
    ParameterBuffer buffer = pack(arguments, queue);
    if (metadata.launchedOffset != Metadata.ABSENT) {
      packLaunched(shape, buffer);
    }
    LoadedEntry program = choose(buffer, shape, queue, arguments);
    if (backend.driver instanceof SimulatorDriver simulator && simulator.isProfiling()) {
      noteMissedEntries(simulator, buffer, shape, arguments);
    }
    IdCoverage coverage = program.coverage();
    if (!coverage.isAsLaunched()) {
      // Other groups and blocks than the user's would hide races between the user's threads.
      if (!queue.isRaceFree(general, shape, arguments)) {
        return;
      }
      if (coverage.block() == null && coverage.idsX() > 1) {
        buffer.put(metadata.groupsOffset, Integer.BYTES, shape.threadsX() / coverage.idsX());
      }
    }
    queue.launch(program, shape, arguments);
  }

  private void packLaunched(Shape shape, ParameterBuffer buffer) {
    int at = metadata.launchedOffset;
    buffer.put(at, Integer.BYTES, shape.threadsX());
    buffer.put(at + 4, Integer.BYTES, shape.threadsY());
    buffer.put(at + 8, Integer.BYTES, shape.blockX);
    buffer.put(at + 12, Integer.BYTES, shape.blockY);
    buffer.put(at + 16, Integer.BYTES, shape.blockZ);
  }

  /** The first fast entry that can take this launch, or else the general entry. */
  private LoadedEntry choose(
      ParameterBuffer buffer, Shape shape, DriverQueue queue, Arguments arguments) {
    for (int i = 0; i < fastEntries.size() && !arguments.hidesOverlap; i++) {
      FastEntry candidate = fastEntries.get(i);
      Precondition test = candidate.precondition();
      if (test.holds(buffer.bytes, shape, backend.residentThreads, queue.scratch(test.length()))) {
        if (fast.get(i) == null) {
          fast.set(i, program(candidate.entry(), candidate.coverage()));
        }
        if (candidate.coverage().threadsPerBlock(shape) <= fast.get(i).entry().mostThreads()) {
          arguments.entry = candidate.entry();
          return fast.get(i);
        }
      }
    }
    arguments.entry = metadata.entry;
    return general;
  }

  /** Tells a profile why the launch took none of the entries before the one that it took. */
  private void noteMissedEntries(
      SimulatorDriver simulator, ParameterBuffer buffer, Shape shape, Arguments arguments) {
    for (FastEntry missed : fastEntries) {
      if (missed.entry().equals(arguments.entry)) {
        return;
      }
      Map<String, String> unmet =
          arguments.hidesOverlap
              ? Map.of("no written array overlaps another", "arrays of arrays share a written row")
              : UnmetPreconditions.of(
                  metadata, missed, buffer.bytes, shape, backend.residentThreads);
      unmet.forEach(
          (reason, instead) ->
              simulator.noteUnmet(
                  new SimulatorDriver.Need(metadata.name, missed.entry(), reason), instead));
    }
  }

  /** Fills the queue's parameter buffer. */
  private ParameterBuffer pack(Arguments arguments, DriverQueue queue) {
    ParameterBuffer buffer =
        arguments.mirrored.isEmpty()
            ? queue.parameters(metadata.bytes)
            : MirroredStores.pack(queue, metadata.bytes, arguments.mirrored);
    for (int i = 0; i < metadata.initializers.size(); i++) { // An iterator would be an allocation.
      Metadata.Initializer initializer = metadata.initializers.get(i);
      if (initializer.offset() != Metadata.ABSENT) {
        boolean failed = arguments.failedClasses.contains(initializer.className());
        buffer.put(initializer.offset(), 1, failed ? 1 : 0);
      }
    }
    for (int i = 0; i < metadata.parameters.length; i++) {
      Metadata.Parameter parameter = metadata.parameters[i];
      if (parameter.isArray()) {
        packArray(i, arguments, buffer, queue);
      } else if (arguments.references[i] instanceof Int128 wide) {
        buffer.put(parameter.offset(), parameter.size(), wide);
      } else {
        buffer.put(parameter.offset(), parameter.size(), arguments.scalars[i]);
      }
    }
    if (tensorMaps != null) {
      tensorMaps.pack(arguments, buffer);
    }
    if (reporter != null) {
      queue.packReporting(metadata, reporter);
    }
    return buffer;
  }

  private void packArray(int i, Arguments arguments, ParameterBuffer buffer, DriverQueue queue) {
    Metadata.Parameter slot = metadata.parameters[i];
    Object array = arguments.references[i];
    Table.Copy copy = null;
    if (array instanceof DeviceArray) {
      Region region = arguments.region(i);
      buffer.put(slot, region.addressForLaunch(slot.written()), region.length);
    } else if (array == null) {
      buffer.put(slot, 0, 0);
    } else if (array instanceof Arguments.Placed placed) {
      buffer.put(slot, placed.address(), placed.length());
    } else {
      copy = table(i, array).pack(metadata.name, slot, buffer, queue);
    }
    ExpectedTable expected = expectedTables[i];
    if (expected != null) {
      expected.pack(copy, buffer);
    }
  }

  private Table table(int i, Object array) {
    Table table = tables.get(i);
    if (table == null || !table.isCopyOf(array)) {
      table = backend.table(array, code);
      metadata.requireElement(metadata.parameters[i], table.signature());
      tables.set(i, table);
    }
    return table;
  }
}
