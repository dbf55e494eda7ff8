package dev.jptx;

import dev.jptx.spi.KernelStub;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs PTX through a driver. All that CUDA and the simulator can share lies here and below. */
final class PtxBackend extends Backend {
  private final Driver driver;
  private final DriverHeap heap;
  private @Nullable StatusBlock status;
  private @Nullable OutputBuffer output;

  /** The kernels that can fault or print. The first has the tag 1. */
  private final List<Reporter> reporters = new ArrayList<>();

  /** The static arrays that kernels read, which stay until the device closes. */
  private final IdentityHashMap<Object, Table> tables = new IdentityHashMap<>();

  /** Launches with a tag since the last wait: the high half of the next tag. */
  private int tagged;

  private boolean silent;

  /** The last kernel launched since the last wait. */
  private @Nullable Program latest;

  /** A kernel's entry, and the names under which its crashes are reported. */
  record Program(Driver.Entry entry, String name, String className, String method) {}

  PtxBackend(Driver driver) {
    super(driver.name());
    this.driver = driver;
    this.heap = new DriverHeap(this, driver);
  }

  @Override
  Region newRegion(Element element, long length) {
    return heap.allocate(element, length);
  }

  @Override
  LoadedKernel load(KernelStub stub, KernelFiles files) {
    Metadata metadata = files.metadata();
    if (metadata.target > driver.capability()) {
      throw new DeviceException(
          "cannot load %s: %s needs sm_%s or later, but %s is sm_%s; use a newer GPU or the simulator"
              .formatted(
                  metadata.name,
                  metadata.targetFeature.isEmpty() ? "it" : metadata.targetFeature,
                  metadata.target,
                  name,
                  driver.capability()));
    }
    Driver.Entry entry;
    try {
      entry = driver.load(files.ptx()).entry(metadata.entry);
    } catch (IllegalArgumentException e) {
      throw new DeviceException("cannot load " + metadata.name + ": " + e.getMessage(), e);
    }
    UserCode code = new UserCode(stub);
    ParameterBuffer parameters = new ParameterBuffer(metadata.bytes);
    if (metadata.statusOffset != Metadata.ABSENT) {
      status = status == null ? new StatusBlock(this) : status;
      parameters.put(metadata.statusOffset, Long.BYTES, DriverHeap.address(status.region));
    }
    if (metadata.outputOffset != Metadata.ABSENT) {
      output = output == null ? new OutputBuffer(this) : output;
      parameters.put(metadata.outputOffset, Long.BYTES, DriverHeap.address(output.region));
    }
    if (metadata.tagOffset != Metadata.ABSENT) {
      reporters.add(new Reporter(metadata, code));
    }
    Program program = new Program(entry, metadata.name, metadata.className, metadata.method);
    return new CompiledKernel(program, metadata, parameters, code, reporters.size());
  }

  @Override
  synchronized PtxModule loadPtx(String text) {
    requireOpen();
    return new PtxModule(this, driver.load(text), text);
  }

  /** The one copy of a static array that all kernels share. */
  Table table(Object array, UserCode code) {
    Table table = tables.get(array);
    if (table == null) {
      table = Table.of(this, array, code);
      tables.put(array, table);
    }
    return table;
  }

  /** Discards the output of a run that repeats an earlier one. */
  void silently(Runnable run) {
    silent = true;
    try {
      run.run();
    } finally {
      silent = false;
    }
  }

  void launch(Program program, Shape shape, ByteBuffer parameters) {
    try {
      latest = program;
      program.entry().launch(shape, parameters);
    } catch (Driver.Crash crash) {
      await(); // An earlier fault comes first, and may well be the reason.
      defer(program, crash);
    }
  }

  @Override
  void await() {
    Program program = latest;
    latest = null;
    tagged = 0;
    try {
      driver.synchronize();
    } catch (Driver.Crash crash) {
      if (program != null) { // Otherwise it was reported before, or is another user's of the GPU.
        defer(program, crash);
      }
      return;
    }
    if (program != null && output != null) {
      output.drain(reporters, silent);
    }
    if (program != null && status != null) {
      status.drain(reporters);
    }
  }

  private void defer(Program program, Driver.Crash crash) {
    StackTraceElement[] lines =
        crash.line == 0
            ? new StackTraceElement[0]
            : new StackTraceElement[] {
              Metadata.frame(program.className(), program.method(), crash.file, crash.line)
            };
    defer(
        new KernelException(program.name(), crash.block, crash.thread, lines, crash.problem, null));
  }

  @Override
  void dispose() {
    try {
      tables.clear();
      heap.freeAll();
    } finally {
      driver.close();
    }
  }

  private final class CompiledKernel implements LoadedKernel {
    private final Program program;
    private final Metadata metadata;
    private final ParameterBuffer buffer;
    private final StaticData statics;
    private final int number;

    CompiledKernel(
        Program program, Metadata metadata, ParameterBuffer buffer, UserCode code, int number) {
      this.number = number;
      this.statics = new StaticData(PtxBackend.this, metadata, code, buffer);
      this.program = program;
      this.metadata = metadata;
      this.buffer = buffer;
    }

    @Override
    public Metadata metadata() {
      return metadata;
    }

    @Override
    public void run(Shape shape, Arguments arguments) {
      statics.update();
      for (int i = 0; i < metadata.parameters.length; i++) {
        Metadata.Parameter parameter = metadata.parameters[i];
        if (parameter.isArray()) {
          buffer.put(parameter, arguments.region(i));
        } else if (arguments.references[i] instanceof Int128 wide) {
          buffer.put(parameter.offset(), parameter.size(), wide);
        } else {
          buffer.put(parameter.offset(), parameter.size(), arguments.scalars[i]);
        }
      }
      if (metadata.tagOffset != Metadata.ABSENT) {
        if (++tagged == 1 << 16) {
          await();
        }
        buffer.put(metadata.tagOffset, Integer.BYTES, tagged << 16 | number);
      }
      launch(program, shape, buffer.bytes);
    }
  }
}
