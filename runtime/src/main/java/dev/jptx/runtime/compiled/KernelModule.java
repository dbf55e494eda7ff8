package dev.jptx.runtime.compiled;

import dev.jptx.runtime.device.KernelCache;
import dev.jptx.runtime.driver.Driver;
import dev.jptx.runtime.metadata.KernelFiles;
import dev.jptx.runtime.metadata.Metadata;
import dev.jptx.spi.KernelStub;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A kernel's PTX as the driver has loaded it. It holds no reference to the kernel's class. */
final class KernelModule implements KernelCache.Code {
  final Driver.Code code;
  private final DriverBackend backend;
  private final Metadata metadata;
  private final Map<Integer, KernelModule> mirroring = new ConcurrentHashMap<>();

  KernelModule(DriverBackend backend, Metadata metadata, String ptx) {
    this.backend = backend;
    this.metadata = metadata;
    this.code = backend.driver.load(ptx);
  }

  @Override
  public CompiledKernel bind(KernelStub stub) {
    return new CompiledKernel(backend, stub, metadata, this);
  }

  /** The same kernel with {@link MirroredStores} for so many allocations. */
  KernelModule mirroring(KernelStub stub, int allocations) {
    return mirroring.computeIfAbsent(
        allocations,
        any -> {
          String ptx = MirroredStores.instrument(KernelFiles.read(stub).ptx(), allocations);
          return new KernelModule(backend, metadata, ptx);
        });
  }

  /** Called once the kernel's class is unreachable, so none of its launches can still be queued. */
  @Override
  public void unload() {
    for (KernelModule instrumented : mirroring.values()) {
      instrumented.unload();
    }
    backend.unlessClosed(code::unload);
  }
}
