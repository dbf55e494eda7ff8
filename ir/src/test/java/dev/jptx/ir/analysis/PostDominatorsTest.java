package dev.jptx.ir.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.IrKernel;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PostDominatorsTest {
  @Test
  void anEndlessLoopEndsAtItsOwnLatchAndNotAtAnInnerOne() {
    assertThat(meetingPoints(new int[][] {{1}, {2}, {3, 4}, {1}, {2}}))
        .containsExactly(1, 2, 3, -1, 2);
  }

  @Test
  void aLoopBeforeAnEndlessOneIsNoEnd() {
    assertThat(meetingPoints(new int[][] {{1}, {2, 3}, {2}, {1}})).containsExactly(1, 2, -1, 1);
  }

  /** Blocks are numbered in reverse postorder, and each has a list of its successors. */
  private static List<Integer> meetingPoints(int[][] edges) {
    IrKernel kernel = new IrKernel("loops", List.of());
    List<BasicBlock> blocks =
        Arrays.asList(
            Stream.generate(kernel::newBlock).limit(edges.length).toArray(BasicBlock[]::new));
    PostDominators analysis =
        new PostDominators(
            blocks,
            block -> Arrays.stream(edges[blocks.indexOf(block)]).mapToObj(blocks::get).toList());
    return blocks.stream().map(analysis::meetingPoint).map(blocks::indexOf).toList();
  }
}
