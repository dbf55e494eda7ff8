package dev.jptx.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The order of asynchronous work. What it computes is in the conformance tests. */
class AsyncTest {
  /** %desc describes the tile as 64 rows of 16 halves, %mine and %quad are the thread's parts. */
  private static final String PROLOGUE =
      """
      .shared .align 1024 .b8 tile[2048]; .shared .b64 full, empty;
      .reg .b32 %s, %mine, %quad, %b, %peer; .reg .pred %first; .reg .f32 %f<8>; .reg .b64 %desc;
      mov.u32 %s, tile; mad.lo.u32 %mine, %t, 4, %s; mov.u32 %b, %ctaid.x; setp.eq.u32 %first, %t, 0;
      and.b32 %quad, %t, 127; mad.lo.u32 %quad, %quad, 16, %s;
      mov.u32 %peer, %cluster_ctarank; xor.b32 %peer, %peer, 1;
      bfe.u32 %r0, %s, 4, 14; cvt.u64.u32 %desc, %r0; or.b64 %desc, %desc, 0x1000080000;
      """;

  /** Each may use those after it. FILL makes every half of the tile 1. */
  private static final List<String> ABBREVIATIONS =
      """
      SETUP\\((.*?)\\) = @%first mbarrier.init.shared.b64 [full], $1; \
      @%first mbarrier.init.shared.b64 [empty], 1; bar.sync 0;
      (@%\\w+) LOAD\\((.*?)\\) = $1 mbarrier.arrive.expect_tx.shared.b64 _, [$2], 2048; \
      $1 COPY [tile], [%out], 2048, [$2];
      COPY = cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes
      STORE = cp.async.bulk.global.shared::cta.bulk_group [%out], [tile], 2048; \
      cp.async.bulk.commit_group;
      FILL = mov.b32 %r7, 0x3c003c00; st.shared.v4.u32 [%quad], {%r7, %r7, %r7, %r7}; \
      fence.proxy.async; bar.sync 0;
      PRODUCT\\((.)\\) = wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%f0, %f1, %f2, %f3}, \
      %desc, %desc, $1, 1, 1, 0, 0;
      FENCE = wgmma.fence.sync.aligned;
      COMMIT = wgmma.commit_group.sync.aligned;
      AWAIT\\((.)\\) = wgmma.wait_group.sync.aligned $1;
      WAIT\\((.*?), (.)\\) = { L: mbarrier.try_wait.parity.shared.b64 %p7, [$1], $2; @!%p7 bra L; }
      MEET = barrier.cluster.arrive; barrier.cluster.wait;
      """
          .lines()
          .toList();

  private static Entry kernel(String body) {
    for (String line : ABBREVIATIONS) {
      String[] sides = line.split(" = ", 2);
      body = body.replaceAll(sides[0], sides[1]);
    }
    String cluster = body.contains("barrier.cluster") ? " .reqnctapercluster 2" : "";
    return Rig.module("", ".maxntid 384" + cluster, PROLOGUE + body).entry("k");
  }

  private static ByteBuffer run(String body) {
    return Rig.run(kernel(body), Dim3.of(1), Dim3.of(128));
  }

  @TestFactory
  Stream<DynamicTest> eachFaultIsReportedAndItsTwinIsNot() throws IOException {
    return ReportCases.in("async-reports.txt", AsyncTest::kernel);
  }

  @Test
  void aLoadLandsAtItsWait() {
    ByteBuffer out =
        run(
            """
            SETUP(1) FILL @%first LOAD(full) bar.sync 0; ld.shared.u32 %r0, [tile];
            WAIT(full, 0) ld.shared.u32 %r1, [tile]; st.global.v2.u32 [%out], {%r0, %r1};
            """);
    assertThat(Rig.ints(out, 2)).containsExactly(0x3c003c00, 0);
  }

  @Test
  void aStoreReadsAtOneWaitAndWritesAtTheOther() {
    ByteBuffer out =
        run(
            """
            FILL @!%first ret; STORE st.shared.u32 [tile], 7; cp.async.bulk.wait_group.read 0;
            st.shared.u32 [tile], 8; ld.global.u32 %r0, [%out]; cp.async.bulk.wait_group 0;
            st.global.u32 [%out+4], %r0;
            """);
    assertThat(Rig.ints(out, 3)).containsExactly(7, 0, 0x3c003c00);
  }

  @Test
  void aProductReadsAndWritesAtItsWait() {
    ByteBuffer out =
        run(
            """
            FILL mov.f32 %f0, -1.0; FENCE PRODUCT(0) COMMIT @%first st.global.f32 [%out], %f0;
            st.shared.u32 [tile], 0; AWAIT(0) @%first st.global.f32 [%out+4], %f0;
            """);
    assertThat(List.of(out.getFloat(0), out.getFloat(4))).containsExactly(-1f, 14f);
  }

