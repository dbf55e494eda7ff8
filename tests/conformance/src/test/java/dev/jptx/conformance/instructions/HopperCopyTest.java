package dev.jptx.conformance.instructions;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.conformance.DeviceKind;
import dev.jptx.conformance.Ptx;
import dev.jptx.conformance.Ptxas;
import dev.jptx.conformance.Tags;
import dev.jptx.runtime.driver.Crash;
import dev.jptx.runtime.driver.Driver;
import dev.jptx.simulator.TiledTensor;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds the kernels of {@code hopper-kernels.txt} against plain Java, on the simulator and on a
 * Hopper GPU.
 */
class HopperCopyTest {
  private static final String DEVICES = "dev.jptx.conformance.instructions.HopperRig#devices";

  // A tensor of 16-bit elements whose rows end within a 16-byte chunk, and are padded.
  private static final int WIDTH = 21;
  private static final int HEIGHT = 9;
  private static final int DEPTH = 2;
  private static final int PITCH = 32;
  private static final int ELEMENTS = PITCH * HEIGHT * DEPTH;
  private static final int BOX_HEIGHT = 12;
  private static final int BOX_DEPTH = 2;

  private static String module(byte[] constantMap) {
    return HopperRig.HEADER
        + IntStream.range(0, constantMap.length)
            .mapToObj(i -> String.valueOf(constantMap[i] & 0xff))
            .collect(joining(", ", ".const .align 64 .b8 constant[128] = {", "};\n"))
        + Table.resource("hopper-kernels.txt");
  }

  private static Driver.Entry entry(HopperRig rig, String name) {
    return rig.driver.load(module(new byte[TiledTensor.MAP_BYTES])).entry(name);
  }

  @Test
  @Tag(Tags.TOOLCHAIN)
  void isLegal() {
    Ptxas.assertAssembles(new Ptx("hopper-kernels.txt", module(new byte[TiledTensor.MAP_BYTES])));
  }

  @ParameterizedTest
  @MethodSource(DEVICES)
  void aBoxIsSwizzledFilledWithZerosAndClipped(DeviceKind kind) throws Crash {
    try (HopperRig rig = new HopperRig(kind)) {
      checkBox(rig, 0, "parameter", 8, -2, 0);
      checkBox(rig, 32, "global", -8, 3, 1);
      checkBox(rig, 64, "constant", 0, 0, -1);
      checkBox(rig, 128, "parameter", -16, -1, 0);
    }
  }

  private static void checkBox(HopperRig rig, int swizzle, String space, int x, int y, int z)
      throws Crash {
    int columns = swizzle == 0 ? 24 : swizzle / 2;
    int bytes = 2 * columns * BOX_HEIGHT * BOX_DEPTH;
    ByteBuffer source = random(2 * ELEMENTS);
    ByteBuffer stored = HopperRig.buffer(2 * ELEMENTS).put(0, source, 0, 2 * ELEMENTS);
    long target = rig.upload(stored);
    long out = rig.upload(HopperRig.buffer(bytes));
    byte[] map = map(rig, rig.upload(source), columns, swizzle);
    ByteBuffer parameters = HopperRig.buffer(288);
    switch (space) {
      case "parameter" -> parameters.put(0, map);
      case "constant" -> parameters.putLong(256, 1);
      default -> parameters.putLong(256, rig.upload(ByteBuffer.wrap(map)));
    }
    parameters.put(128, map(rig, target, columns, swizzle)).putLong(264, out);
    parameters.putInt(272, x).putInt(276, y).putInt(280, z).putInt(284, bytes);
    rig.launch(rig.driver.load(module(map)).entry("box"), 1, 1, 32, 0, parameters);

    ByteBuffer found = rig.download(target);
    ByteBuffer tile = HopperRig.buffer(bytes);
    CuteLayout layout = CuteLayout.named("K " + swizzle);
    for (int row = 0; row < BOX_HEIGHT * BOX_DEPTH; row++) {
      for (int column = 0; column < columns; column++) {
        int from = offset(x + column, y + row % BOX_HEIGHT, z + row / BOX_HEIGHT);
        int toY = 1 + row % BOX_HEIGHT;
        int toZ = 1 + row / BOX_HEIGHT;
        int to = offset(8 + column, toY, toZ);
        short value = from < 0 ? 0 : source.getShort(from);
        tile.putShort(swizzle == 0 ? 2 * (row * columns + column) : layout.at(row, column), value);
        if (to >= 0) {
          stored.putShort(to, value);
        } else if (8 + column < ((WIDTH + 7) & -8) && offset(0, toY, toZ) >= 0) {
          // A store writes all of the 16 bytes in which a row ends.
          int padding = offset(0, toY, toZ) + 2 * (8 + column);
          assertThat(found.getShort(padding)).isNotEqualTo(source.getShort(padding));
          stored.putShort(padding, found.getShort(padding));
        }
      }
    }
    assertThat(bytes(rig.download(out)))
        .as("the tile of swizzle %s", swizzle)
        .isEqualTo(bytes(tile));
    assertThat(bytes(found)).as("the store of swizzle %s", swizzle).isEqualTo(bytes(stored));
  }

