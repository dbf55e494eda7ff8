package dev.jptx.benchmarks.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.jptx.benchmarks.measure.CountedWork.Pass;
import dev.jptx.benchmarks.measure.CountedWork.Unit;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The rule of counting, on listings short enough to count by eye. */
class CountedWorkTest {
  private static final CountedWork STORES = CountedWork.eachThread(Unit.stored(4));

  private static final String UNROLLED =
      """
      MOV R0, RZ
      main:
      LDG.E.64 R4, [R2.64]
      LDG.E.U8 R6, [R2.64+0x8]
      FFMA R0, R5, R5, R0
      LDG.E R7, [R2.64+0xc]
      FFMA R0, R4, R7, R0
      @P0 BRA `(main)
      rest:
      LDG.E R4, [R2.64]
      FFMA R0, R4, R4, R0
      IADD3 R2, R2, 0x4, RZ
      @P0 BRA `(rest)
      write:
      FFMA R0, R0, R0, R0
      STG.E [R2.64], R0
      @P0 BRA `(write)
      EXIT
      """;

  @Test
  void aThreadTakesTheVectorAndNeitherTheTailNorTheEarlyExit() {
    String text =
        """
        @P0 EXIT
        @P1 BRA `(vector)
        STG.E [R2.64], R4
        STG.E [R2.64+0x4], R5
        EXIT
        vector:
        STG.E.64 [R2.64], R4
        EXIT
        """;
    assertThat(opcodes(STORES, text)).containsExactly("EXIT", "BRA", "STG.E.64", "EXIT");
    assertThat(passes(STORES, text).get(0).instructionsPerElement()).isEqualTo(2);
  }

  @Test
  void faultsCallsAndShortcutsAreCold() {
    String text =
        """
        @P0 BRA `(fault)
        @P1 BRA `(divided)
        FFMA R0, R0, R0, R0
        CALL.REL.NOINC `(slow)
        divided:
        BRA P2, `(special)
        DFMA R0, R0, R0, R0
        special:
        STG.E [R2.64], R0
        EXIT
        fault:
        ATOMG.E.CAS.STRONG.GPU PT, R0, [R2], R4, R5
        STG.E.128 [R2.64], R4
        EXIT
        """;
    assertThat(opcodes(STORES, text)).containsExactly("BRA", "BRA", "BRA", "DFMA", "STG.E", "EXIT");
  }

  @Test
  void eachPassCountsItsMainLoop() {
    List<Pass> passes = passes(CountedWork.eachTrip(Unit.one("FFMA"), Unit.stored(4)), UNROLLED);
    assertThat(passes).map(Pass::instructionsPerElement).containsExactly(3.0, 3.0);
    assertThat(passes).map(Pass::elements).containsExactly(2.0, 1.0);
    assertThat(passes).map(Pass::bytesInFlight).containsExactly(9, 0);
  }

  @Test
  void aLoopIsNeverCountedAsStraightCode() {
    assertThatIllegalStateException().isThrownBy(() -> passes(STORES, UNROLLED));
  }

  @Test
  void aThreadIsChargedForTheTripsThatItsElementNeeds() {
    String text =
        """
        MOV R0, RZ
        again:
        FADD R0, R0, R1
        FADD R0, R0, R2
        @P0 BRA `(again)
        STG.E [R2.64], R0
        EXIT
        """;
    CountedWork eightSums = CountedWork.eachThread(Unit.stored(4), Unit.one("FADD").times(8));
    assertThat(passes(eightSums, text)).map(Pass::instructionsPerElement).containsExactly(6.0, 9.0);
  }

  @Test
  void aNeedlessLoadEarnsNothing() {
    List<Pass> passes = passes(CountedWork.eachTrip(Unit.loaded(8)), UNROLLED);
    assertThat(passes).map(Pass::instructionsPerElement).containsExactly(6.0);
  }

  private static List<String> opcodes(CountedWork work, String text) {
    return passes(work, text).get(0).path().stream().map(Instruction::opcode).toList();
  }

  private static List<Pass> passes(CountedWork work, String text) {
    return work.passesIn(new Listing(text.replaceAll("(?m)^.*[^:\n]$", "/*0000*/ $0 ;")));
  }
}
