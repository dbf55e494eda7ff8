package dev.jptx.runtime.launch;

import static dev.jptx.runtime.device.ApiAccess.api;

import dev.jptx.DeviceArray;
import dev.jptx.Grid;
import dev.jptx.Int128;
import dev.jptx.RecordArray;
import dev.jptx.format.Reading;
import dev.jptx.runtime.compiled.CompiledKernel;
import dev.jptx.runtime.device.Arguments;
import dev.jptx.runtime.device.Backend;
import dev.jptx.runtime.device.Command;
import dev.jptx.runtime.device.LoadedKernel;
import dev.jptx.runtime.device.RangeAccess;
import dev.jptx.runtime.device.Recorder;
import dev.jptx.runtime.device.Require;
import dev.jptx.runtime.device.WorkQueue;
import dev.jptx.runtime.driver.SharedMemory;
import dev.jptx.runtime.hostdata.HostReader;
import dev.jptx.runtime.hostdata.Scratch;
import dev.jptx.runtime.jfr.Trace;
import dev.jptx.runtime.metadata.Metadata;
import dev.jptx.runtime.metadata.Metadata.Parameter;
import dev.jptx.runtime.metadata.Shape;
import dev.jptx.runtime.reflect.UserCode;
import dev.jptx.spi.Launch;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One launch, from its first argument to its end: the checks, which are the same on every device.
 * Only one thread holds it at a time.
 */
public final class Call implements Launch, Command {
  private final Backend backend;
  private final LinkedKernel handle;
  private final LoadedKernel kernel;
  private final Metadata metadata;
  private final Arguments arguments;
  private final Shape shape = new Shape();
  private @Nullable Grid shapedGrid;
  private final UserCode code;
  private final HostReader reader;
  private final Scratch scratch;

  /** Whether the launch has Java arrays. */
  private boolean blocking;

  /** Whether a graph keeps this call, so that the launcher has made another. */
  private boolean recorded;

  /** The form of the kernel that is to run. */
  private LoadedKernel selected;

  Call(LinkedKernel handle, LoadedKernel kernel, UserCode code, HostReader reader) {
    this.handle = handle;
    this.backend = handle.queue.backend;
    this.kernel = kernel;
    this.selected = kernel;
    this.metadata = kernel.metadata();
    this.code = code;
    this.reader = reader;
    this.scratch = new Scratch(metadata.parameters.length);
    this.arguments = new Arguments(metadata.parameters.length);
  }

  Call begin(Grid grid) {
    if (Require.present(grid, "grid") != shapedGrid) {
      shapedGrid = null; // If the grid is refused, the shape is left incomplete.
      api().resolve(grid, metadata.name, metadata.block, shape);
      shape.requireAtMost(metadata.name, metadata.threadLimits);
      shape.requireWholeClusters(metadata.name, metadata.cluster);
      if (metadata.wholeWarps) {
        shape.requireWholeWarps(metadata.name);
      }
      SharedMemory.requireRoom(
          metadata.name,
          metadata.staticShared,
          shape.sharedBytes,
          SharedMemory.MOST_BYTES,
          "any GPU");
      shapedGrid = grid;
    }
    return this;
  }

  @Override
  public Launch put(boolean value) {
    return scalar(value ? 1 : 0);
  }

  @Override
  public Launch put(int value) {
    return integer(value, Integer.SIZE);
  }

  @Override
  public Launch put(long value) {
    return integer(value, Long.SIZE);
  }

  @Override
  public Launch put(float value) {
    return scalar(Float.floatToRawIntBits(value));
  }

  @Override
  public Launch put(double value) {
    return scalar(Double.doubleToRawLongBits(value));
  }

  @Override
  @SuppressWarnings("EnumOrdinal")
  public Launch put(@Nullable Object value) {
    int parameter = arguments.objects.size();
    if (value == null && !mayBeNull(parameter)) {
      throw metadata.refusal(metadata.nameOf(parameter), "is null");
    }
    int slot = metadata.slotOf(parameter);
    if (slot != Metadata.ABSENT) {
      if (value instanceof Enum<?> constant) {
        arguments.scalars[slot] = constant.ordinal();
      } else if (value instanceof Int128 wide) {
        requireFit(metadata.parameters[slot], wide);
      }
      arguments.references[slot] = value;
    }
    arguments.objects.add(value);
    return this;
  }

