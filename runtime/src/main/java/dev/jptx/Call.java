package dev.jptx;

import dev.jptx.Metadata.Parameter;
import dev.jptx.spi.Launch;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One launch, from its first argument to its end: the checks and the copying of Java arrays, which
 * are the same on every device. Only one thread holds it at a time.
 */
final class Call implements Launch {
  private final Backend backend;
  private final LoadedKernel kernel;
  private final Metadata metadata;
  private final AtomicReference<Call> spare;
  private final Arguments arguments;
  private final Shape shape = new Shape();
  private @Nullable Grid shapedGrid;
  private int count;

  Call(Backend backend, LoadedKernel kernel, AtomicReference<Call> spare) {
    this.backend = backend;
    this.kernel = kernel;
    this.metadata = kernel.metadata();
    this.spare = spare;
    this.arguments = new Arguments(metadata.parameters.length);
  }

  Call begin(Grid grid) {
    if (Require.present(grid, "grid") != shapedGrid) {
      grid.resolve(metadata.name, metadata.block, shape);
      shape.requireAtMost(metadata.name, metadata.threadLimits);
      shapedGrid = grid;
    }
    count = 0;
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
  public Launch put(@Nullable Object value) {
    Parameter parameter = metadata.parameters[count];
    if (value == null) {
      throw refusal(parameter, "is null");
    }
    int bits = parameter.bits();
    if (value instanceof Int128 wide && bits > 0 && bits < 128) {
      long excess = bits < 64 ? wide.high() | wide.low() >>> bits : wide.high() >>> (bits - 64);
      if (excess != 0) {
        throw misfit(parameter, wide);
      }
    }
    arguments.references[count++] = value;
    return this;
  }

  private Launch integer(long value, int width) {
    Parameter parameter = metadata.parameters[count];
    int bits = parameter.bits();
    if (bits > 0 && bits < width && value >>> bits != 0) {
      throw misfit(parameter, value);
    }
    return scalar(value);
  }

  private Launch scalar(long bits) {
    arguments.scalars[count++] = bits;
    return this;
  }

  @Override
  public void launch() {
    try {
      synchronized (backend) {
        backend.requireOpen();
        if (checkArrays()) {
          runBlocking();
        } else if (!shape.isEmpty()) {
          kernel.run(shape, arguments);
        }
      }
    } finally {
      Arrays.fill(arguments.references, null);
      spare.setRelease(this);
    }
  }

  /** Returns whether any is a Java array. */
  private boolean checkArrays() {
    boolean javaArrays = false;
    for (int i = 0; i < count; i++) {
      Parameter parameter = metadata.parameters[i];
      if (arguments.references[i] instanceof DeviceArray<?> array) {
        backend.requireUsable(array.region, metadata.name, parameter.name());
        if (parameter.isJavaArray() && array.length() > Integer.MAX_VALUE) {
          throw refusal(
              parameter,
              "has %s elements, but a Java array holds at most 2^31-1; declare it as %s"
                  .formatted(array.length(), array.getClass().getSimpleName()));
        }
      } else {
        javaArrays |= parameter.isArray();
      }
    }
    return javaArrays;
  }

  /** Runs on copies, so that a failed launch leaves the Java arrays as they were. */
  private void runBlocking() {
    backend.synchronize();
    if (shape.isEmpty()) {
      return;
    }
    IdentityHashMap<Object, DeviceArray<?>> copies = new IdentityHashMap<>();
    IdentityHashMap<Object, DeviceArray<?>> written = new IdentityHashMap<>();
    try {
      for (int i = 0; i < count; i++) {
        Object array = arguments.references[i];
        if (array != null && array.getClass().isArray()) {
          DeviceArray<?> copy = copyIn(array, copies);
          arguments.references[i] = copy;
          if (metadata.parameters[i].written()) {
            written.put(array, copy);
          }
        }
      }
      kernel.run(shape, arguments);
      backend.synchronize();
      for (Map.Entry<Object, DeviceArray<?>> result : written.entrySet()) {
        result.getValue().region.read(0, result.getKey());
      }
    } finally {
      for (DeviceArray<?> copy : copies.values()) {
        copy.close();
      }
    }
  }

  private DeviceArray<?> copyIn(Object array, IdentityHashMap<Object, DeviceArray<?>> copies) {
    DeviceArray<?> copy = copies.get(array);
    if (copy == null) {
      Element element = Element.of(array);
      copy = element.wrap(backend.allocate(element, Array.getLength(array)));
      copies.put(array, copy);
      copy.region.initialize(array);
    }
    return copy;
  }

  private IllegalArgumentException misfit(Parameter parameter, Object value) {
    int bits = parameter.bits();
    return refusal(parameter, "is %s, but @Bits(%s) allows 0 to 2^%2$s-1".formatted(value, bits));
  }

  private IllegalArgumentException refusal(Parameter parameter, String problem) {
    return new IllegalArgumentException(metadata.name + ": " + parameter.name() + " " + problem);
  }
}
