package dev.jptx.runtime.driver;

import dev.jptx.GpuInfo;
import dev.jptx.simulator.TiledTensor;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** A GPU, in its primary context. */
final class CudaDriver implements Driver {
  private static final int MOST_COPIERS = 8;

  private final GpuInfo gpu;
  private final Context context;
  private final MemoryPool pool;
  private final Recycler<StagedCopier> copiers;
  private final Recycler<CudaEvent> timers;
  private final Recycler<CudaStream.Probe> probes;
  private final Recycler<Stream> capturing = new Recycler<>(this::newStream);
  private final Map<Long, ByteBuffer> pinned = new ConcurrentHashMap<>();

  CudaDriver(GpuInfo gpu, Context context) {
    this.gpu = gpu;
    this.context = context;
    pool = new MemoryPool(context, gpu.memoryBytes() / 4);
    copiers = new Recycler<>(MOST_COPIERS, () -> new StagedCopier(context));
    timers = new Recycler<>(() -> new CudaEvent(context, LibCuda.EVENT_DEFAULT));
    probes = new Recycler<>(() -> new CudaStream.Probe(context));
  }

  @Override
  public String name() {
    return gpu.toString();
  }

  @Override
  public Optional<GpuInfo> gpu() {
    return Optional.of(gpu);
  }

  @Override
  public long context() {
    return context.handle;
  }

  @Override
  public long allocate(long bytes, boolean zeroed) {
    long address = pool.allocate(bytes);
    try {
      if (address != 0 && zeroed) {
        withCopier(
            copier ->
                copier.run(
                    "cuMemsetD8Async",
                    stream -> LibCuda.cuMemsetD8Async(address, (byte) 0, bytes, stream)));
      }
      return address;
    } catch (RuntimeException e) {
      pool.free(address, bytes, true);
      throw e;
    }
  }

  @Override
  public void free(long address, long bytes, boolean reuse) {
    pool.free(address, bytes, reuse);
  }

  @Override
  public void trim() {
    pool.trim();
  }

  @Override
  public void write(long address, long bytes, int unit, Pieces source) {
    withCopier(copier -> copier.write(address, bytes, unit, source));
  }

  @Override
  public void read(long address, long bytes, int unit, Pieces target) {
    withCopier(copier -> copier.read(address, bytes, unit, target));
  }

  @Override
  public void copy(long address, Driver from, long source, long bytes) {
    if (from instanceof CudaDriver peer) {
      withCopier(
          copier ->
              copier.run(
                  "cuMemcpyPeerAsync",
                  stream ->
                      LibCuda.cuMemcpyPeerAsync(
                          address, context.handle, source, peer.context.handle, bytes, stream)));
    } else {
      Driver.super.copy(address, from, source, bytes);
    }
  }

  private void withCopier(Consumer<StagedCopier> copy) {
    StagedCopier copier = copiers.borrow();
    try {
      copy.accept(copier);
    } catch (RuntimeException | Error e) {
      copier.recover();
      throw e;
    } finally {
      copiers.giveBack(copier);
    }
  }

  @Override
  public void pin(ByteBuffer pages) {
    long address = Context.addressOf(pages);
    context.enter();
    Context.check("cuMemHostRegister", LibCuda.cuMemHostRegister_v2(address, pages.limit(), 0));
    pinned.put(address, pages);
  }

  @Override
  public void unpin(ByteBuffer pages) {
    long address = Context.addressOf(pages);
    context.quietly(LibCuda::cuMemHostUnregister, address);
    pinned.remove(address);
  }

  @Override
  public Stream defaultStream() {
    return new CudaStream(context, CudaStream.DEFAULT, timers, probes);
  }

  @Override
  public Stream newStream() {
    return new CudaStream(context, context.newStream(), timers, probes);
  }

  @Override
  public byte[] encodeTensorMap(TiledTensor tensor) {
    return CudaTensorMaps.encode(context, tensor);
  }

  @Override
  public Code load(String ptx) {
    return new CudaModule(context, gpu, ptx);
  }

  @Override
  public Graph instantiate(List<Node> nodes) {
    Stream stream = capturing.borrow();
    try {
      return new CudaGraph(context, stream, nodes);
    } finally {
      capturing.giveBack(stream);
    }
  }

  @Override
  public void close() {
    context.quiesce();
    pinned.values().forEach(this::unpin);
    pool.close();
    context.close();
  }
}
