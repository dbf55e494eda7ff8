package dev.jptx.conformance.instructions;

import static dev.jptx.Gpu.blockIdxX;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.Kernel;
import dev.jptx.conformance.DeviceKind;
import dev.jptx.conformance.Ptx;
import dev.jptx.conformance.Tags;
import dev.jptx.format.StatusLayout;
import dev.jptx.hopper.SharedTile;
import dev.jptx.hopper.TensorMap;
import dev.jptx.hopper.TilePipeline;
import dev.jptx.hopper.WarpGroup;
import dev.jptx.runtime.driver.Crash;
import dev.jptx.runtime.driver.Driver;
import dev.jptx.runtime.driver.PtxSignature;
import dev.jptx.simulator.TiledTensor;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A failed block ends only after the loads into it. A launcher would report the fault in place of
 * the simulator's finding that it did not, so this runs the plain PTX.
 */
@Tag(Tags.HOPPER)
class HopperExitTest {
  private static final int STEPS = 4;
  private static final int POINTS = 4 * STEPS;
  private static final int TAG = 77;

  private static void failAt(int point, int here) {
    if (blockIdxX() == 1 && point == here) {
      throw new ArithmeticException();
    }
  }

  @Kernel(block = 256, cluster = 2)
  static void loading(TensorMap.Halves tensor, int point) {
    TilePipeline alone = TilePipeline.of(1, 1);
    var unread = alone.buffer(tensor, 8, 64);
    failAt(point, -1);
    TilePipeline pipe = TilePipeline.acrossCluster(2, 1);
    var own = pipe.buffer(tensor, 8, 64);
    var common = pipe.buffer(tensor, 16, 128);
    WarpGroup.specialize(
        () -> {
          alone.produce(loads -> loads.load(unread, 0, 0));
          for (int step = 0; step < POINTS; step += 4) {
            int first = step;
            pipe.produce(
                loads -> {
                  failAt(point, first);
                  loads.load(own, 0, 0);
                  failAt(point, first + 1);
                  loads.multicast(common, 0, 0);
                  failAt(point, first + 2);
                });
          }
        },
        consumer -> {
          for (int step = 0; step < POINTS; step += 4) {
            TilePipeline.Stage stage = pipe.next();
            failAt(point, step + 3);
            stage.release();
          }
        });
  }

  @ParameterizedTest
  @MethodSource("dev.jptx.conformance.instructions.HopperRig#devices")
  void whereverAThreadFailsTheLoadsLand(DeviceKind kind) throws Crash {
    String ptx = Ptx.of(HopperExitTest.class, "loading").text();
    PtxSignature signature = PtxSignature.parseAll(ptx).get("jptx_loading");
    int[] at = signature.slots().stream().mapToInt(PtxSignature.Slot::offset).toArray();
    try (HopperRig rig = new HopperRig(kind)) {
      Driver.Entry entry = rig.driver.load(ptx).entry("jptx_loading");
      long array = rig.upload(HopperRig.buffer(SharedTile.bytes(8, 64)));
      TiledTensor tensor =
          new TiledTensor(
              TiledTensor.Type.UINT16,
              array,
              List.of(64L, 8L, 1L),
              List.of(128L, 1024L),
              List.of(64, 8, 1),
              128);
      ByteBuffer parameters = HopperRig.buffer(signature.bytes());
      parameters.putLong(at[0], array).putLong(at[0] + Long.BYTES, 8 * 64);
      parameters.put(at[2], rig.driver.encodeTensorMap(tensor)).putInt(at[4], TAG);
      for (int point = -1; point <= POINTS; point++) {
        long status = rig.upload(HopperRig.buffer(StatusLayout.SIZE));
        parameters.putInt(at[1], point).putLong(at[3], status);
        rig.launch(entry, 2, 1, 256, 11 * SharedTile.bytes(8, 64), parameters);
        assertThat(rig.download(status).getInt(StatusLayout.TAG))
            .as("the tag after point %s", point)
            .isEqualTo(point < POINTS ? TAG : 0);
      }
    }
  }
}
