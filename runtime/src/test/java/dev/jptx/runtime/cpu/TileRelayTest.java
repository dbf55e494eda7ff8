package dev.jptx.runtime.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TileRelayTest {
  private final List<Long> followed = new ArrayList<>();
  private final List<Long> finished = new ArrayList<>();
  private int made;

  private final class Noting implements TileRelay.Tile {
    private long number;

    Noting() {
      made++;
    }

    @Override
    public void start(long number) {
      this.number = number;
    }

    @Override
    public void follow() {
      followed.add(number);
    }

    @Override
    public void finish() {
      assertThat(followed).contains(number);
      finished.add(number);
    }
  }

  @Test
  void anEarlyTileIsLeftToTheCallThatIsBehindAndItsRoomIsUsedAgain() {
    TileRelay relay = new TileRelay(Noting::new, () -> false);
    for (long number : new long[] {2, 1, 4, 0, 3, 5, 6}) {
      relay.run(number);
    }
    assertThat(followed).containsExactly(0L, 1L, 2L, 3L, 4L, 5L, 6L);
    assertThat(finished).containsExactlyInAnyOrderElementsOf(followed);
    assertThat(made).isEqualTo(4);
  }

  @Test
  void aTileFarAheadWaitsAndTakesNoRoom() {
    int[] asked = {0};
    TileRelay relay = new TileRelay(Noting::new, () -> ++asked[0] == 3);
    relay.run(TileRelay.MOST_AHEAD + 1);
    assertThat(asked).containsExactly(3);
    assertThat(made).isZero();
  }
}
