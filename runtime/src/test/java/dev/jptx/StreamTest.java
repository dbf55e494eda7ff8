package dev.jptx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.jptx.fixture.KernelsLauncher;
import dev.jptx.runtime.device.WorkQueue;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(40)
class StreamTest extends OnEveryDevice {
  private GpuStream first;
  private GpuStream second;
  private KernelsLauncher onFirst;
  private KernelsLauncher onSecond;

  @BeforeEach
  void openStreams() {
    first = device.newStream();
    second = device.newStream();
    onFirst = new KernelsLauncher(first);
    onSecond = new KernelsLauncher(second);
  }

  @Test
  void anEventOrdersOneStreamAfterAnother() {
    FloatArray x = device.floats(new float[] {1});
    FloatArray y = device.floats(1);
    onFirst.saxpy(ONE, 2, x, x);
    try (GpuEvent tripled = first.record()) {
      second.waitFor(tripled);
    }
    onSecond.saxpy(ONE, 1, x, y);
    assertThat(y.get(0)).isEqualTo(3);
  }

  @Test
  void theHostWaitsForEveryStreamThatUsedTheArray() {
    ByteArray bytes = device.bytes(new byte[] {1, 0, 2, 0});
    onFirst.move(ONE, bytes.slice(0, 2), 0, 1);
    onSecond.move(ONE, bytes.slice(2, 2), 0, 1);
    assertThat(bytes.toArray()).containsExactly(1, 1, 2, 2);
  }

