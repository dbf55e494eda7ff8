package dev.jptx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.fake.FakeGpu;
import dev.jptx.runtime.driver.Driver;
import dev.jptx.runtime.driver.Gpus;
import dev.jptx.simulator.TiledTensor;
import java.util.List;
import org.junit.jupiter.api.Test;

class TensorMapEncodingTest {
  /** The test libcuda reads the arguments by cuda.h, and answers in the simulator's bytes. */
  @Test
  void cudaIsToldEveryTypeRankAndSwizzle() {
    try (FakeGpu gpu = new FakeGpu()) {
      Driver driver = Gpus.open(0);
      long address = driver.allocate(1024, false);
      int count = 0;
      for (TiledTensor.Type type : TiledTensor.Type.values()) {
        int rank = 1 + count % 5;
        TiledTensor tensor =
            new TiledTensor(
                type,
                address + 16,
                List.of(1L << 32, 2L, 3L, 4L, 5L).subList(0, rank),
                List.of((1L << 40) - 16, 32L, 48L, 64L).subList(0, rank - 1),
                List.of(32 / type.bytes(), 256, 1, 2, 3).subList(0, rank),
                List.of(0, 32, 64, 128).get(count++ % 4));
        assertThat(TiledTensor.decode(driver.encodeTensorMap(tensor))).contains(tensor);
      }
      assertThat(gpu.calls("cuTensorMapEncodeTiled")).isEqualTo(count);
      driver.free(address, 1024, false);
      driver.close();
    }
  }
}
