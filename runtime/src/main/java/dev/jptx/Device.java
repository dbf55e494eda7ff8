package dev.jptx;

import dev.jptx.runtime.compiled.DriverBackend;
import dev.jptx.runtime.cpu.CpuBackend;
import dev.jptx.runtime.device.ApiAccess;
import dev.jptx.runtime.device.Backend;
import dev.jptx.runtime.device.JvmMemory;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.device.Require;
import dev.jptx.runtime.device.WorkQueue;
import dev.jptx.runtime.driver.Gpus;
import dev.jptx.runtime.driver.SimulatorDriver;
import dev.jptx.runtime.element.Element;
import dev.jptx.runtime.element.Primitive;
import dev.jptx.runtime.jvm.JvmBackend;
import dev.jptx.runtime.metadata.Shape;
import dev.jptx.spi.KernelHandle;
import dev.jptx.spi.KernelStub;
import dev.jptx.spi.LaunchTarget;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds arrays and runs kernels. Thread-safe.
 *
 * <p>A launcher built on the device uses its {@linkplain #defaultStream default stream}, which runs
 * launches in order. A launch on device arrays is queued. If it fails, no thread reads what it
 * could have written before that thread has been thrown its {@link KernelException}. {@link
 * #synchronize} and {@link #close} throw it too, if nothing has.
 */
public final class Device implements LaunchTarget, AutoCloseable {
  private static final String CHOICE = "jptx.device";

  static {
    ApiAccess.install(new Secrets());
  }

  final Backend backend;
  private final GpuStream defaultStream;

  private Device(Backend backend) {
    this.backend = backend;
    this.defaultStream = new GpuStream(this, backend.open(WorkQueue.Role.DEFAULT));
  }

  /** The machine's NVIDIA GPUs, by ordinal. Empty if there is none; {@link #cuda()} says why. */
  public static List<GpuInfo> gpus() {
    try {
      return Gpus.list();
    } catch (DeviceException noDriver) {
      return List.of();
    }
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
    return new Device(new DriverBackend(Gpus.open(ordinal)));
  }

  /**
   * Opens a device that runs kernels' PTX on the CPU, and reports what a GPU leaves undefined:
   * races, reads of shared memory that nothing wrote, and misuse of barriers and warps.
   */
  public static Device simulator() {
    return new Device(new DriverBackend(new SimulatorDriver("simulator", true)));
  }

  /** Opens {@link #simulator()} without its search for races and misuse, which is faster. */
  public static Device fastSimulator() {
    return new Device(new DriverBackend(new SimulatorDriver("fast-simulator", false)));
  }

  /**
   * Opens a device that runs each kernel the fastest way that it can without a GPU: as its Java
   * method on all cores, or if it has barriers or warp operations, as {@link #fastSimulator()}
   * does. It finds no races.
   */
  public static Device cpu() {
    return new Device(new CpuBackend());
  }

  /** Opens a device that runs kernels' Java methods, so that breakpoints work. */
  public static Device jvm() {
    return new Device(new JvmBackend());
  }

  /**
   * Opens the first GPU that can run kernels, and otherwise logs why none can and opens {@link
   * #cpu()}. The system property {@code jptx.device} overrides the choice, without fallback: {@code
   * cuda}, {@code cuda:1}, {@code cpu}, {@code simulator}, {@code fast-simulator} or {@code jvm}.
   */
  public static Device best() {
    String choice = System.getProperty(CHOICE, "");
    if (!choice.isEmpty()) {
      return named(choice);
    }
    try {
      return new Device(new DriverBackend(Gpus.openUsable(why -> warn("Using another GPU", why))));
    } catch (DeviceException e) {
      warn("Using the CPU", String.valueOf(e.getMessage()));
      return cpu();
    }
  }

  private static void warn(String choice, String reason) {
    System.getLogger("dev.jptx").log(System.Logger.Level.WARNING, choice + ", because " + reason);
  }

  private static Device named(String choice) {
    return switch (choice) {
      case "cuda" -> cuda();
      case "cpu" -> cpu();
      case "simulator" -> simulator();
      case "fast-simulator" -> fastSimulator();
      case "jvm" -> jvm();
      default -> {
        if (!choice.matches("cuda:[0-9]{1,9}")) {
          throw new IllegalArgumentException(
              "-D%s=%s names no device; use cuda, cuda:N, cpu, simulator, fast-simulator or jvm"
                  .formatted(CHOICE, choice));
        }
        yield cuda(Integer.parseInt(choice.substring("cuda:".length())));
      }
    };
  }

  /**
   * The {@code int}s from {@code from} up to {@code to}, as {@code IntStream.range} gives them, for
   * a chain that runs on the default stream.
   */
  public IntRange range(int from, int to) {
    return defaultStream.range(from, to);
  }

  /**
   * The {@code long}s from {@code from} up to {@code to}, as {@code LongStream.range} gives them,
   * for a chain that runs on the default stream.
   */
  public LongRange range(long from, long to) {
    return defaultStream.range(from, to);
  }

  /**
   * The pairs of a row and a column, each counted from 0, for a chain that runs on the default
   * stream.
   */
  public Range2d range2d(int rows, int columns) {
    return defaultStream.range2d(rows, columns);
  }

  /**
   * The triples of a layer, a row and a column, each counted from 0, for a chain that runs on the
   * default stream.
   */
  public Range3d range3d(int layers, int rows, int columns) {
    return defaultStream.range3d(layers, rows, columns);
  }

  /** Allocates {@code length} elements, all zero. */
  public FloatArray floats(long length) {
    return new FloatArray(backend.allocate(Primitive.FLOAT, length));
  }

  /** Allocates a copy of {@code values}. */
  public FloatArray floats(float[] values) {
    return filled(new FloatArray(roomFor(Primitive.FLOAT, values)), values);
  }

  /** Allocates {@code length} elements, all zero. */
  public DoubleArray doubles(long length) {
    return new DoubleArray(backend.allocate(Primitive.DOUBLE, length));
  }

  /** Allocates a copy of {@code values}. */
  public DoubleArray doubles(double[] values) {
    return filled(new DoubleArray(roomFor(Primitive.DOUBLE, values)), values);
  }

  /** Allocates {@code length} elements, all zero. */
  public IntArray ints(long length) {
    return new IntArray(backend.allocate(Primitive.INT, length));
  }

  /** Allocates a copy of {@code values}. */
  public IntArray ints(int[] values) {
    return filled(new IntArray(roomFor(Primitive.INT, values)), values);
  }

  /** Allocates {@code length} elements, all zero. */
  public LongArray longs(long length) {
    return new LongArray(backend.allocate(Primitive.LONG, length));
  }

  /** Allocates a copy of {@code values}. */
  public LongArray longs(long[] values) {
    return filled(new LongArray(roomFor(Primitive.LONG, values)), values);
  }

  /** Allocates {@code length} elements, all zero. */
  public ShortArray shorts(long length) {
    return new ShortArray(backend.allocate(Primitive.SHORT, length));
  }

  /** Allocates a copy of {@code values}. */
  public ShortArray shorts(short[] values) {
    return filled(new ShortArray(roomFor(Primitive.SHORT, values)), values);
  }

  /** Allocates {@code length} elements, all zero. */
  public CharArray chars(long length) {
    return new CharArray(backend.allocate(Primitive.CHAR, length));
  }

  /** Allocates a copy of {@code values}. */
  public CharArray chars(char[] values) {
    return filled(new CharArray(roomFor(Primitive.CHAR, values)), values);
  }

  /** Allocates {@code length} elements, all zero. */
  public ByteArray bytes(long length) {
    return new ByteArray(backend.allocate(Primitive.BYTE, length));
  }

  /** Allocates a copy of {@code values}. */
  public ByteArray bytes(byte[] values) {
    return filled(new ByteArray(roomFor(Primitive.BYTE, values)), values);
  }

  /** Allocates {@code length} elements, all false. */
  public BooleanArray booleans(long length) {
    return new BooleanArray(backend.allocate(Primitive.BOOLEAN, length));
  }

  /** Allocates a copy of {@code values}. */
  public BooleanArray booleans(boolean[] values) {
    return filled(new BooleanArray(roomFor(Primitive.BOOLEAN, values)), values);
  }

  /** Allocates {@code length} elements, all zero. */
  public HalfArray halves(long length) {
    return new HalfArray(backend.allocate(Primitive.SHORT, length));
  }

  /** Allocates a copy of {@code values}, each rounded to float16. */
  public HalfArray halves(float[] values) {
    return filled(new HalfArray(roomFor(Primitive.SHORT, values)), values);
  }

  /** Allocates {@code length} elements, all zero. */
  public BFloat16Array bfloat16s(long length) {
    return new BFloat16Array(backend.allocate(Primitive.SHORT, length));
  }

  /** Allocates a copy of {@code values}, each rounded to bfloat16. */
  public BFloat16Array bfloat16s(float[] values) {
    return filled(new BFloat16Array(roomFor(Primitive.SHORT, values)), values);
  }

  /**
   * Allocates {@code length} records, whose components are all zero, false or an enum's first
   * constant.
   *
   * @throws IllegalArgumentException unless they hold only primitives, enums and such records
   */
  public <R extends Record> RecordArray<R> records(Class<R> type, long length) {
    Element element = backend.layouts.of(Require.present(type, "type"));
    return new RecordArray<>(backend.allocate(element, length));
  }

  /** Allocates a copy of {@code values}, which may hold no null. */
  public <R extends Record> RecordArray<R> records(R[] values) {
    Class<?> type = Require.present(values, "values").getClass().getComponentType();
    RecordArray<R> array = new RecordArray<>(roomFor(backend.layouts.of(type), values));
    return filled(array, values);
  }

  /**
   * Lets a Java array stand for a device array, so that one launch can take both kinds. That launch
   * blocks: it copies the array in, waits for the kernel, and copies the changed elements back. The
   * result holds no memory of the device's, and needs no {@code close}.
   */
  public FloatArray borrow(float[] values) {
    return new FloatArray(borrowed(Primitive.FLOAT, values));
  }

  /** As {@link #borrow(float[])}. */
  public DoubleArray borrow(double[] values) {
    return new DoubleArray(borrowed(Primitive.DOUBLE, values));
  }

  /** As {@link #borrow(float[])}. */
  public IntArray borrow(int[] values) {
    return new IntArray(borrowed(Primitive.INT, values));
  }

  /** As {@link #borrow(float[])}. */
  public LongArray borrow(long[] values) {
    return new LongArray(borrowed(Primitive.LONG, values));
  }

  /** As {@link #borrow(float[])}. */
  public ShortArray borrow(short[] values) {
    return new ShortArray(borrowed(Primitive.SHORT, values));
  }

  /** As {@link #borrow(float[])}. */
  public CharArray borrow(char[] values) {
    return new CharArray(borrowed(Primitive.CHAR, values));
  }

  /** As {@link #borrow(float[])}. */
  public ByteArray borrow(byte[] values) {
    return new ByteArray(borrowed(Primitive.BYTE, values));
  }

  /** As {@link #borrow(float[])}. */
  public BooleanArray borrow(boolean[] values) {
    return new BooleanArray(borrowed(Primitive.BOOLEAN, values));
  }

  /** As {@link #borrow(float[])}. */
  public <R extends Record> RecordArray<R> borrow(R[] values) {
    Class<?> type = Require.present(values, "values").getClass().getComponentType();
    return new RecordArray<>(borrowed(backend.layouts.of(type), values));
  }

  private Region borrowed(Element element, Object values) {
    return backend.call(
        () -> JvmMemory.borrow(backend, element, Require.present(values, "values")));
  }

  /**
   * Allocates an array of numbers, such as a {@code FloatArray.class}, without zeroing it. That
   * saves a GPU a pass over the memory, and the caller a wait. Until they are written, the elements
   * are unspecified, and may be those of an array that was closed.
   */
  public <D extends DeviceArray<?>> D uninitialized(Class<D> type, long length) {
    return DeviceArray.NumberKind.uninitialized(backend, Require.present(type, "type"), length);
  }

  private Region roomFor(Element element, Object values) {
    return backend.reserve(element, Array.getLength(Require.present(values, "values")));
  }

  private static <A, D extends DeviceArray<A>> D filled(D array, A values) {
    try {
      array.region.write(0, array.encode(values));
      return array;
    } catch (RuntimeException e) {
      array.close();
      throw e;
    }
  }

  /**
   * Loads PTX from any compiler. It stays loaded until it or this device is closed. Its kernels are
   * outside the safe API: nothing checks the addresses that they use on a GPU.
   *
   * @throws IllegalArgumentException if the text is not valid PTX
   * @throws UnsupportedOperationException on {@link #jvm()}, which runs only Java
   */
  public PtxModule loadPtx(String text) {
    if (!(backend instanceof DriverBackend ptx)) {
      throw new UnsupportedOperationException(
          "Device.jvm() runs only Java methods; load PTX on Device.simulator() or Device.cuda()");
    }
    return backend.call(() -> new PtxModule(defaultStream, ptx, Require.present(text, "text")));
  }

  /**
   * Treats {@code length} numbers at a {@code CUdeviceptr} that another library owns as an array of
   * {@code type}, such as {@code FloatArray.class}. Closing it waits for the device's streams and
   * frees nothing. This is outside the safe API: nothing checks that the memory is there.
   *
   * @throws UnsupportedOperationException on {@link #jvm()}
   */
  public <D extends DeviceArray<?>> D wrap(Class<D> type, long address, long length) {
    return backend.call(
        () -> DeviceArray.NumberKind.wrap(backend, Require.present(type, "type"), address, length));
  }

  /** Allocates zeroed host memory for {@link GpuStream}'s copies, of at most about 2 GiB. */
  public PinnedBuffer pinned(long bytes) {
    return backend.call(() -> PinnedBuffer.allocate(backend, bytes));
  }

  /** Opens a stream, whose work overlaps that of the others and whose faults are its own. */
  public GpuStream newStream() {
    return backend.call(() -> new GpuStream(this, backend.open(WorkQueue.Role.STREAM)));
  }

  /** The stream of the launchers that are built on this device. On a GPU, it is CUDA's stream 0. */
  public GpuStream defaultStream() {
    return defaultStream;
  }

  /**
   * Runs {@code launches}, and counts by Java line what the kernels that it launches from the
   * calling thread execute.
   *
   * @throws UnsupportedOperationException unless this is a simulator or {@link #cpu()}
   * @throws KernelException if a launch failed
   */
  public Profile profile(Runnable launches) {
    if (!(backend instanceof DriverBackend ptx
        && ptx.driver instanceof SimulatorDriver simulator)) {
      throw new UnsupportedOperationException(
          name() + " gives no profile; take one on Device.simulator()");
    }
    Profile profile = Profile.sumOf(simulator.profile(Require.present(launches, "launches")));
    synchronize();
    return profile;
  }

  /** Gives the memory of closed arrays, which a GPU keeps for reuse, back to the driver. */
  public void trim() {
    if (backend instanceof DriverBackend ptx) {
      backend.run(ptx::trim);
    }
  }

  /** The GPU's properties. Empty for the devices that run on the CPU. */
  public Optional<GpuInfo> gpu() {
    return backend instanceof DriverBackend ptx ? ptx.driver.gpu() : Optional.empty();
  }

  /**
   * The GPU's primary {@code CUcontext}, which the CUDA runtime and its libraries use too. It is
   * valid while this device is open, so keep the device reachable.
   *
   * @throws UnsupportedOperationException unless this is a GPU
   */
  public long context() {
    if (backend instanceof DriverBackend ptx) {
      return backend.call(ptx.driver::context);
    }
    throw new UnsupportedOperationException("Device.jvm() has no context; only a GPU has");
  }

  /**
   * Waits for all streams.
   *
   * @throws KernelException if a launch failed; those of further streams come with the next calls
   */
  public void synchronize() {
    backend.run(backend::synchronize);
  }

  /**
   * A value of {@code jptx.device}, such as {@code cpu}; for a GPU, such as {@code cuda:0 (NVIDIA
   * H100, sm_90)}.
   */
  public String name() {
    return backend.name;
  }

  @Override
  public KernelHandle link(KernelStub stub) {
    return defaultStream.link(stub);
  }

  /**
   * Waits for all streams, then frees everything. Closing again does nothing.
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

  private static final class Secrets extends ApiAccess {
    @Override
    public Region region(DeviceArray<?> array) {
      return array.region;
    }

    @Override
    public WorkQueue queue(LaunchTarget target) {
      return (target instanceof Device device ? device.defaultStream : (GpuStream) target).queue;
    }

    @Override
    public DeviceArray<?> array(Region region) {
      if (!(region.element instanceof Primitive primitive)) {
        return new RecordArray<>(region);
      }
      return switch (primitive) {
        case FLOAT -> new FloatArray(region);
        case DOUBLE -> new DoubleArray(region);
        case INT -> new IntArray(region);
        case LONG -> new LongArray(region);
        case SHORT -> new ShortArray(region);
        case CHAR -> new CharArray(region);
        case BYTE -> new ByteArray(region);
        case BOOLEAN -> new BooleanArray(region);
      };
    }

    @Override
    public DeviceArray<?> arrayLike(DeviceArray<?> model, Region region) {
      if (model instanceof HalfArray) {
        return new HalfArray(region);
      }
      return model instanceof BFloat16Array ? new BFloat16Array(region) : array(region);
    }

    @Override
    public void resolve(Grid grid, String kernel, @Nullable Dim3 fixed, Shape shape) {
      grid.resolve(kernel, fixed, shape);
    }

    @Override
    public KernelException failure(
        String kernel,
        KernelException.@Nullable Party thread,
        KernelException.@Nullable Party other,
        String problem,
        @Nullable Throwable cause) {
      return KernelException.of(kernel, thread, other, problem, cause);
    }

    @Override
    protected KernelException copy(KernelException failure) {
      return failure.copy();
    }

    @Override
    protected Supplier<KernelException> reminder(KernelException failure) {
      return failure.reminder();
    }
  }
}
