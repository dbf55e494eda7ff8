package dev.jptx.conformance.kinds;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jptx.Gpu;
import dev.jptx.Grid;
import dev.jptx.IntArray;
import dev.jptx.Kernel;
import dev.jptx.PtxModule;
import dev.jptx.conformance.Bitwise;
import dev.jptx.conformance.DeviceKind;
import dev.jptx.conformance.OnEveryDevice;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Copies and unloading, right behind queued launches. A GPU's are large enough to be split. */
class TransfersTest extends OnEveryDevice<TransfersTestLauncher> {
  private static final String STORE_SEVEN =
      """
      .version 6.3
      .target sm_70
      .address_size 64
      .visible .entry seven(.param .u64 out) {
        .reg .b64 address;
        ld.param.u64 address, [out];
        st.global.u32 [address], 7;
        ret;
      }
      """;

  TransfersTest() {
    super(TransfersTestLauncher::new);
  }

  @Kernel
  static void invert(int[] values) {
    int i = Gpu.globalIdX();
    if (i < values.length) {
      values[i] = ~values[i];
    }
  }

  private int[] randomInts() {
    return new SplittableRandom(1).ints(onHardware() ? 20_000_003 : 1003).toArray();
  }

  @Test
  void partsOfJavaArrays() {
    int[] values = randomInts();
    int[] expected = values.clone();
    int length = values.length - 8;
    for (int i = 0; i < length; i++) {
      expected[5 + i] = ~values[3 + i];
    }
    IntArray part = device.uninitialized(IntArray.class, length + 1).slice(1, length);
    part.copyFrom(values, 3);
    kernels.invert(Grid.covering(length), part);
    part.copyTo(values, 5);
    Bitwise.assertEqual(values, expected);
  }

  @Test
  void throughAFile(@TempDir Path folder) throws IOException {
    int[] values = randomInts();
    IntArray written = device.ints(values);
    IntArray read = device.ints(values.length - 1);
    kernels.invert(Grid.covering(values.length), written);
    try (FileChannel file = FileChannel.open(folder.resolve("ints"), CREATE, READ, WRITE)) {
      written.copyBytesTo(file, 3);
      read.copyBytesFrom(file, 3 + Integer.BYTES);
    }
    Bitwise.assertEqual(read.toArray(), Arrays.stream(values).skip(1).map(x -> ~x).toArray());
  }

  @Test
  void aQueuedLaunchOutlivesItsModule() {
    assumeTrue(kind != DeviceKind.JVM, "the JVM runs no PTX");
    IntArray values = device.ints(randomInts());
    try (PtxModule module = device.loadPtx(STORE_SEVEN)) {
      kernels.invert(Grid.covering(values.length()), values);
      module.kernel("seven").launch(ONE, values);
    }
    assertThat(values.slice(0, 1).toArray()).containsExactly(7);
  }
}
