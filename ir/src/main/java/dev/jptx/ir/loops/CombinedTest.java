package dev.jptx.ir.loops;

import dev.jptx.ir.Builder;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.Range;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Polynomial;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Tests whether all of some conditions hold, exactly, and with few comparisons where they are
 * checks of indices:
 *
 * <ul>
 *   <li>of {@code i} to {@code i + 3}, only {@code i} is compared, with a length less 3;
 *   <li>an index into several arrays is compared with the least of their lengths;
 *   <li>of several indices into one array, only the largest is compared, as an unsigned number.
 * </ul>
 */
final class CombinedTest {
  /** Indices that differ by less lie in one array only if all between them do. */
  private static final Range NEAR = new Range(-(1 << 20), 1 << 20);

  private record Neighbours(Polynomial base, Value length) {}

  private record Limit(Value length, long margin) {
    Value emit(Builder out) {
      return margin == 0 ? length : out.emit(Op.MAX, out.emit(Op.ADD, length, -margin), 0);
    }
  }

  private CombinedTest() {}

  static Value emit(Builder out, List<Value> conditions) {
    Value all = out.truth(true);
    Map<Neighbours, NavigableMap<Long, Value>> neighbours = new LinkedHashMap<>();
    Map<Polynomial, Value> indices = new LinkedHashMap<>();
    for (Value condition : conditions) {
      if (condition.is(Op.ULT) && isLength(condition.operand(1))) {
        Polynomial index = Polynomial.of(condition.operand(0));
        long offset = NEAR.contains(index.constant()) ? index.constant() : 0;
        neighbours
            .computeIfAbsent(
                new Neighbours(index.plus(-offset), condition.operand(1)), key -> new TreeMap<>())
            .put(offset, indices.computeIfAbsent(index, key -> condition.operand(0)));
      } else {
        all = out.emit(Op.AND, all, condition);
      }
    }

    Map<Value, List<Limit>> limits = new LinkedHashMap<>();
    neighbours.forEach(
        (key, byOffset) ->
            limits
                .computeIfAbsent(byOffset.firstEntry().getValue(), lowest -> new ArrayList<>())
                .add(new Limit(key.length, byOffset.lastKey() - byOffset.firstKey())));
    Map<List<Limit>, Value> largest = new LinkedHashMap<>();
    limits.forEach(
        (index, its) ->
            largest.merge(its, index, (a, b) -> out.emit(Op.SELECT, out.emit(Op.ULT, a, b), b, a)));
    for (Map.Entry<List<Limit>, Value> test : largest.entrySet()) {
      Value least =
          test.getKey().stream()
              .map(limit -> limit.emit(out))
              .reduce((a, b) -> out.emit(Op.MIN, a, b))
              .orElseThrow();
      all = out.emit(Op.AND, all, out.emit(Op.ULT, test.getValue(), least));
    }
    return all;
  }

  /** Whether it is the same throughout a launch, and not negative. */
  private static boolean isLength(Value value) {
    return value.aux() instanceof KernelParameter.Part part
        ? part.range().isNonNegative()
        : value.isConstant() && value.bits() >= 0;
  }
}
