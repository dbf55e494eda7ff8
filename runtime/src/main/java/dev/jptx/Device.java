package dev.jptx;

import dev.jptx.runtime.compiled.DriverBackend;
import dev.jptx.runtime.cpu.CpuBackend;
import dev.jptx.runtime.device.ApiAccess;
import dev.jptx.runtime.device.Backend;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.device.Require;
import dev.jptx.runtime.device.WorkQueue;
import dev.jptx.runtime.driver.Gpus;
import dev.jptx.runtime.driver.SimulatorDriver;
import dev.jptx.runtime.element.Primitive;
import dev.jptx.runtime.jvm.JvmBackend;
import dev.jptx.runtime.metadata.Shape;
import dev.jptx.spi.KernelHandle;
import dev.jptx.spi.KernelStub;
import dev.jptx.spi.LaunchTarget;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * {@linkplain DeviceAllocator Holds arrays} and runs kernels. Thread-safe.
 *
 * <p>A launcher built on the device uses its {@linkplain #defaultStream default stream}, which runs
 * launches in order. A launch on device arrays is queued. If it fails, no thread reads what it
 * could have written before that thread has been thrown its {@link KernelException}. {@link
 * #synchronize} and {@link #close} throw it too, if nothing has.
 */
public final class Device extends DeviceAllocator implements LaunchTarget, AutoCloseable {
  private static final String CHOICE = "jptx.device";

  static {
    ApiAccess.install(new Secrets());
  }

  private final GpuStream defaultStream;

  private Device(Backend backend) {
    super(backend);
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
