package dev.jptx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.jptx.fixture.KernelsLauncher;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GraphTest extends OnEveryDevice {
  private GpuStream stream;
  private FloatArray x;
  private FloatArray y;

  @BeforeEach
  void allocate() {
    stream = device.defaultStream();
    x = device.floats(new float[] {1, 2});
    y = device.floats(2);
  }

  private void add() {
    kernels.saxpy(ONE, 1, x, y);
  }

  @Test
  void aCaptureRunsNothingAndEachReplayReadsTheArrays() {
    try (PinnedBuffer host = device.pinned(8);
        FloatArray z = device.floats(2);
        GpuGraph graph =
            stream.capture(
                () -> {
                  stream.copy(host, x);
                  kernels.saxpy(ONE, 2, x, y);
                  kernels.saxpy(Grid.blocks(0), 5, x, y);
                  kernels.saxpy(Grid.covering(1).blockSize(1), 10, x, y);
                  stream.copy(y, z);
                  stream.copy(z, host);
                })) {
      assertThat(x.toArray()).containsExactly(1, 2);
      host.buffer().asFloatBuffer().put(new float[] {1, 3});
      graph.launch();
      assertThat(z.toArray()).containsExactly(12, 6);
      graph.launch();
      assertThat(host.buffer().getFloat(4)).isEqualTo(18);
    }
  }

  @Test
  void arraysThatItAllocatesAreNewAtEachReplay() {
    FloatArray[] made = new FloatArray[2];
    GpuGraph graph =
        stream.capture(
            () -> {
              made[0] = device.floats(2);
              try (FloatArray temporary = device.floats(3);
                  FloatArray slice = temporary.slice(1, 2)) {
                made[1] = temporary;
                kernels.saxpy(ONE, 3, x, slice);
                kernels.saxpy(ONE, 1, slice, made[0]);
                kernels.saxpy(ONE, 1, made[0], y);
              }
            });
    assertThatIllegalStateException().isThrownBy(made[1]::toArray);
    made[1].close();
    graph.launch();
    graph.launch();
    graph.close();
    assertThat(y.toArray()).containsExactly(6, 12);
    assertThat(made[0].toArray()).containsExactly(3, 6);
    assertThatIllegalStateException().isThrownBy(graph::launch).withMessage("the graph is closed");
  }

  @Test
  void replaysKeepTheirOrderWithOtherStreams() {
    try (GpuStream other = device.newStream();
        FloatArray total = device.floats(2)) {
      KernelsLauncher there = new KernelsLauncher(other);
      GpuGraph graph = other.capture(() -> there.saxpy(ONE, 1, y, total));
      for (int i = 0; i < 3; i++) {
        add();
        graph.launch();
      }
      add();
      assertThat(y.toArray()).containsExactly(4, 8);
      assertThat(total.toArray()).containsExactly(6, 12);
    }
  }

  @Test
  void aReplayKeepsItsOrderForAnArrayOfWhichItAlsoTakesASlice() {
    try (GpuStream other = device.newStream();
        FloatArray source = device.floats(new float[] {1, 2});
        FloatArray total = device.floats(2)) {
      KernelsLauncher there = new KernelsLauncher(other);
      other
          .capture(
              () -> {
                there.saxpy(ONE, 1, source, total);
                there.saxpy(ONE, 1, source.slice(0, 1), total.slice(0, 1));
              })
          .launch();
      source.set(1, 100);
      assertThat(total.get(1)).isEqualTo(2);
    }
  }

  @Test
  void aClosedArrayOrStreamRefusesTheWholeReplay() {
    FloatArray last = device.floats(2);
    GpuGraph graph =
        stream.capture(
            () -> {
              add();
              kernels.saxpy(ONE, 1, y, last.slice(0, 2));
            });
    graph.launch();
    last.close();
    assertThatIllegalStateException()
        .isThrownBy(graph::launch)
        .withMessageContaining("y is closed");
    add();
    assertThat(y.toArray()).containsExactly(2, 4);

    GpuStream other = device.newStream();
    GpuGraph copy = other.capture(() -> other.copy(x, y));
    other.close();
    assertThatIllegalStateException().isThrownBy(copy::launch).withMessage("the stream is closed");
    device.close();
    assertThatIllegalStateException().isThrownBy(graph::launch).withMessageContaining("is closed");
    graph.close();
  }

  @Test
  void whatWaitsIsRefusedAndTheCaptureGoesOn() {
    GpuStream other = device.newStream();
    GpuEvent event = stream.record();
    PinnedBuffer host = device.pinned(8);
    List<Runnable> refused =
        List.of(
            y::toArray,
            () -> y.set(0, 1),
            () -> device.floats(new float[1]),
            () -> DeviceArray.copy(x, y),
            () -> kernels.saxpy(ONE, 1, new float[1], new float[1]),
            () -> kernels.saxpy(ONE, 1, device.borrow(new float[2]), y),
            host::buffer,
            stream::synchronize,
            stream::record,
            stream::close,
            () -> stream.waitFor(event),
            event::synchronize,
            device::synchronize,
            device::close,
            () -> other.copy(x, y),
            () -> other.capture(() -> {}));
    GpuGraph graph =
        stream.capture(
            () -> {
              refused.forEach(call -> assertThatIllegalStateException().isThrownBy(call::run));
              try (Device another = Device.jvm()) {
                assertThatIllegalArgumentException()
                    .isThrownBy(() -> kernels.saxpy(ONE, 1, another.floats(2), y));
              }
              add();
            });
    graph.launch();
    assertThat(y.toArray()).containsExactly(1, 2);
  }

  @Test
  void aCaptureThatThrowsLeavesNothingBehind() {
    Runnable work =
        () -> {
          add();
          y.get(0);
        };
    assertThatIllegalStateException()
        .isThrownBy(() -> stream.capture(work))
        .withMessageContainingAll("a read or write from the host", "graph");
    assertThat(stream.isCapturing()).isFalse();
    stream.capture(() -> {}).launch();
    add();
    assertThat(y.toArray()).containsExactly(1, 2);
  }

  @Test
  void otherThreadsWorkOnDuringACapture() {
    Runnable elsewhere =
        () -> {
          kernels.saxpy(ONE, 10, x, y);
          assertThat(y.toArray()).containsExactly(10, 20);
        };
    GpuGraph graph =
        stream.capture(
            () -> {
              add();
              CompletableFuture.runAsync(elsewhere).join();
            });
    graph.launch();
    assertThat(y.toArray()).containsExactly(11, 22);
  }

  @Test
  void aGraphCanReplayAnother() {
    GpuGraph inner = stream.capture(this::add);
    GpuGraph outer = stream.capture(() -> List.of(inner, inner).forEach(GpuGraph::launch));
    outer.launch();
    inner.launch();
    assertThat(y.toArray()).containsExactly(3, 6);
  }

  @Test
  void aGraphOutlivesThoseThatItReplays() {
    GpuGraph inner =
        stream.capture(
            () -> {
              try (FloatArray temporary = device.floats(2)) {
                kernels.saxpy(ONE, 1, x, temporary);
                kernels.saxpy(ONE, 1, temporary, y);
              }
            });
    stream.capture(inner::launch).close();
    GpuGraph middle = stream.capture(inner::launch);
    inner.launch();
    inner.close();
    GpuGraph outer =
        stream.capture(
            () -> {
              middle.launch();
              middle.launch();
              middle.close();
            });
    outer.launch();
    assertThat(y.toArray()).containsExactly(3, 6);
  }

  @Test
  void eachLaunchOfEachReplayHasItsOwnFault() {
    ByteArray first = device.bytes(1);
    ByteArray copy = device.bytes(1);
    ByteArray second = device.bytes(1);
    GpuGraph graph =
        stream.capture(
            () -> {
              kernels.move(ONE, first, 5, 0);
              add();
              stream.copy(first, copy);
              kernels.move(ONE, second, 6, 0);
            });
    for (int round = 1; round <= 3; round++) {
      graph.launch();
      assertThat(y.get(0)).isEqualTo(round);
      assertThat(catchThrowable(second::toArray))
          .hasMessageContaining("Index 6")
          .hasNoSuppressedExceptions();
      assertThatExceptionOfType(KernelException.class)
          .isThrownBy(copy::toArray)
          .withMessageContainingAll("Kernels.move", "Index 5");
      device.synchronize();
    }
  }
}