  /** Negative outside the tensor. */
  private static int offset(int x, int y, int z) {
    boolean inside = (x | y | z) >= 0 && x < WIDTH && y < HEIGHT && z < DEPTH;
    return inside ? 2 * ((z * HEIGHT + y) * PITCH + x) : -1;
  }

  private static byte[] map(HopperRig rig, long address, int columns, int swizzle) {
    return rig.driver.encodeTensorMap(
        new TiledTensor(
            TiledTensor.Type.UINT16,
            address,
            List.of((long) WIDTH, (long) HEIGHT, (long) DEPTH),
            List.of(2L * PITCH, 2L * PITCH * HEIGHT),
            List.of(columns, BOX_HEIGHT, BOX_DEPTH),
            swizzle));
  }

  @ParameterizedTest
  @MethodSource(DEVICES)
  void blocksOfAClusterReachEachOther(DeviceKind kind) throws Crash {
    try (HopperRig rig = new HopperRig(kind)) {
      long out = rig.upload(HopperRig.buffer(6 * 4 * 48));
      rig.launch(entry(rig, "neighbours"), 6, 4, 1, 0, HopperRig.buffer(8).putLong(0, out));
      ByteBuffer found = rig.download(out);
      for (int block = 0; block < 6 * 4; block++) {
        int x = block % 6;
        int y = block / 6;
        int rank = y % 2 * 2 + x % 2;
        int next = (rank + 1) % 4;
        int corner = block - y % 2 * 6 - x % 2;
        int neighbour = corner + next / 2 * 6 + next % 2;
        int sum = rank == 0 ? 4 * corner + 1 + 6 + 7 : 0;
        assertThat(ints(found, 48 * block, 12))
            .containsExactly(
                x / 2, y / 2, 3, x % 2, y % 2, 2, rank, 4, neighbour, neighbour, next, sum);
      }
    }
  }

  @ParameterizedTest
  @MethodSource(DEVICES)
  void aPipelineOfMulticastsDeliversEveryRow(DeviceKind kind) throws Crash {
    try (HopperRig rig = new HopperRig(kind)) {
      ByteBuffer rows = random(7 * 512);
      long out = rig.upload(HopperRig.buffer(4 * 512));
      ByteBuffer parameters = HopperRig.buffer(16).putLong(0, rig.upload(rows)).putLong(8, out);
      rig.launch(entry(rig, "pipeline"), 4, 1, 256, 226 << 10, parameters);
      int[] sums = new int[4 * 128];
      for (int i = 0; i < sums.length; i++) {
        for (int row = 0; row < 7; row++) {
          sums[i] += rows.getInt(512 * row + i % 128 * 4) * (row + i / 128);
        }
      }
      assertThat(ints(rig.download(out), 0, sums.length)).isEqualTo(sums);
    }
  }

  @ParameterizedTest
  @MethodSource(DEVICES)
  void matricesAreStoredByRowsOrByColumns(DeviceKind kind) throws Crash {
    try (HopperRig rig = new HopperRig(kind)) {
      long out = rig.upload(HopperRig.buffer(768));
      rig.launch(entry(rig, "matrices"), 1, 1, 32, 0, HopperRig.buffer(8).putLong(0, out));
      ByteBuffer expected = HopperRig.buffer(768);
      IntStream.range(0, 256).forEach(i -> expected.putShort((short) i));
      IntStream.range(0, 128)
          .forEach(i -> expected.putShort((short) (i / 64 * 64 + i % 8 * 8 + i / 8 % 8)));
      assertThat(bytes(rig.download(out))).isEqualTo(bytes(expected));
    }
  }

  private static ByteBuffer random(int count) {
    byte[] bytes = new byte[count];
    new Random(count).nextBytes(bytes);
    return HopperRig.buffer(count).put(0, bytes);
  }

  private static byte[] bytes(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.limit()];
    buffer.get(0, bytes);
    return bytes;
  }

  private static int[] ints(ByteBuffer bytes, int offset, int count) {
    return IntStream.range(0, count).map(i -> bytes.getInt(offset + 4 * i)).toArray();
  }
}