  /** Compilers move accumulators that are in flight, and ptxas takes the moves out. */
  @Test
  void movesCarryResultsThatHaveNotCome() {
    String body =
        """
        FILL FENCE PRODUCT(0) COMMIT
        mov.f32 %f4, %f0; mov.f32 %f5, %f1; mov.f32 %f6, %f2; mov.f32 %f7, %f3;
        wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%f4, %f5, %f6, %f7}, %desc, %desc, 1, 1, 1, 0, 0;
        wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%f5, %f4, %f6, %f7}, %desc, %desc, 1, 1, 1, 0, 0;
        COMMIT @%first mov.f32 %f1, %f7; AWAIT(0) mad.wide.u32 %d0, %t, 16, %out;
        st.global.v4.f32 [%d0], {%f0, %f1, %f4, %f7};
        """;
    ByteBuffer out = Rig.buffer(Rig.BUFFER_BYTES);
    Rig.launch(kernel(body), Dim3.of(1), Dim3.of(128), out, LaunchOptions.SANITIZED);
    float[] sums = new float[8];
    out.asFloatBuffer().get(sums);
    assertThat(sums).containsExactly(16, 48, 48, 48, 16, 16, 48, 48);
  }

  @Test
  void aProfileCountsAWaitOnceAndACopyByItsSectors() {
    String body =
        """
        SETUP(1) @!%first bra GO; mov.u32 %r0, 0;
        SLOW: add.u32 %r0, %r0, 1; st.volatile.shared.u32 [empty], %r0; ld.volatile.shared.u32 %r0, [empty];
        setp.lt.u32 %p0, %r0, TRIPS; @%p0 bra SLOW; @%first LOAD(full)
        GO: WAIT(full, 0)
        """;
    Profile.Counts prompt = counts(body.replace("TRIPS", "10"));
    assertThat(List.of(prompt.globalLoads(), prompt.sectors())).containsExactly(1L, 64L);
    assertThat(counts(body.replace("TRIPS", "30")).threadInstructions())
        .isEqualTo(prompt.threadInstructions() + 20 * 5);
  }

  private static Profile.Counts counts(String body) {
    LaunchOptions profiled = new LaunchOptions(false, true);
    return Rig.launch(kernel(body), Dim3.of(1), Dim3.of(32), Rig.buffer(2048), profiled).total();
  }

  @Test
  void aGridIsMadeOfWholeClustersOfAtMostEight() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Rig.run(kernel("MEET"), Dim3.of(3), Dim3.of(1)))
        .withMessageContaining("whole clusters of (2, 1, 1)");
    Entry large = Rig.module("", ".reqnctapercluster 3, 3", "").entry("k");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Rig.run(large, new Dim3(3, 3, 1), Dim3.of(1)))
        .withMessageContaining("1 to 8 blocks");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          32 | 2d.shared::cta.global [tile], [%out+128, {0, 0}], [full]  | not the bytes of a tensor map
          32 | 2d.shared::cta.global [tile], [%out+32, {0, 0}], [full]   | not a multiple of 64
          32 | 1d.shared::cta.global [tile], [%out, {0}], [full]         | has 2 dimensions
          32 | 2d.shared::cta.global [tile+64], [%out, {0, 0}], [full]   | not a multiple of 128
          32 | 2d.shared::cta.global [tile+1920], [%out, {0, 0}], [full] | which has 2048 bytes
          32 | 2d.shared::cta.global [tile], [%out, {3, 0}], [full]      | not at element 3
          32 | 2d.shared::cta.global [tile], [%out, {0, 60}], [full]     | of an allocation of 4096 bytes
          64 | 2d.shared::cta.global [tile], [%out, {0, 0}], [full]      | narrower than their swizzle
          32 | 2d.global.shared::cta [%out, {0, -1}], [tile]             | negative index -1
          """)
  void anUndefinedTensorCopyIsRefused(int swizzle, String copy, String problem) {
    String signal = copy.contains("[full]") ? ".mbarrier::complete_tx::bytes [" : ".bulk_group [";
    Entry entry =
        kernel("SETUP(1) cp.async.bulk.tensor." + copy.replaceFirst(" \\[", signal) + ";");
    try (Simulator simulator = new Simulator()) {
      long address = simulator.allocate(4096);
      TiledTensor tensor =
          new TiledTensor(
              TiledTensor.Type.FLOAT32,
              address,
              List.of(16L, 99L),
              List.of(64L),
              List.of(8, 8),
              swizzle);
      simulator.write(address, ByteBuffer.wrap(tensor.encode()));
      assertThatExceptionOfType(SimulationException.class)
          .isThrownBy(
              () -> simulator.launch(entry, Dim3.of(1), Dim3.of(1), 0, Rig.pointer(address)))
          .withMessageContaining(problem);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "8, 1, 16, 8, 0, an address that is a multiple of 16",
    "0, 0, 16, 8, 0, extents from 1",
    "0, 1, 24, 8, 0, strides that are multiples of 16",
    "0, 1, 16, 264, 0, box sides from 1 to 256",
    "0, 1, 16, 4, 0, box rows that are a multiple of 16 bytes",
    "0, 1, 16, 8, 16, a swizzle of 0",
    "0, 1, 16, 32, 32, at most the swizzle's 32 bytes"
  })
  void aTensorMapKeepsCudasRules(
      long address, long extent, long stride, int side, int swizzle, String rule) {
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                new TiledTensor(
                    TiledTensor.Type.FLOAT16,
                    address,
                    List.of(extent, 1L),
                    List.of(stride),
                    List.of(side, 1),
                    swizzle))
        .withMessageContaining(rule);
  }
}
