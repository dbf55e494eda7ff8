package dev.jptx;

import dev.jptx.spi.KernelHandle;
import dev.jptx.spi.KernelStub;
import dev.jptx.spi.LaunchTarget;

/**
 * Holds arrays and runs kernels, one after another in the order of their launches. Thread-safe.
 *
 * <p>A launch on device arrays is queued. If it fails, the next host access to an array, blocking
 * launch, {@link #synchronize} or {@link #close} throws its {@link KernelException}, once.
 */
public final class Device implements LaunchTarget, AutoCloseable {
  private static final String CHOICE = "jptx.device";

  private final Backend backend;

  private Device(Backend backend) {
    this.backend = backend;
  }

  /**
   * Opens the first NVIDIA GPU.
   *
   * @throws DeviceException with the cause, if there is none or no driver for it
   */
  public static Device cuda() {
    return cuda(0);
  }

  /**
   * Opens the NVIDIA GPU of that number, counted from 0.
   *
   * @throws DeviceException with the cause, if there is no such GPU or no driver for it
   */
  public static Device cuda(int ordinal) {
    if (ordinal < 0) {
      throw new IllegalArgumentException("GPUs are numbered from 0, so there is no " + ordinal);
    }
    return new Device(new PtxBackend(CudaDriver.open(ordinal)));
  }

  /** Opens a device that runs kernels' PTX on the CPU, and reports what a GPU leaves undefined. */
  public static Device simulator() {
    return new Device(new PtxBackend(new SimulatorDriver()));
  }

  /** Opens a device that runs kernels' Java methods, so that breakpoints work. */
  public static Device jvm() {
    return new Device(new JvmBackend());
  }

  /**
   * Opens {@link #cuda()} if it can, and otherwise logs why not and opens {@link #simulator()}. The
   * system property {@code jptx.device} overrides the choice, without fallback: {@code cuda},
   * {@code cuda:1}, {@code simulator} or {@code jvm}.
   */
  public static Device best() {
    String choice = System.getProperty(CHOICE, "");
    if (!choice.isEmpty()) {
      return named(choice);
    }
    try {
      return cuda();
    } catch (DeviceException e) {
      System.getLogger("dev.jptx")
          .log(System.Logger.Level.WARNING, "Using the simulator, because " + e.getMessage());
      return simulator();
    }
  }

  private static Device named(String choice) {
    return switch (choice) {
      case "cuda" -> cuda();
      case "simulator" -> simulator();
      case "jvm" -> jvm();
      default -> {
        if (!choice.matches("cuda:[0-9]{1,9}")) {
          throw new IllegalArgumentException(
              "-D%s=%s names no device; use cuda, cuda:N, simulator or jvm"
                  .formatted(CHOICE, choice));
        }
        yield cuda(Integer.parseInt(choice.substring("cuda:".length())));
      }
    };
  }

  /** Allocates {@code length} elements, all zero. */
  public FloatArray floats(long length) {
    return new FloatArray(backend.allocate(Primitive.FLOAT, length));
  }

  /** Allocates a copy of {@code values}. */
  public FloatArray floats(float[] values) {
    return filled(floats(Require.present(values, "values").length), values);
  }

  /** Allocates {@code length} elements, all zero. */
  public DoubleArray doubles(long length) {
    return new DoubleArray(backend.allocate(Primitive.DOUBLE, length));
  }

  /** Allocates a copy of {@code values}. */
  public DoubleArray doubles(double[] values) {
    return filled(doubles(Require.present(values, "values").length), values);
  }

  /** Allocates {@code length} elements, all zero. */
  public IntArray ints(long length) {
    return new IntArray(backend.allocate(Primitive.INT, length));
  }

  /** Allocates a copy of {@code values}. */
  public IntArray ints(int[] values) {
    return filled(ints(Require.present(values, "values").length), values);
  }

  /** Allocates {@code length} elements, all zero. */
  public LongArray longs(long length) {
    return new LongArray(backend.allocate(Primitive.LONG, length));
  }

  /** Allocates a copy of {@code values}. */
  public LongArray longs(long[] values) {
    return filled(longs(Require.present(values, "values").length), values);
  }

