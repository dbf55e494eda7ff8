package dev.jptx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.ThreadMXBean;
import dev.jptx.fake.FakeGpu;
import dev.jptx.fake.FakeLibCuda;
import dev.jptx.fixture.KernelsLauncher;
import dev.jptx.fixture.TextKernel;
import dev.jptx.runtime.device.WorkQueue;
import dev.jptx.spi.KernelHandle;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What only CUDA does, through JNA and the test libcuda. */
class CudaTest extends CudaFixture {
  @Test
  void theNameDescribesTheGpu() {
    assertThat(device).hasToString("cuda:0 (Fake GPU, sm_90)");
  }

  @Test
  void openingSaysWhyThereIsNoGpu() {
    assertFails(() -> Device.cuda(2), "no GPU 2", "sees 2");
    gpu.failNext("cuInit", FakeGpu.NO_DEVICE);
    assertFails(Device::cuda, "sees 0", "CUDA_VISIBLE_DEVICES");
    gpu.failNext("cuInit", FakeGpu.SYSTEM_DRIVER_MISMATCH);
    assertFails(Device::cuda, "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH", "nvidia-smi");
    gpu.failNext("cuInit", 9999);
    assertFails(Device::cuda, "CUDA error 9999");
  }

  @Test
  void aPropertyOverridesBestWithoutFallback() {
    try {
      for (String choice : List.of("jvm", "cpu", "simulator", "fast-simulator", "cuda", "cuda:0")) {
        System.setProperty("jptx.device", choice);
        try (Device best = Device.best()) {
          assertThat(best.name()).startsWith(choice);
        }
      }
      System.setProperty("jptx.device", "cuda:3");
      assertFails(Device::best, "no GPU 3");
      System.setProperty("jptx.device", "gpu");
      assertThatIllegalArgumentException()
          .isThrownBy(Device::best)
          .withMessageContainingAll("jptx.device=gpu", "simulator");
    } finally {
      System.clearProperty("jptx.device");
    }
  }

  @Test
  void everyEntrySetsTheContext() throws Exception {
    FloatArray y = onNewThread(() -> device.floats(1));
    PtxModule module = onNewThread(() -> device.loadPtx(LoadPtxTest.PTX));
    PtxKernel nothing = onNewThread(() -> module.kernel("nothing"));
    List<Runnable> steps =
        List.of(
            () -> nothing.launch(ONE),
            () -> y.set(0, 2),
            () -> kernels.saxpy(ONE, 1, y, y),
            device::synchronize,
            () -> assertThat(y.get(0)).isEqualTo(4),
            y::close,
            device::close);
    for (Runnable step : steps) {
      onNewThread(Executors.callable(step));
    }
  }

  private static <T> T onNewThread(Callable<T> step) throws Exception {
    FutureTask<T> task = new FutureTask<>(step);
    new Thread(task).start();
    return task.get();
  }