  /** Whether the kernel tests that argument for null. */
  private boolean mayBeNull(int parameter) {
    for (Parameter slot : metadata.parameters) {
      Metadata.Source source = slot.source();
      if (slot.parameter() == parameter && source != null && source.reading() == Reading.CLASS) {
        return true;
      }
    }
    return false;
  }

  private void requireFit(Parameter parameter, Int128 wide) {
    int bits = parameter.bits();
    if (bits > 0 && bits < 128) {
      long excess = bits < 64 ? wide.high() | wide.low() >>> bits : wide.high() >>> (bits - 64);
      if (excess != 0) {
        throw misfit(parameter, wide);
      }
    }
  }

  private Launch integer(long value, int width) {
    Parameter parameter = metadata.parameters[nextSlot()];
    int bits = parameter.bits();
    if (bits > 0 && bits < width && value >>> bits != 0) {
      throw misfit(parameter, value);
    }
    return scalar(value);
  }

  private Launch scalar(long bits) {
    arguments.scalars[nextSlot()] = bits;
    arguments.objects.add(null);
    return this;
  }

  private int nextSlot() {
    int slot = metadata.slotOf(arguments.objects.size());
    if (slot == Metadata.ABSENT) {
      throw metadata.damaged("it has no argument " + arguments.objects.size());
    }
    return slot;
  }

  @Override
  public void launch() {
    launch(null);
  }

  /** Launches the kernel of a range on the CPU, with its {@link Arguments#lambdas}. */
  public void launchLambdas(Object lambdas) {
    arguments.lambdas = lambdas;
    launch(null);
  }

  /**
   * Repeats another device's launch.
   *
   * @param mirror gives the array that stands here for the device array in a slot
   */
  public void launchLike(Arguments original, IntFunction<Object> mirror) {
    arguments.objects.addAll(original.objects);
    System.arraycopy(original.scalars, 0, arguments.scalars, 0, arguments.scalars.length);
    System.arraycopy(original.references, 0, arguments.references, 0, arguments.scalars.length);
    launch(
        () -> {
          for (int i = 0; i < original.references.length; i++) {
            if (original.references[i] instanceof DeviceArray) {
              arguments.references[i] = mirror.apply(i);
            }
          }
        });
  }

  private void launch(@Nullable Runnable afterReading) {
    try {
      backend.enter();
      try {
        Object event = Trace.beginLaunch();
        if (arguments.objects.size() < metadata.argumentCount) {
          throw metadata.damaged("it has more arguments than the launcher");
        }
        kernel.prepare();
        reader.read(arguments, scratch);
        if (afterReading != null) {
          afterReading.run();
        }
        Parameter onHost = checkArrays();
        blocking = onHost != null;
        Recorder recorder = backend.recorder();
        if (recorder != null) {
          requireQueued(onHost);
          recorder.add(
              handle.queue,
              HostDataLaunch.isNeededBy(metadata)
                  ? new HostDataLaunch(this, metadata, reader.scratchFor(recorder))
                  : this);
          recorded = true;
          return;
        }
        selected = kernel.select(arguments);
        if (selected instanceof CompiledKernel) {
          reader.readForPtx(arguments, scratch);
        }
        if (blocking) {
          requireSoundArrays();
          new BlockingLaunch(this, handle.queue, selected, code, arguments).run(shape);
        } else {
          submit(handle.queue, selected);
        }
        Trace.endLaunch(event, backend.name, metadata.name, arguments.entry, shape, !blocking);
      } finally {
        backend.leave();
      }
    } finally {
      scratch.clear();
      if (!recorded) {
        arguments.clear();
        handle.recycle(this);
      }
    }
  }

