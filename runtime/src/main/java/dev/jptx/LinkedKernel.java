package dev.jptx;

import dev.jptx.spi.KernelHandle;
import dev.jptx.spi.KernelStub;
import dev.jptx.spi.Launch;
import java.util.concurrent.atomic.AtomicReference;

/** A launcher's handle. It keeps the last finished {@link Call}, so a launch allocates nothing. */
final class LinkedKernel implements KernelHandle {
  private final Backend backend;
  private final KernelStub stub;
  private final AtomicReference<Call> spare = new AtomicReference<>();

  LinkedKernel(Backend backend, KernelStub stub) {
    this.backend = backend;
    this.stub = stub;
  }

  @Override
  public Launch begin(Grid grid) {
    Call call = spare.getAndSet(null);
    if (call == null) {
      call = new Call(backend, backend.kernel(stub), new UserCode(stub), spare);
    }
    return call.begin(grid);
  }
}
