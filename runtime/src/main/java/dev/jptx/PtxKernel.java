package dev.jptx;

import dev.jptx.runtime.compiled.DriverQueue;
import dev.jptx.runtime.compiled.LoadedEntry;
import dev.jptx.runtime.compiled.ParameterBuffer;
import dev.jptx.runtime.device.Arguments;
import dev.jptx.runtime.device.Command;
import dev.jptx.runtime.device.RangeAccess;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.device.Require;
import dev.jptx.runtime.device.WorkQueue;
import dev.jptx.runtime.driver.PtxSignature;
import dev.jptx.runtime.driver.PtxSignature.Kind;
import dev.jptx.runtime.driver.PtxSignature.Slot;
import dev.jptx.runtime.jfr.Trace;
import dev.jptx.runtime.metadata.Shape;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A kernel of a {@link PtxModule}. Thread-safe. */
public final class PtxKernel {
  private final GpuStream stream;
  private final DriverQueue queue;
  private final Region module;
  private final PtxSignature signature;
  private final LoadedEntry program;

  PtxKernel(GpuStream stream, Region module, PtxSignature signature, LoadedEntry program) {
    this.module = module;
    this.stream = stream;
    this.queue = (DriverQueue) stream.queue;
    this.signature = signature;
    this.program = program;
  }

  /** This kernel, launched on another stream of its device. */
  public PtxKernel on(GpuStream other) {
    if (Require.present(other, "stream").queue.backend != queue.backend) {
      throw new IllegalArgumentException(
          "%s was loaded on %s, so it cannot run on %s; load it there too"
              .formatted(program.name(), queue.backend.name, other));
    }
    return new PtxKernel(other, module, signature, program);
  }

  /**
   * Queues the kernel, with one argument for each parameter that it declares.
   *
   * <p>A device array is one 64-bit pointer. A boxed primitive must have the parameter's width and
   * be an integer or a float as the parameter is; a {@code Short} also gives the bits of an {@code
   * .f16}. An {@link Int128} fills 9 to 16 bytes with its low ones. A {@code byte[]} is passed by
   * value, to an array parameter of its size.
   *
   * @throws IllegalArgumentException if the arguments do not match the parameters
   */
  public void launch(Grid grid, Object... arguments) {
    List<Slot> slots = signature.slots();
    if (Require.present(arguments, "arguments").length != slots.size()) {
      throw new IllegalArgumentException(
          "%s takes %s arguments, not %s: %s"
              .formatted(
                  program.name(),
                  slots.size(),
                  arguments.length,
                  slots.stream().map(Slot::declaration).toList()));
    }
    Shape shape = new Shape();
    Require.present(grid, "grid").resolve(program.name(), signature.block(), shape);
    Object event = stream.isCapturing() ? null : Trace.beginLaunch();
    stream.run(() -> queue.enqueue(new PtxLaunch(shape, arguments)));
    Trace.endLaunch(event, queue.backend.name, program.name(), program.name(), shape, true);
  }

  /** Its parameters are packed at once, so a graph keeps the values that they had. */
  private final class PtxLaunch implements Command {
    private final Shape shape;
    private final Arguments arguments;
    private final ParameterBuffer packed = new ParameterBuffer().resize(signature.bytes());

    PtxLaunch(Shape shape, Object[] values) {
      module.requireOpen();
      this.shape = shape;
      this.arguments = new Arguments(values.length);
      for (int i = 0; i < values.length; i++) {
        Slot slot = signature.slots().get(i);
        Object value = values[i];
        if (!put(slot, value)) {
          String found = value == null ? "null" : "of type " + value.getClass().getSimpleName();
          throw new IllegalArgumentException(
              "%s: argument %s is %s, which does not match %s"
                  .formatted(program.name(), i, found, slot.declaration()));
        }
        arguments.references[i] = value;
      }
    }

    @Override
    public void declare(Accesses accesses) {
      accesses.access(module, RangeAccess.Mode.READ, program.name(), "its module");
      for (int i = 0; i < arguments.references.length; i++) {
        if (arguments.references[i] instanceof DeviceArray<?> array) {
          String name = signature.slots().get(i).declaration();
          accesses.access(array.region, RangeAccess.Mode.READ_WRITE, program.name(), name);
        }
      }
    }

    @Override
    public boolean isEmpty() {
      return shape.isEmpty();
    }

    @Override
    public void run(WorkQueue on) {
      for (int i = 0; i < arguments.references.length; i++) {
        if (arguments.references[i] instanceof DeviceArray<?> array) {
          packed.put(signature.slots().get(i).offset(), Long.BYTES, array.region.address());
        }
      }
      DriverQueue target = (DriverQueue) on;
      target.parameters(signature.bytes()).bytes.put(0, packed.bytes, 0, signature.bytes());
      target.launch(program, shape, arguments);
    }

    /** Returns whether the argument suits the slot. */
    private boolean put(Slot slot, @Nullable Object argument) {
      if (argument instanceof DeviceArray) { // It has an address only once it has been checked.
        return put(slot, Kind.INTEGER, Long.BYTES, 0);
      } else if (argument instanceof Float value) {
        return put(slot, Kind.FLOAT, Float.BYTES, Float.floatToRawIntBits(value));
      } else if (argument instanceof Double value) {
        return put(slot, Kind.FLOAT, Double.BYTES, Double.doubleToRawLongBits(value));
      } else if (argument instanceof Long value) {
        return put(slot, Kind.INTEGER, Long.BYTES, value);
      } else if (argument instanceof Integer value) {
        return put(slot, Kind.INTEGER, Integer.BYTES, value);
      } else if (argument instanceof Short value) {
        return put(slot, slot.kind(), Short.BYTES, value);
      } else if (argument instanceof Character value) {
        return put(slot, Kind.INTEGER, Character.BYTES, value);
      } else if (argument instanceof Byte value) {
        return put(slot, Kind.INTEGER, 1, value);
      } else if (argument instanceof Boolean value) {
        return put(slot, Kind.INTEGER, 1, value ? 1 : 0);
      } else if (argument instanceof Int128 value && slot.size() > 8 && slot.size() <= 16) {
        packed.put(slot.offset(), slot.size(), value);
        return true;
      } else if (argument instanceof byte[] bytes
          && slot.kind() == Kind.ARRAY
          && slot.size() == bytes.length) {
        packed.bytes.put(slot.offset(), bytes);
        return true;
      }
      return false;
    }

    private boolean put(Slot slot, Kind kind, int size, long bits) {
      boolean typed = slot.kind() == Kind.INTEGER || slot.kind() == Kind.FLOAT;
      if (slot.size() != size || (typed && slot.kind() != kind)) {
        return false;
      }
      packed.put(slot.offset(), size, bits);
      return true;
    }
  }
}