  private void requireQueued(@Nullable Parameter onHost) {
    if (onHost != null) {
      String reason =
          onHost.isWholeArgument()
              ? "it takes a Java array, or gives the host a result"
              : "it uses " + onHost.name() + ", which is in the host's memory";
      throw new IllegalStateException(
          "%s cannot be part of a graph, since it blocks: %s. Keep its data in device arrays"
              .formatted(metadata.name, reason));
    }
  }

  /** For a recorded launch: reads all the host data that any form of the kernel would. */
  Arguments readHostData(Scratch shared) {
    try {
      reader.read(arguments, shared);
      requireQueued(checkArrays());
      reader.readForPtx(arguments, shared);
      return arguments;
    } finally {
      shared.clearArguments();
    }
  }

  /** A blocking launch hands the host what it computes from its device arrays. */
  private void requireSoundArrays() {
    for (int i = 0; i < metadata.parameters.length; i++) {
      if (arguments.references[i] instanceof DeviceArray
          && arguments.region(i).backend == backend
          && !arguments.region(i).isClosed()) {
        arguments.region(i).requireSound();
      }
    }
  }

  /** Queues the kernel. Unless the grid is empty, its Java arrays have by now been replaced. */
  void submit(WorkQueue queue, LoadedKernel loaded) {
    selected = loaded;
    queue.submit(this, false, blocking);
  }

  @Override
  public void declare(Accesses accesses) {
    for (int i = 0; i < arguments.rows.size(); i++) { // An iterator would be an allocation.
      accesses.access(arguments.rows.get(i), RangeAccess.Mode.READ_WRITE, metadata.name, "a row");
    }
    for (int i = 0; i < metadata.parameters.length; i++) {
      if (arguments.references[i] instanceof DeviceArray) {
        Parameter parameter = metadata.parameters[i];
        accesses.access(
            arguments.region(i), RangeAccess.Mode.of(parameter), metadata.name, parameter.name());
      }
    }
  }

  @Override
  public boolean isEmpty() {
    return shape.isEmpty();
  }

  @Override
  public void run(WorkQueue queue) {
    if (recorded) { // A profile may have begun or ended since the capture.
      selected = kernel.select(arguments);
    }
    arguments.queue = queue;
    selected.run(shape, arguments);
  }

  /** Returns one that is a Java array, if any is. Static ones that are only read do not count. */
  private @Nullable Parameter checkArrays() {
    Parameter onHost = null;
    for (int i = 0; i < metadata.parameters.length; i++) {
      Parameter parameter = metadata.parameters[i];
      Object value = arguments.references[i];
      boolean isArray =
          value instanceof DeviceArray || (value != null && value.getClass().isArray());
      if (isArray != parameter.isArray() && (isArray || parameter.source() == null)) {
        throw metadata.damaged("its " + parameter.name() + " is not the launcher's");
      }
      boolean blocks;
      if (value instanceof DeviceArray<?> array) {
        blocks = arguments.region(i).memory.borrowed;
        if (array instanceof RecordArray) {
          metadata.requireElement(parameter, arguments.region(i).memory.element.signature());
        }
        if (parameter.isJavaArray() && array.length() > Integer.MAX_VALUE) {
          throw refusal(
              parameter,
              "has %s elements, but a Java array holds at most 2^31-1; declare it as %s"
                  .formatted(array.length(), array.getClass().getSimpleName()));
        }
      } else {
        // An argument's column is a new Java array, though only PTX needs it made.
        blocks =
            parameter.isStatic()
                ? isArray && parameter.written()
                : isArray || (parameter.isArray() && parameter.isColumn());
      }
      if (blocks && onHost == null) {
        onHost = parameter;
      }
    }
    return onHost;
  }

  private IllegalArgumentException misfit(Parameter parameter, Object value) {
    int bits = parameter.bits();
    return refusal(parameter, "is %s, but @Bits(%s) allows 0 to 2^%2$s-1".formatted(value, bits));
  }

  private IllegalArgumentException refusal(Parameter parameter, String problem) {
    return metadata.refusal(parameter.name(), problem);
  }
}