  @Test
  void eventsMeasureTheWorkBetweenThem() {
    GpuEvent start = first.record();
    onFirst.move(ONE, device.bytes(1), 0, 0);
    GpuEvent end = first.record();
    assertThat(end.since(start)).isPositive().isEqualTo(start.since(end).negated());
    assertThat(end.isDone()).isTrue();
    try (Device other = Device.jvm()) {
      other.defaultStream().waitFor(end);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> end.since(other.defaultStream().record()))
          .withMessageContaining("another device");
    }
  }

  @Test
  void aFaultStaysWithItsStream() {
    ByteArray bad = device.bytes(1);
    ByteArray good = device.bytes(new byte[] {4, 0});
    onFirst.move(ONE, bad, 7, 0);
    onSecond.move(ONE, good, 0, 1);
    first.record().synchronize();
    second.synchronize();
    kernels.move(ONE, new byte[1], 0, 0);
    assertThat(good.toArray()).containsExactly(4, 4);
    assertThatThrownBy(bad::toArray).hasMessageContaining("Index 7");
    device.synchronize();
  }

  @Test
  void theDeviceLosesNoStreamsFault() {
    for (int round = 0; round < 2; round++) {
      onFirst.move(ONE, device.bytes(1), 7, 0);
      onSecond.move(ONE, device.bytes(1), 8, 0);
      if (round == 0) {
        assertThatThrownBy(device::synchronize).hasMessageContaining("Index 7");
        assertThatThrownBy(device::synchronize).hasMessageContaining("Index 8");
      }
    }
    KernelException both = catchThrowableOfType(KernelException.class, device::close);
    assertThat(both).hasMessageContaining("Index 7");
    assertThat(both.getSuppressed()).singleElement().asString().contains("Index 8");
  }

  @Test
  void aForgottenStreamKeepsItsFault() throws InterruptedException {
    ByteArray bytes = device.bytes(1);
    kernels.move(ONE, bytes, 0, 0); // The fixture that loads a kernel stays reachable.
    onFirst.move(ONE, bytes, 7, 0);
    WorkQueue queue = first.queue;
    WeakReference<GpuStream> forgotten = new WeakReference<>(first);
    first = null;
    onFirst = null;
    while (!queue.isReleased()) {
      System.gc();
      Thread.sleep(5);
    }
    assertThat(forgotten.get()).isNull();
    assertThatThrownBy(bytes::toArray).hasMessageContaining("Index 7");
    assertThat(queue.backend.queues()).doesNotContain(queue);
  }

  @Test
  void closedThingsAreRefusedAndCloseAgainQuietly() {
    ByteArray bytes = device.bytes(1);
    PinnedBuffer pinned = device.pinned(1);
    PinnedBuffer slice = pinned.slice(0, 1);
    ByteBuffer view = pinned.buffer();
    GpuEvent event = first.record();
    onFirst.move(ONE, bytes, 7, 0);
    assertThatThrownBy(first::close).isInstanceOf(KernelException.class);
    for (int i = 0; i < 2; i++) {
      first.close();
      event.close();
      pinned.close();
      device.defaultStream().close();
    }
    Stream.<ThrowingCallable>of(
            first::synchronize,
            first::record,
            event::isDone,
            slice::buffer,
            () -> second.waitFor(event),
            () -> second.copy(slice, bytes),
            () -> onFirst.move(ONE, bytes, 0, 0),
            () -> onFirst.move(ONE, new byte[1], 0, 0))
        .forEach(
            use ->
                assertThatIllegalStateException().isThrownBy(use).withMessageContaining("closed"));
    assertThat(view.put(0, (byte) 3).get(0)).isEqualTo((byte) 3);
    kernels.move(ONE, bytes, 0, 0);
  }

  @Test
  void queuedCopiesKeepTheirPlaceAndTheirMemory() {
    PinnedBuffer in = device.pinned(12);
    PinnedBuffer out = device.pinned(16);
    FloatArray x = device.floats(2);
    FloatArray y = device.floats(3);
    in.buffer().asFloatBuffer().put(new float[] {9, 1, 2});
    first.copy(in.slice(4, 8), x);
    onFirst.saxpy(ONE, 1, x, x);
    first.copy(x, y.slice(1, 2));
    first.copy(y, out);
    first.copy(device.floats(0), out);
    in.close();
    x.close();
    y.close();
    device.floats(new float[] {7, 7, 7}); // It must not get memory that is still in use.
    float[] result = new float[4];
    out.buffer().asFloatBuffer().get(result);
    assertThat(result).containsExactly(0, 2, 4, 0);
  }

  @Test
  void badCopiesAreRefused() {
    FloatArray four = device.floats(4);
    try (Device other = open()) {
      Stream.<ThrowingCallable>of(
              () -> first.copy(device.pinned(15), four),
              () -> first.copy(four, device.pinned(15)),
              () -> first.copy(device.pinned(1), device.booleans(1)),
              () -> first.copy(other.pinned(16), four),
              () -> first.copy(four, other.floats(4)),
              () -> first.copy(four, device.floats(5)),
              () -> first.copy(four, device.halves(4)),
              () -> first.copy(four.slice(0, 2), four.slice(1, 2)),
              () -> first.waitFor(null),
              () -> device.pinned(-1),
              () -> device.pinned(1L << 31))
          .forEach(assertThatIllegalArgumentException()::isThrownBy);
    }
  }

  @Test
  void eachBlockingLaunchGetsItsOwnOutcome() {
    List<CompletableFuture<Void>> callers = new ArrayList<>();
    for (int t = 0; t < 4; t++) {
      int from = t;
      callers.add(
          onNewThread(
              () -> {
                for (int i = 0; i < 50; i++) {
                  byte[] bytes = {5, 0};
                  if (from == 0) {
                    kernels.move(ONE, bytes, from, 1);
                    assertThat(bytes).containsExactly(5, 5);
                  } else if (from == 1) {
                    device.synchronize();
                  } else if (from == 2) {
                    assertThatThrownBy(() -> kernels.move(ONE, bytes, from, 1))
                        .hasMessageContaining("Index 2");
                  } else {
                    FloatArray none = device.floats(0);
                    assertThatThrownBy(() -> kernels.saxpy(ONE, 1, none, new float[1]))
                        .hasMessageContaining("saxpy");
                  }
                }
              }));
    }
    callers.forEach(CompletableFuture::join);
  }

  @Test
  void closingUnderOtherThreadsOnlyRefusesThem() throws InterruptedException {
    FloatArray shared = device.floats(64);
    CountDownLatch busy = new CountDownLatch(3);
    List<Runnable> uses =
        List.of(
            () -> onFirst.saxpy(ONE, 1, shared, shared),
            () -> assertThat(shared.toArray()).containsOnly(0),
            () -> device.floats(new float[3]).close());
    List<CompletableFuture<Void>> users = new ArrayList<>();
    for (Runnable use : uses) {
      users.add(
          onNewThread(
              () -> {
                use.run();
                busy.countDown();
                assertThatIllegalStateException()
                    .isThrownBy(() -> Stream.generate(() -> use).forEach(Runnable::run))
                    .withMessageContaining("closed");
              }));
    }
    busy.await();
    shared.close();
    users.get(0).join();
    device.close();
    users.forEach(CompletableFuture::join);
  }

  @Test
  void flightRecorderSeesLaunchesAndCopies(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("run.jfr");
    try (Recording recording = new Recording()) {
      recording.start();
      FloatArray y = device.floats(new float[3]);
      onFirst.saxpy(Grid.blocks(2), 1, y, y);
      first.copy(y, device.pinned(12));
      recording.dump(file);
    }
    assertThat(RecordingFile.readAllEvents(file))
        .filteredOn(event -> event.getEventType().getName().startsWith("dev.jptx"))
        .map(
            event ->
                event.hasField("kernel")
                    ? event.getString("kernel") + " " + event.getLong("blocks")
                    : event.getString("direction") + " " + event.getLong("bytes"))
        .containsExactlyInAnyOrder(
            "to device 12", "dev.jptx.fixture.Kernels.saxpy 2", "to host 12");
  }

  static CompletableFuture<Void> onNewThread(Runnable work) {
    return CompletableFuture.runAsync(work, task -> new Thread(task).start());
  }
}
