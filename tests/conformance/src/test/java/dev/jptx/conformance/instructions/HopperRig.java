package dev.jptx.conformance.instructions;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jptx.conformance.DeviceKind;
import dev.jptx.runtime.driver.Crash;
import dev.jptx.runtime.driver.Driver;
import dev.jptx.runtime.driver.Geometry;
import dev.jptx.runtime.driver.Gpus;
import dev.jptx.runtime.driver.SimulatorDriver;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs PTX for sm_90a straight on a driver, so that no other part of jptx has a say. */
final class HopperRig implements AutoCloseable {
  static final String HEADER = ".version 8.4\n.target sm_90a\n.address_size 64\n";

  final Driver driver;
  private final Map<Long, Integer> sizes = new HashMap<>();

  /** Skips the test on a GPU that is no Hopper. */
  HopperRig(DeviceKind kind) {
    boolean gpu = kind == DeviceKind.CUDA;
    assumeTrue(!gpu || Gpus.list().get(0).capability() == 90, "the GPU is no Hopper");
    driver = gpu ? Gpus.open(0) : new SimulatorDriver("simulator", true);
  }

  static List<DeviceKind> devices() {
    return DeviceKind.chosen().contains(DeviceKind.CUDA)
        ? List.of(DeviceKind.SIMULATOR, DeviceKind.CUDA)
        : List.of(DeviceKind.SIMULATOR);
  }

  static ByteBuffer buffer(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  long upload(ByteBuffer data) {
    long address = driver.allocate(data.limit(), false);
    sizes.put(address, data.limit());
    driver.write(
        address, data.limit(), 1, (piece, at) -> piece.put(0, data, (int) at, piece.limit()));
    return address;
  }

  ByteBuffer download(long address) {
    ByteBuffer data = buffer(sizes.get(address));
    driver.read(
        address, data.limit(), 1, (piece, at) -> data.put((int) at, piece, 0, piece.limit()));
    return data;
  }

  void launch(
      Driver.Entry entry,
      int blocksX,
      int blocksY,
      int threads,
      int sharedBytes,
      ByteBuffer parameters)
      throws Crash {
    Geometry geometry = new Geometry();
    geometry.gridX = blocksX;
    geometry.gridY = blocksY;
    geometry.blockX = threads;
    geometry.gridZ = geometry.blockY = geometry.blockZ = 1;
    geometry.sharedBytes = sharedBytes;
    Driver.Stream stream = driver.newStream();
    entry.launch(stream, geometry, parameters);
    stream.await();
  }

  @Override
  public void close() {
    sizes.forEach((address, bytes) -> driver.free(address, bytes, false));
    driver.close();
  }
}
