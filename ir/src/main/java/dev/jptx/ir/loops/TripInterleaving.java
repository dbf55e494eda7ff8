package dev.jptx.ir.loops;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Aliasing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Interleaves the trips of an unrolled loop. A stage is the loads that are safe so far, and then
 * one test of all the checks that those allow; everything with an effect comes after the last
 * stage.
 */
final class TripInterleaving {
  private static final int LAST = Integer.MAX_VALUE;

  private final Builder out;
  private final List<Value> all = new ArrayList<>();
  private final List<Value> effects = new ArrayList<>();
  private final Map<Value, Integer> stages = new HashMap<>();
  private final Set<Value> emitted = new HashSet<>();

  /** The first stage at which all checks have passed that the next instruction may rest on. */
  private int checked;

  private TripInterleaving(Builder out) {
    this.out = out;
  }

  /** A failed test jumps to {@code fallback}. False if a check depends on an effect. */
  static boolean emit(
      Builder out,
      List<List<Value>> trips,
      Aliasing aliasing,
      Set<KernelParameter> separate,
      BasicBlock fallback) {
    TripInterleaving staging = new TripInterleaving(out);
    for (List<Value> trip : trips) {
      staging.assign(trip, aliasing);
      staging.effects.removeIf(
          effect ->
              effect.is(Op.STORE)
                  && separate.stream()
                      .anyMatch(array -> array.equals(Aliasing.parameterOf(effect.operand(0)))));
    }
    if (staging.all.stream()
        .anyMatch(value -> value.is(Op.CHECK) && staging.stageOf(value) == LAST)) {
      return false;
    }
    staging.stages.values().stream()
        .filter(stage -> stage != LAST)
        .distinct()
        .sorted()
        .forEach(stage -> staging.emitStage(stage, fallback));
    staging.all.stream().filter(value -> !value.is(Op.CHECK)).forEach(staging::emitOnce);
    return true;
  }

  /** Whether some checks of this code would share a test. */
  static boolean savesTests(Builder out, List<Value> code, Aliasing aliasing) {
    TripInterleaving staging = new TripInterleaving(out);
    staging.assign(code, aliasing);
    List<Integer> stages =
        code.stream().filter(value -> value.is(Op.CHECK)).map(staging::stageOf).toList();
    return !stages.contains(LAST) && Set.copyOf(stages).size() < stages.size();
  }

  private void assign(List<Value> trip, Aliasing aliasing) {
    checked = out.kernel().checksGuardLaterTrips() ? checked : 0;
    for (Value value : trip) {
      int stage = value.operands().stream().mapToInt(this::stageOf).max().orElse(0);
      if (value.is(Op.CHECK)) {
        stage = stageOf(value.operand(0));
        checked = Math.max(checked, stage == LAST ? LAST : stage + 1);
      } else if (value.is(Op.LOAD)
          ? effects.stream().anyMatch(earlier -> aliasing.mayOverwrite(earlier, value))
          : !value.op().isPure()) {
        stage = LAST;
      } else if (!value.op().isCheap()) {
        stage = Math.max(stage, checked); // a load or a division may rest on those checks
      }
      stages.put(value, stage);
      all.add(value);
      if (!value.op().isRemovableWhenUnused()) {
        effects.add(value);
      }
    }
  }

  private int stageOf(Value value) {
    return stages.getOrDefault(value, 0);
  }

  private void emitStage(int stage, BasicBlock fallback) {
    List<Value> current = all.stream().filter(value -> stageOf(value) == stage).toList();
    current.stream().filter(value -> value.is(Op.LOAD)).forEach(this::emitOnce);
    List<Value> conditions = new ArrayList<>();
    for (Value check : current) {
      if (check.is(Op.CHECK)) {
        emitOnce(check.operand(0));
        out.at(check.site());
        conditions.add(check.operand(0));
      }
    }
    Value passes = CombinedTest.emit(out, conditions);
    if (!passes.isConstant(1)) {
      out.goOnIf(passes, fallback, List.of());
    }
  }

  /** Emits an instruction of the trips, after those that it uses. */
  private void emitOnce(Value value) {
    if (stages.containsKey(value) && emitted.add(value)) {
      value.operands().forEach(this::emitOnce);
      out.block().body().add(value);
    }
  }
}
