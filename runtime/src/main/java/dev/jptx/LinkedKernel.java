package dev.jptx;

import dev.jptx.spi.KernelHandle;
import dev.jptx.spi.KernelStub;
import dev.jptx.spi.Launch;
import java.util.concurrent.atomic.AtomicReference;

/** A launcher's handle. It keeps the last finished {@link Call}, so a launch allocates nothing. */
final class LinkedKernel implements KernelHandle {
  private final GpuStream stream;
  private final KernelStub stub;
  private final AtomicReference<Call> spare = new AtomicReference<>();

  LinkedKernel(GpuStream stream, KernelStub stub) {
    this.stream = stream;
    this.stub = stub;
  }

  @Override
  public Launch begin(Grid grid) {
    Call call = spare.getAndSet(null);
    if (call == null) {
      call = new Call(stream, stream.queue.backend.kernel(stub), new UserCode(stub), spare);
    }
    return call.begin(grid);
  }
}