  /** Allocates {@code length} elements, all zero. */
  public ShortArray shorts(long length) {
    return new ShortArray(backend.allocate(Primitive.SHORT, length));
  }

  /** Allocates a copy of {@code values}. */
  public ShortArray shorts(short[] values) {
    return filled(shorts(Require.present(values, "values").length), values);
  }

  /** Allocates {@code length} elements, all zero. */
  public CharArray chars(long length) {
    return new CharArray(backend.allocate(Primitive.CHAR, length));
  }

  /** Allocates a copy of {@code values}. */
  public CharArray chars(char[] values) {
    return filled(chars(Require.present(values, "values").length), values);
  }

  /** Allocates {@code length} elements, all zero. */
  public ByteArray bytes(long length) {
    return new ByteArray(backend.allocate(Primitive.BYTE, length));
  }

  /** Allocates a copy of {@code values}. */
  public ByteArray bytes(byte[] values) {
    return filled(bytes(Require.present(values, "values").length), values);
  }

  /** Allocates {@code length} elements, all false. */
  public BooleanArray booleans(long length) {
    return new BooleanArray(backend.allocate(Primitive.BOOLEAN, length));
  }

  /** Allocates a copy of {@code values}. */
  public BooleanArray booleans(boolean[] values) {
    return filled(booleans(Require.present(values, "values").length), values);
  }

  /** Allocates {@code length} elements, all zero. */
  public HalfArray halves(long length) {
    return new HalfArray(backend.allocate(Primitive.SHORT, length));
  }

  /** Allocates a copy of {@code values}, each rounded to float16. */
  public HalfArray halves(float[] values) {
    return filled(halves(Require.present(values, "values").length), values);
  }

  /** Allocates {@code length} elements, all zero. */
  public BFloat16Array bfloat16s(long length) {
    return new BFloat16Array(backend.allocate(Primitive.SHORT, length));
  }

  /** Allocates a copy of {@code values}, each rounded to bfloat16. */
  public BFloat16Array bfloat16s(float[] values) {
    return filled(bfloat16s(Require.present(values, "values").length), values);
  }

  /**
   * Allocates {@code length} records, whose components are all zero, false or an enum's first
   * constant.
   *
   * @throws IllegalArgumentException unless they hold only primitives, enums and such records
   */
  public <R extends Record> RecordArray<R> records(Class<R> type, long length) {
    return allocateRecords(Require.present(type, "type"), length);
  }

  /** Allocates a copy of {@code values}, which may hold no null. */
  public <R extends Record> RecordArray<R> records(R[] values) {
    Class<?> type = Require.present(values, "values").getClass().getComponentType();
    RecordArray<R> array = allocateRecords(type, values.length);
    return filled(array, values);
  }

  private <R extends Record> RecordArray<R> allocateRecords(Class<?> type, long length) {
    return new RecordArray<>(backend.allocate(backend.layouts.of(type), length));
  }

  private static <A, D extends DeviceArray<A>> D filled(D array, A values) {
    try {
      array.region.initialize(array.encode(values));
      return array;
    } catch (RuntimeException e) {
      array.close();
      throw e;
    }
  }

  /**
   * Loads PTX from any compiler. It stays loaded until this device is closed. Its kernels are
   * outside the safe API: nothing checks the addresses that they use on a GPU.
   *
   * @throws IllegalArgumentException if the text is not valid PTX
   * @throws UnsupportedOperationException on {@link #jvm()}, which runs only Java
   */
  public PtxModule loadPtx(String text) {
    return backend.loadPtx(Require.present(text, "text"));
  }

  /**
   * Waits for all queued launches.
   *
   * @throws KernelException if one failed
   */
  public void synchronize() {
    backend.synchronize();
  }

  /** {@code jvm}, {@code simulator}, or such as {@code cuda:0 (NVIDIA H100, sm_90)}. */
  public String name() {
    return backend.name;
  }

  @Override
  public KernelHandle link(KernelStub stub) {
    backend.layouts.introduce(stub);
    return new LinkedKernel(backend, stub);
  }

  /**
   * Waits for all queued launches, then frees every array. Closing again does nothing.
   *
   * @throws KernelException if a launch failed; the device is closed all the same
   */
  @Override
  public void close() {
    backend.close();
  }

  @Override
  public String toString() {
    return name();
  }
}
