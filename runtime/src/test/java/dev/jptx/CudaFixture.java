package dev.jptx;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.jptx.fake.FakeGpu;
import dev.jptx.fixture.KernelsLauncher;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;

/** Opens a device on the test libcuda for each test, and checks it for leaks afterwards. */
abstract class CudaFixture {
  static final Grid ONE = Grid.blocks(1);

  final FakeGpu gpu = new FakeGpu();
  final Device device = Device.cuda();
  final KernelsLauncher kernels = new KernelsLauncher(device);

  @AfterEach
  void close() {
    try (gpu) {
      device.close();
    }
  }

  static void assertFails(ThrowingCallable action, String... message) {
    assertThatExceptionOfType(DeviceException.class)
        .isThrownBy(action)
        .withMessageContainingAll(message);
  }
}
