package dev.jptx.runtime.compiled;

import dev.jptx.DeviceException;
import dev.jptx.runtime.device.Backend;
import dev.jptx.runtime.device.Faults;
import dev.jptx.runtime.device.FinalReport;
import dev.jptx.runtime.device.KernelCache;
import dev.jptx.runtime.device.Memory;
import dev.jptx.runtime.device.PinnedMemory;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.device.WorkQueue;
import dev.jptx.runtime.driver.Crash;
import dev.jptx.runtime.driver.Driver;
import dev.jptx.runtime.driver.Recycler;
import dev.jptx.runtime.element.Element;
import dev.jptx.runtime.metadata.KernelFiles;
import dev.jptx.runtime.metadata.Metadata;
import dev.jptx.runtime.reflect.UserCode;
import dev.jptx.runtime.reflect.WeakCache;
import dev.jptx.spi.KernelStub;
import java.nio.ByteBuffer;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Runs PTX through a driver. All that CUDA and the simulator can share lies here and below. */
public class DriverBackend extends Backend {
  private static final long MOST_HEAP_GROWTH = Runtime.getRuntime().maxMemory() / 4;

  /** Few, so that small tests run the entries that a GPU runs on large grids. */
  private static final int SIMULATED_RESIDENT_THREADS = 128;

  final boolean runsFastEntries = !"false".equals(System.getProperty("jptx.variants"));
  final long residentThreads;
  public final Driver driver;
  public final ChangeMask changeMask;
  final Recycler<DriverQueue.StreamState> states;

  /** What has ended all work on the GPU, if anything has. */
  volatile @Nullable Crash crash;

  private final Queue<DriverQueue.StreamState> allStates = new ConcurrentLinkedQueue<>();

  /** The copies of static arrays, which the kernels that read them keep. */
  private final WeakCache<Object, Table> tables = new WeakCache<>();

  /** Bytes that arrays hold, and how many they held at their least since the last search. */
  private final AtomicLong held = new AtomicLong();

  private final AtomicLong leastHeld = new AtomicLong();

  /** Closes the driver, also when the device and all that was made on it are garbage collected. */
  private final FinalReport finalReport;

  private Driver.@Nullable Entry faultLogger;

  public DriverBackend(Driver driver) {
    super(driver.name());
    this.driver = driver;
    this.changeMask = new ChangeMask(driver);
    this.residentThreads =
        Integer.getInteger(
            "jptx.residentThreads",
            driver.gpu().isPresent()
                ? driver.gpu().get().residentThreads()
                : SIMULATED_RESIDENT_THREADS);
    this.states = new Recycler<>(() -> newStreamState(driver.newStream()));
    this.finalReport = new FinalReport(this, disposal(driver, allStates, faults));
  }

  private static Runnable disposal(
      Driver driver, Queue<DriverQueue.StreamState> states, Faults faults) {
    return () -> {
      try {
        for (DriverQueue.StreamState state : states) {
          state.reportRemains(faults);
        }
      } finally {
        driver.close();
      }
    };
  }

  private DriverQueue.StreamState newStreamState(Driver.Stream stream) {
    DriverQueue.StreamState state = new DriverQueue.StreamState(driver, stream);
    allStates.add(state);
    return state;
  }

  @Override
  protected Region newRegion(Element element, long length, boolean zeroed) {
    if (length == 0) { // CUDA refuses a size of zero.
      return new Region(this, adapt(new DriverMemory(this, element, 0, 0, false)));
    }
    long address = obtain(length * element.size(), zeroed);
    return heap.adopt(adapt(new DriverMemory(this, element, length, address, true)));
  }

  /** {@link FaultLog}'s kernel, which is loaded when a graph first needs it. */
  synchronized Driver.Entry faultLogger() {
    if (faultLogger == null) {
      faultLogger = FaultLog.load(driver);
    }
    return faultLogger;
  }

  /** Lets a subclass wrap a new allocation. */
  protected Memory adapt(Memory allocation) {
    return allocation;
  }

  /** Memory that the caller frees, or that stays until the driver is closed. */
  long obtain(long bytes, boolean zeroed) {
    // The simulator's memory lies on the Java heap, and fails only when it is written.
    if (driver.gpu().isEmpty() && held.get() - leastHeld.get() > MOST_HEAP_GROWTH) {
      heap.freeForgotten();
      leastHeld.set(held.get());
    }
    heap.limitBacklog();
    long address = driver.allocate(bytes, zeroed);
    if (address == 0) {
      trim();
      address = driver.allocate(bytes, zeroed);
    }
    if (address == 0) {
      heap.freeForgotten();
      trim();
      address = driver.allocate(bytes, zeroed);
    }
    if (address == 0) {
      throw new DeviceException(
          ("%s is out of memory: %s bytes do not fit beside the %s that its arrays hold; close"
                  + " arrays that are no longer needed, or work in smaller pieces")
              .formatted(name, bytes, held.get()));
    }
    held.addAndGet(bytes);
    return address;
  }

  void free(long address, long bytes, boolean reuse) {
    leastHeld.accumulateAndGet(held.addAndGet(-bytes), Math::min);
    driver.free(address, bytes, reuse);
  }

  /** Gives the driver back all memory that no open array holds. */
  public void trim() {
    heap.makeRoom();
    driver.trim();
  }

  @Override
  public Region wrap(Element element, long address, long length) {
    Memory memory = new DriverMemory(this, element, length, address, false);
    memory.exposed = true;
    return new Region(this, memory);
  }

  @Override
  public Region pin(ByteBuffer pages) {
    if (driver.gpu().isEmpty()) {
      return new Region(this, new PinnedMemory(pages, () -> {}));
    }
    heap.limitBacklog();
    driver.pin(pages);
    return heap.adopt(new PinnedMemory(pages, () -> driver.unpin(pages)));
  }

  @Override
  protected WorkQueue newQueue(WorkQueue.Role role) {
    boolean isDefault = role == WorkQueue.Role.DEFAULT;
    return new DriverQueue(
        this, role, isDefault ? newStreamState(driver.defaultStream()) : states.borrow());
  }

  @Override
  protected KernelCache.Code load(KernelStub stub, KernelFiles files) {
    Metadata metadata = files.metadata();
    int capability = driver.gpu().isPresent() ? driver.gpu().get().capability() : Integer.MAX_VALUE;
    if (driver.gpu().isPresent()) {
      requireTarget(metadata, capability);
    }
    try {
      return new KernelModule(this, metadata, files.ptxFor(stub, capability));
    } catch (IllegalArgumentException e) {
      throw new DeviceException("cannot load " + metadata.name + ": " + e.getMessage(), e);
    }
  }

  private void requireTarget(Metadata metadata, int capability) {
    if (capability >= metadata.target && capability <= metadata.lastTarget) {
      return;
    }
    String feature = metadata.targetFeature.isEmpty() ? "it" : metadata.targetFeature;
    boolean isOpen = metadata.lastTarget == Integer.MAX_VALUE;
    String others =
        metadata.lastTarget == metadata.target ? "and runs on no other" : "or later in its family";
    throw new DeviceException(
        "cannot load %s: %s needs sm_%s %s, but the GPU is %s; use %s GPU or the simulator"
            .formatted(
                metadata.name,
                feature,
                metadata.target,
                isOpen ? "or later" : others,
                name,
                isOpen ? "a newer" : "such a"));
  }

  /** The one copy of a static array that all kernels share. */
  Table table(Object array, UserCode code) {
    return tables.get(array, () -> new Table(this, array, code));
  }

  @Override
  protected void dispose() {
    allStates.clear();
    finalReport.close();
  }
}
