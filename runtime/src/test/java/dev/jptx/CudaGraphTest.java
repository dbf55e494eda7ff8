package dev.jptx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.management.ThreadMXBean;
import dev.jptx.fake.FakeGpu;
import dev.jptx.fake.FakeLibCuda;
import dev.jptx.fixture.KernelsLauncher;
import dev.jptx.fixture.TextKernel;
import dev.jptx.format.StatusLayout;
import dev.jptx.spi.KernelHandle;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CudaGraphTest extends CudaFixture {
  private static final Grid THREAD = Grid.blocks(1).blockSize(1);
  private static final int[] TABLE = {0};
  private static final int[] OTHER_TABLE = {0};

  private final GpuStream stream = device.defaultStream();
  private final FloatArray x = device.floats(new float[] {1});
  private final FloatArray y = device.floats(1);

  private GpuGraph adding(int launches) {
    return stream.capture(
        () -> {
          try (FloatArray temporary = device.floats(1)) {
            for (int i = 0; i < launches; i++) {
              kernels.saxpy(THREAD, 1, x, temporary);
            }
            kernels.saxpy(THREAD, 1, temporary, y);
          }
        });
  }

  private int callsOfReplay(GpuGraph graph) {
    graph.launch();
    device.synchronize();
    int before = gpu.allCalls();
    graph.launch();
    int calls = gpu.allCalls() - before;
    device.synchronize();
    return calls;
  }

  @Test
  void aReplayTakesTwoCallsAndAllocatesNothing() {
    GpuGraph graph = adding(500);
    // Closed here: the driver would miss what the collector frees while it is detached.
    try (GpuGraph brief = adding(0)) {
      assertThat(callsOfReplay(graph)).isEqualTo(callsOfReplay(brief)).isEqualTo(2);
      assertThat(y.get(0)).isEqualTo(1000);
      // A driver that does nothing could not make what a full queue needs.
      IntStream.range(0, 1500).forEach(any -> brief.launch());
    }
    device.synchronize();
    FakeLibCuda.attach(null);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    graph.launch();
    long before = threads.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < 1000; i++) {
      graph.launch();
    }
    long allocated = threads.getCurrentThreadAllocatedBytes() - before;
    FakeLibCuda.attach(gpu);
    graph.close();
    assertThat(allocated / 1000).isZero();
  }

  private int thingsLeft() {
    device.synchronize();
    device.trim();
    return gpu.things();
  }

  @Test
  void closedAndForgottenGraphsAreFreedAfterTheirReplays() throws InterruptedException {
    try (GpuGraph warm = adding(1)) {
      warm.launch();
    }
    int things = thingsLeft();
    try (GpuGraph inner = adding(1);
        GpuGraph graph = stream.capture(() -> List.of(inner, inner).forEach(GpuGraph::launch))) {
      graph.launch();
    }
    assertThat(thingsLeft()).isEqualTo(things);
    adding(1).launch();
    for (int i = 0; i < 200 && thingsLeft() > things; i++) {
      System.gc();
      Thread.sleep(10);
    }
    assertThat(thingsLeft()).isEqualTo(things);
    assertThat(y.get(0)).isEqualTo(4);
    adding(1).launch(); // The device closes with this one open.
  }

  @Test
  void aCaptureThatTheDriverRefusesLeaksNothing() {
    adding(1).close();
    int things = thingsLeft();
    for (String call :
        List.of("cuStreamBeginCapture_v2", "cuLaunchKernelEx", "cuGraphInstantiateWithFlags")) {
      gpu.failNext(call, FakeGpu.OUT_OF_MEMORY);
      assertFails(() -> adding(1), "CUDA_ERROR_OUT_OF_MEMORY");
      assertThat(thingsLeft()).isEqualTo(things);
    }
    adding(2).launch();
    assertThat(y.get(0)).isEqualTo(2);
  }

  @Test
  void whatAnotherThreadClosesStaysWhileTheDriverMakesTheGraph() {
    PinnedBuffer host = device.pinned(4);
    FakeLibCuda.Host closing =
        (call, arguments) -> {
          if (call.equals("cuStreamBeginCapture_v2")) {
            CompletableFuture.runAsync(host::close).join();
          }
          return gpu.invoke(call, arguments);
        };
    FakeLibCuda.attach(closing);
    try (GpuGraph graph = stream.capture(() -> stream.copy(x, host))) {
      assertThatIllegalStateException().isThrownBy(graph::launch).withMessageContaining("closed");
    } finally {
      FakeLibCuda.attach(gpu);
      Reference.reachabilityFence(closing);
    }
  }

  @Test
  void aFaultBelongsToItsOwnReplayAmongThoseQueued() {
    ByteArray bytes = device.bytes(1);
    ByteArray zero = device.bytes(1);
    GpuGraph graph =
        stream.capture(
            () -> {
              stream.copy(zero, bytes);
              kernels.move(THREAD, bytes, 3, 0);
            });
    for (int i = 0; i < 3; i++) {
      graph.launch();
    }
    assertThat(catchThrowable(device::synchronize).getSuppressed()).hasSize(2);
  }

  @Test
  void moreFaultsThanTheLogHoldsStillFailTheirReplay() {
    ByteArray flood = device.bytes(1);
    ByteArray late = device.bytes(1);
    GpuGraph many =
        stream.capture(
            () -> {
              for (int i = 0; i < 210; i++) {
                kernels.move(THREAD, flood, 3, 0);
              }
            });
    GpuGraph one = stream.capture(() -> kernels.move(THREAD, late, 4, 0));
    for (int i = 0; i < 5; i++) {
      many.launch();
    }
    one.launch();
    assertThat(catchThrowable(late::toArray)).hasMessageContaining("1 of its launches failed");
    assertThat(catchThrowable(flood::toArray))
        .hasMessageContaining("Index 3")
        .hasNoSuppressedExceptions();
    one.launch();
    assertThat(catchThrowable(late::toArray)).hasMessageContaining("Index 4");
  }

  @Test
  void threadsShareAStreamWhileTheyCaptureReplayAndFail() {
    List<CompletableFuture<Void>> threads =
        IntStream.rangeClosed(1, 4)
            .mapToObj(
                id ->
                    CompletableFuture.runAsync(
                        () -> replayOwnGraphs(id), work -> new Thread(work).start()))
            .toList();
    threads.forEach(CompletableFuture::join);
  }

  private void replayOwnGraphs(int id) {
    for (int round = 1; round <= 25; round++) {
      try (FloatArray sum = device.floats(1);
          ByteArray bytes = device.bytes(1);
          GpuGraph graph =
              stream.capture(
                  () -> {
                    kernels.move(THREAD, bytes, id, 0);
                    kernels.saxpy(THREAD, id, x, sum);
                  })) {
        IntStream.range(0, round).forEach(any -> graph.launch());
        assertThat(sum.get(0)).isEqualTo(round * id);
        assertThat(catchThrowable(bytes::toArray)).hasMessageContaining("Index " + id + " ");
      }
    }
  }

  @Test
  void foreignPtxIsReplayedUntilItsModuleCloses() {
    String head = ".version 7.0\n.target sm_70\n.address_size 64\n";
    String add = "ld.param.u32 %r0, [extra]; red.global.add.u32 [%d0], %r0;";
    PtxModule module = device.loadPtx(head + TextKernel.entry("add", add));
    IntArray out = device.ints(1);
    GpuGraph graph = stream.capture(() -> module.kernel("add").launch(THREAD, out, 1, 7));
    graph.launch();
    graph.launch();
    module.close();
    assertThatIllegalStateException().isThrownBy(graph::launch).withMessageContaining("module");
    assertThat(out.get(0)).isEqualTo(14);

    PtxKernel crash = device.loadPtx(head + TextKernel.entry("crash", "trap;")).kernel("crash");
    stream.capture(() -> crash.launch(THREAD, out, 1, 0)).launch();
    assertThatExceptionOfType(KernelException.class)
        .isThrownBy(device::synchronize)
        .withMessageContaining("crashed the GPU");
  }

  @Test
  void aClosedGraphKeepsAllThatItsReplayUses() {
    ByteArray bytes = device.bytes(1);
    try (GpuGraph graph = stream.capture(() -> kernels.move(THREAD, bytes, 3, 0))) {
      graph.launch();
    }
    device.trim();
    assertThat(catchThrowable(bytes::toArray)).hasMessageContaining("Index 3");
  }

  @Test
  void aNewArrayDoesNotGetTheStatusBlocksOfAQueuedReplay() {
    ByteArray bytes = device.bytes(1);
    byte[] ones = new byte[StatusLayout.SIZE];
    Arrays.fill(ones, (byte) 1);
    try (GpuStream other = device.newStream()) {
      KernelsLauncher there = new KernelsLauncher(other);
      try (GpuGraph graph = other.capture(() -> there.move(THREAD, bytes, 3, 0))) {
        device.synchronize();
        graph.launch();
      }
      ByteArray fresh = device.bytes(ones);
      assertThat(catchThrowable(bytes::toArray)).hasMessageContaining("Index 3");
      assertThat(fresh.toArray()).isEqualTo(ones);
    }
  }

  @Test
  void eachLaunchKeepsItsOwnBlocksAndParameters() {
    String body =
        """
        ld.param.u32 %r1, [extra];
        mov.u32 %r2, %nctaid.x;
        st.global.u32 [%d0], %r1;
        st.global.u32 [%d0+4], %r2;
        """;
    KernelHandle grouped =
        new TextKernel(
                "groups.offset=12\nvariant.0.entry=wide\nvariant.0.ids=4\nvariant.0.test=",
                TextKernel.entry("k", "") + TextKernel.entry("wide", body))
            .on(device);
    IntArray out = device.ints(4);
    try (GpuGraph graph =
        stream.capture(
            () -> {
              grouped.begin(Grid.blocks(12).blockSize(1)).put(out.slice(0, 2)).launch();
              grouped.begin(Grid.blocks(4).blockSize(2)).put(out.slice(2, 2)).launch();
            })) {
      graph.launch();
    }
    assertThat(out.toArray()).containsExactly(3, 3, 2, 1);
  }

  private KernelHandle readerOf(String table) {
    String metadata =
        """
        bytes=24
        static.0.class=dev.jptx.CudaGraphTest
        static.0.path=%s
        static.0.offset=16
        static.0.size=8
        static.0.length.offset=12
        static.0.length.size=4
        static.0.element=I
        static.0.read=true
        """
            .formatted(table);
    String body = "ld.param.u64 %d1, [table]; ld.global.u32 %r0, [%d1]; st.global.u32 [%d0], %r0;";
    String entry = TextKernel.entry("k", body).replace("extra)", "extra, .param .u64 table)");
    return new TextKernel(metadata, entry).on(device);
  }

  @Test
  void aReplayFollowsEachOfItsTables() {
    List<KernelHandle> readers = List.of(readerOf("TABLE"), readerOf("OTHER_TABLE"));
    IntArray out = device.ints(2);
    for (int[] changed : List.of(TABLE, OTHER_TABLE)) {
      try (GpuGraph graph =
          stream.capture(
              () -> {
                readers.get(0).begin(THREAD).put(out.slice(0, 1)).launch();
                readers.get(1).begin(THREAD).put(out.slice(1, 1)).launch();
              })) {
        changed[0]++;
        graph.launch();
        assertThat(out.toArray()).containsExactly(TABLE[0], OTHER_TABLE[0]);
      }
    }
  }

  @Test
  void aReplayFollowsATableThatOtherLaunchesCopyToo() {
    KernelHandle reader = readerOf("TABLE");
    IntArray out = device.ints(2);
    TABLE[0] = 1;
    try (GpuGraph graph =
        stream.capture(() -> reader.begin(THREAD).put(out.slice(0, 1)).launch())) {
      for (int value : new int[] {1, 1, 3, 4}) {
        TABLE[0] = 2;
        reader.begin(THREAD).put(out.slice(1, 1)).launch();
        TABLE[0] = value;
        graph.launch();
        assertThat(out.toArray()).containsExactly(value, 2);
        IntStream.range(0, 20).forEach(steady -> graph.launch()); // It is made again.
      }
    }
  }

  @Test
  void replaysThatPrintMuchLoseNoText() {
    int replays = 4;
    Grid thirdOfTheBuffer = Grid.blocks(170);
    PrintStream out = System.out;
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    System.setProperty("jptx.output.mib", "1");
    System.setOut(new PrintStream(text, false, UTF_8));
    try {
      IntArray unused = device.ints(1);
      KernelHandle printer = FinalReportTest.printer(device);
      GpuGraph graph = stream.capture(() -> printer.begin(thirdOfTheBuffer).put(unused).launch());
      IntStream.range(0, replays).forEach(any -> graph.launch());
      device.synchronize();
    } finally {
      System.setOut(out);
      System.clearProperty("jptx.output.mib");
    }
    assertThat(text.toString(UTF_8).lines().count()).isEqualTo(replays * 170L * 256);
  }
}
