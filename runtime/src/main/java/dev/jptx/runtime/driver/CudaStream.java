package dev.jptx.runtime.driver;

import static dev.jptx.runtime.driver.Context.addressOf;
import static dev.jptx.runtime.driver.Context.check;
import static dev.jptx.runtime.driver.Context.checkUnlessCrashed;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A {@code CUstream}. */
final class CudaStream implements Driver.Stream {
  static final long DEFAULT = 0;

  private final Context context;
  private final long handle;
  private final Recycler<CudaEvent> timers;
  private final Recycler<Probe> probes;
  private final LaunchBlock launch;
  private @Nullable ByteBuffer staging;

  /** Recorded on the other streams that this one waits for. */
  private @Nullable CudaEvent handover;

  /** What one waiting thread needs: an event, and room for the words that it asked for. */
  record Probe(CudaEvent event, ByteBuffer words) {
    Probe(Context context) {
      this(new CudaEvent(context, LibCuda.EVENT_DISABLE_TIMING), context.newPinned(PROBE_BYTES));
    }
  }

  CudaStream(Context context, long handle, Recycler<CudaEvent> timers, Recycler<Probe> probes) {
    this.context = context;
    this.handle = handle;
    this.launch = new LaunchBlock(handle);
    this.timers = timers;
    this.probes = probes;
  }

  @Override
  public long handle() {
    return handle;
  }

  void launch(long function, Geometry geometry, ByteBuffer parameters, int @Nullable [] offsets) {
    launch.fill(geometry, parameters);
    long pointers = offsets == null ? 0 : launch.pointersTo(offsets);
    long extra = offsets == null ? launch.extra() : 0;
    context.enter();
    checkUnlessCrashed(
        "cuLaunchKernelEx", LibCuda.cuLaunchKernelEx(launch.config(), function, pointers, extra));
  }

  @Override
  public ByteBuffer staging() {
    if (staging == null) {
      staging = context.newPinned(STAGING_BYTES);
    }
    return staging;
  }

  @Override
  public void upload(long address, ByteBuffer source) {
    long host = addressOf(source);
    context.enter();
    checkUnlessCrashed(
        "cuMemcpyHtoDAsync", LibCuda.cuMemcpyHtoDAsync_v2(address, host, source.limit(), handle));
  }

  @Override
  public void download(ByteBuffer target, long address) {
    long host = addressOf(target);
    context.enter();
    checkUnlessCrashed(
        "cuMemcpyDtoHAsync", LibCuda.cuMemcpyDtoHAsync_v2(host, address, target.limit(), handle));
  }

  @Override
  public void copy(long address, long source, long bytes) {
    context.enter();
    checkUnlessCrashed(
        "cuMemcpyDtoDAsync", LibCuda.cuMemcpyDtoDAsync_v2(address, source, bytes, handle));
  }

  @Override
  public void zero(long address, long bytes) {
    context.enter();
    checkUnlessCrashed(
        "cuMemsetD8Async", LibCuda.cuMemsetD8Async(address, (byte) 0, bytes, handle));
  }

  @Override
  public Event record() {
    Timed timed = new Timed(timers.borrow());
    try {
      check("cuEventRecord", timed.event.record(handle));
      return timed;
    } catch (RuntimeException e) {
      timed.release();
      throw e;
    }
  }

  @Override
  public void waitFor(Event event) {
    waitFor(((Timed) event).event);
  }

  @Override
  public void waitFor(Driver.Stream other) {
    if (handover == null) {
      handover = new CudaEvent(context, LibCuda.EVENT_DISABLE_TIMING);
    }
    checkUnlessCrashed("cuEventRecord", handover.record(other.handle()));
    waitFor(handover);
  }

  private void waitFor(CudaEvent event) {
    context.enter();
    checkUnlessCrashed("cuStreamWaitEvent", LibCuda.cuStreamWaitEvent(handle, event.handle, 0));
  }

  @Override
  public boolean awaitZeros(long address, int count, int stride) throws Crash {
    int result = LibCuda.ERROR_NOT_READY;
    Probe probe = probe();
    try {
      if (count > 0) {
        download(probe.words().limit((count - 1) * stride + Integer.BYTES), address);
      }
      checkUnlessCrashed("cuEventRecord", probe.event().record(handle));
      result = probe.event().await();
      throwIfCrash(result);
      check("cuEventSynchronize", result);
      int any = 0;
      for (int i = 0; i < count; i++) {
        any |= probe.words().getInt(i * stride);
      }
      return any == 0;
    } finally {
      if (result != LibCuda.SUCCESS) { // A late copy must not overwrite the next user's probe.
        context.quietly(LibCuda::cuStreamSynchronize, handle);
      }
      probes.giveBack(probe);
    }
  }

  /** After a crash every allocation fails, so this throws the crash instead of that failure. */
  private Probe probe() throws Crash {
    try {
      return probes.borrow();
    } catch (RuntimeException e) {
      context.enter();
      throwIfCrash(LibCuda.cuStreamSynchronize(handle));
      throw e;
    }
  }

  private static void throwIfCrash(int result) throws Crash {
    if (Context.isCrash(result)) {
      throw new Crash(
          "it, or other work of this process on the same GPU, crashed the GPU: "
              + Context.describe(result));
    }
  }

  private final class Timed implements Event {
    private final CudaEvent event;

    Timed(CudaEvent event) {
      this.event = event;
    }

    @Override
    public boolean isDone() {
      int result = event.query();
      if (result != LibCuda.ERROR_NOT_READY) {
        check("cuEventQuery", result);
      }
      return result == LibCuda.SUCCESS;
    }

    @Override
    public void await() {
      check("cuEventSynchronize", event.await());
    }

    @Override
    public long nanosSince(Event start) {
      float[] millis = {0};
      context.enter();
      check(
          "cuEventElapsedTime",
          LibCuda.cuEventElapsedTime(millis, ((Timed) start).event.handle, event.handle));
      return Math.round(millis[0] * 1e6);
    }

    @Override
    public void release() {
      timers.giveBack(event);
    }
  }
}