  @Test
  void aQueuedLaunchNeitherWaitsNorAllocates() {
    FloatArray y = device.floats(1);
    Grid single = ONE.blockSize(1);
    for (int i = 0; i < WorkQueue.DEPTH; i++) {
      kernels.saxpy(single, 1, y, y);
    }
    device.synchronize(); // A driver that does nothing could not make what a full queue needs.
    int waits = gpu.calls("cuEventSynchronize");
    kernels.saxpy(ONE, 1, y, y);
    assertThat(gpu.calls("cuEventSynchronize")).isEqualTo(waits);

    FakeLibCuda.attach(null);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    int launches = 70_000; // It fills the queue many times.
    long before = threads.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < launches; i++) {
      kernels.saxpy(ONE, 1, y, y);
    }
    long allocated = threads.getCurrentThreadAllocatedBytes() - before;
    FakeLibCuda.attach(gpu);
    assertThat(allocated / launches).isZero();
  }

  @Test
  void codeThatTheGpuCannotRunSaysWhy() {
    KernelsLauncher newer =
        new KernelsLauncher(
            device,
            (name, text) -> text.replace("target=70", "target=100\ntarget.feature=Future.thing"));
    assertFails(
        () -> newer.move(ONE, new byte[1], 0, 0),
        "Future.thing needs sm_100",
        "sm_90",
        "newer GPU");
    KernelsLauncher older =
        new KernelsLauncher(
            device,
            (name, text) ->
                text.replace("target=70", "target=80\ntarget.last=80\ntarget.feature=Old.thing"));
    assertFails(
        () -> older.move(ONE, new byte[1], 0, 0),
        "Old.thing needs sm_80 and runs on no other",
        "sm_90");
    gpu.failNext("cuModuleLoadDataEx", FakeGpu.UNSUPPORTED_PTX_VERSION);
    assertFails(() -> kernels.move(ONE, new byte[1], 0, 0), "update the driver");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> device.loadPtx("no ptx"))
        .withMessageContainingAll("CUDA_ERROR_INVALID_PTX", "PTX line 1");
    gpu.mostThreads = 512;
    assertThatIllegalArgumentException()
        .isThrownBy(() -> kernels.locate(ONE.blockSize(1024), new int[1024]))
        .withMessageContaining("at most 512 threads");
  }

  @Test
  void aCrashIsDeferredAndThenSticks() {
    IntArray out = device.ints(1);
    IntArray spare = device.ints(1);
    PtxKernel store = device.loadPtx(LoadPtxTest.PTX).kernel("store");
    GpuStream idle = device.newStream();
    store.on(idle).launch(ONE, true, out, 1f, new byte[9], (short) 0);
    idle.synchronize();
    store.launch(ONE, true, 0L, 1f, new byte[9], (short) 0);
    gpu.catchUp();
    store.launch(ONE, true, out, 1f, new byte[9], (short) 0);
    spare.close();
    KernelException fault = catchThrowableOfType(KernelException.class, out::toArray);
    assertThat(fault).hasMessageContainingAll("store", "ILLEGAL_ADDRESS", "new process");
    assertThat(fault.thread()).isEmpty();
    idle.close();
    assertFails(out::toArray, "ILLEGAL_ADDRESS", "new process");
  }

  @Test
  void aCrashReachesStreamsThatOnlyCopy() {
    GpuStream uploading = device.newStream();
    GpuStream moving = device.newStream();
    uploading.copy(device.pinned(4), device.ints(1));
    moving.copy(device.ints(1), device.ints(1));
    PtxKernel store = device.loadPtx(LoadPtxTest.PTX).kernel("store");
    store.launch(ONE, true, 0L, 1f, new byte[9], (short) 0);
    for (GpuStream stream : List.of(device.defaultStream(), uploading, moving)) {
      assertThatExceptionOfType(KernelException.class)
          .isThrownBy(stream::synchronize)
          .withMessageContaining("ILLEGAL_ADDRESS");
    }
  }

  @Test
  void aCrashIsNotBlamedOnAKernelThatHasEnded() {
    PtxModule module = device.loadPtx(LoadPtxTest.PTX);
    GpuStream stream = device.newStream();
    module.kernel("nothing").on(stream).launch(ONE);
    stream.synchronize();
    stream.copy(device.ints(1), device.ints(1));
    module.kernel("store").launch(ONE, true, 0L, 1f, new byte[9], (short) 0);
    assertThatExceptionOfType(KernelException.class)
        .isThrownBy(device.defaultStream()::synchronize);
    assertThat(catchThrowableOfType(KernelException.class, stream::synchronize).kernel())
        .isEqualTo("a queued copy");
  }

  @Test
  void everyErrorThatOutlastsTheContextSaysSo() {
    IntArray out = device.ints(1);
    for (int error : new int[] {FakeGpu.ILLEGAL_ADDRESS, 810, 911}) {
      gpu.failNext("cuEventSynchronize", error);
      assertFails(out::toArray, "new process");
    }
  }

  @Test
  @Timeout(120)
  void aThreadThatWaitsHoldsUpNoOther() throws InterruptedException {
    FloatArray slow = device.floats(new float[] {1});
    FloatArray closedEarly = device.floats(1);
    gpu.hold(0, true);
    kernels.saxpy(ONE, 1, slow, slow);
    CompletableFuture<Void> waiter = StreamTest.onNewThread(slow::toArray);
    gpu.awaitWaiter();

    kernels.saxpy(ONE, 1, closedEarly, closedEarly);
    closedEarly.close();
    try (GpuStream stream = device.newStream();
        FloatArray quick = device.floats(new float[] {2})) {
      new KernelsLauncher(stream).saxpy(ONE, 1, quick, quick);
      assertThat(quick.get(0)).isEqualTo(4);
    }
    assertThat(waiter).isNotDone();
    gpu.hold(0, false);
    waiter.join();
  }

  @Test
  @Timeout(120)
  void closingLetsARunningLaunchCopyBack() throws InterruptedException {
    long recycled;
    try (GpuStream stream = device.newStream()) {
      recycled = stream.handle(); // The blocking launch gets it next.
    }
    float[] y = {1};
    gpu.hold(recycled, true);
    CompletableFuture<Void> launch = StreamTest.onNewThread(() -> kernels.saxpy(ONE, 1, y, y));
    gpu.awaitWaiter();
    Thread closer = new Thread(device::close);
    closer.start();
    while (closer.getState() != Thread.State.WAITING) {
      closer.join(1);
    }
    gpu.hold(recycled, false);
    launch.join();
    closer.join();
    assertThat(y).containsExactly(2);
  }

  @Test
  @Timeout(120)
  void virtualThreadsThatWaitFreeTheirCarriers() throws Exception {
    Optional<ExecutorService> virtual = VirtualThreads.executor();
    assumeTrue(virtual.isPresent(), "virtual threads need Java 21");
    FloatArray y = device.floats(new float[] {1});
    gpu.hold(0, true);
    kernels.saxpy(ONE, 1, y, y);
    List<Future<Float>> readers = new ArrayList<>();
    for (int i = 0; i < 2 * Runtime.getRuntime().availableProcessors(); i++) {
      readers.add(virtual.get().submit(() -> y.get(0)));
    }
    virtual.get().submit(() -> gpu.hold(0, false)).get();
    for (Future<Float> reader : readers) {
      assertThat(reader.get()).isEqualTo(2);
    }
  }

  @Test
  void queuedLaunchesHaveDifferentTags() {
    String note = "ld.param.u32 %r1, [extra];\nst.global.u32 [%d0], %r1;";
    KernelHandle kernel =
        new TextKernel(
                "status.offset=16\ntag.offset=12\nbytes=24\n",
                TextKernel.entry("k", note).replace("extra)", "extra, .param .u64 status)"))
            .on(device);
    IntArray tags = device.ints(3);
    for (int i = 0; i < 3; i++) {
      kernel.begin(ONE).put(tags.slice(i, 1)).launch();
    }
    assertThat(tags.toArray()).doesNotHaveDuplicates().doesNotContain(0);
  }

  @Test
  void garbageAfterAJavaFaultDoesNotCrashTheGpu() {
    String last = "[%d0+56], %d2;";
    KernelsLauncher garbage =
        new KernelsLauncher(
            device, (name, text) -> text.replace(last, last + " st.global.u32 [%d0+64], %r9;"));
    assertThatExceptionOfType(KernelException.class)
        .isThrownBy(() -> garbage.move(ONE, new byte[1], 3, 0))
        .withCauseInstanceOf(IndexOutOfBoundsException.class);
    assertThat(device.ints(1).get(0)).isZero();
  }

  @Test
  void aFailedWaitLosesNoFault() {
    kernels.move(ONE, device.bytes(1), 7, 0);
    for (String call : List.of("cuEventSynchronize", "cuMemcpyDtoHAsync_v2")) {
      gpu.failNext(call, FakeGpu.INVALID_VALUE);
      assertFails(device::synchronize, "INVALID_VALUE");
    }
    assertThatExceptionOfType(KernelException.class).isThrownBy(device::synchronize);
  }
}
