package dev.jptx.runtime.cpu;

import dev.jptx.runtime.compiled.DriverBackend;
import dev.jptx.runtime.device.KernelCache;
import dev.jptx.runtime.device.LoadedKernel;
import dev.jptx.runtime.device.Memory;
import dev.jptx.runtime.device.QueuedWork;
import dev.jptx.runtime.device.RangeAccess;
import dev.jptx.runtime.device.WorkQueue;
import dev.jptx.runtime.driver.SimulatorDriver;
import dev.jptx.runtime.element.Element;
import dev.jptx.runtime.element.Struct;
import dev.jptx.runtime.jvm.JvmKernel;
import dev.jptx.runtime.metadata.KernelFiles;
import dev.jptx.runtime.metadata.Metadata;
import dev.jptx.spi.KernelStub;
import dev.jptx.spi.RangeStub;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The fast simulator, which hands a kernel to its Java method where that means the same. */
public final class CpuBackend extends DriverBackend {
  /** A larger array stays in the simulator, where it takes memory only as it is written. */
  private static final long MOST_JAVA_BYTES = Runtime.getRuntime().maxMemory() / 3;

  public CpuBackend() {
    super(new SimulatorDriver("cpu", false));
  }

  @Override
  protected Memory adapt(Memory simulated) {
    Element element = simulated.element;
    boolean fits =
        simulated.length <= Element.LONGEST_ARRAY
            && simulated.length * element.size() <= MOST_JAVA_BYTES
            && !(element instanceof Struct struct && !hasJavaForm(struct));
    return fits ? new CpuMemory(simulated) : simulated;
  }

  /** False for the copy of a Java array, or for a record whose constructor refuses zeros. */
  private static boolean hasJavaForm(Struct struct) {
    return !struct.hasSentinel() && ((Object[]) struct.zeros(1))[0] != null;
  }

  @Override
  protected KernelCache.Code load(KernelStub stub, KernelFiles files) {
    return stub.format() == 1 || (files.metadata().needsPtx && !(stub instanceof RangeStub))
        ? super.load(stub, files)
        : new EitherForm(files.metadata());
  }

  private KernelCache.Code loadPtx(KernelStub stub) {
    return super.load(stub, KernelFiles.read(stub));
  }

  public boolean isProfiling() {
    return ((SimulatorDriver) driver).isProfiling();
  }

  /** Runs the work being submitted, which has been ordered, on its memory's Java arrays. */
  public static void runInJava(WorkQueue queue, Runnable code) {
    QueuedWork work = queue.current();
    for (int i = 0; i < work.accessCount(); i++) {
      RangeAccess access = work.access(i);
      if (access.memory() instanceof CpuMemory memory) {
        memory.acquire(access.from, access.to);
      }
    }
    try {
      code.run();
    } finally {
      for (int i = 0; i < work.accessCount(); i++) {
        RangeAccess access = work.access(i);
        if (access.mode.writes() && access.memory() instanceof CpuMemory memory) {
          memory.publish(access.from, access.to);
        }
      }
    }
  }

  /** A kernel whose PTX is loaded only if a launch needs it. */
  private final class EitherForm implements KernelCache.Code {
    private final Metadata metadata;
    private KernelCache.@Nullable Code ptx;

    EitherForm(Metadata metadata) {
      this.metadata = metadata;
    }

    @Override
    public LoadedKernel bind(KernelStub stub) {
      CpuBackend backend = CpuBackend.this;
      Supplier<LoadedKernel> simulated = () -> ptx(stub).bind(stub);
      return stub instanceof RangeStub
          ? new CpuLambdaKernel(stub, metadata, simulated)
          : new CpuKernel(backend, new JvmKernel(backend, stub, metadata), simulated);
    }

    private synchronized KernelCache.Code ptx(KernelStub stub) {
      if (ptx == null) {
        ptx = loadPtx(stub);
      }
      return ptx;
    }

    @Override
    public synchronized void unload() {
      if (ptx != null) {
        ptx.unload();
      }
    }
  }
}
