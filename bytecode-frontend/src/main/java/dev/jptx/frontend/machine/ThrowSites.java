package dev.jptx.frontend.machine;

import dev.jptx.frontend.classfile.BytecodeBlock;
import dev.jptx.ir.Op;
import dev.jptx.ir.Site;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Numbers the places where exceptions are made. An exception carries its number through handlers,
 * so that it keeps its stack trace if it is thrown again.
 */
public final class ThrowSites {
  /** The number of an exception that the host makes, at a place unknown. */
  public static final int NONE = -1;

  private record Origin(String type, Site site) {}

  private record Handler(InlinedCall call, BytecodeBlock code, String type) {}

  private final List<Origin> origins = new ArrayList<>();
  private final Map<Origin, Integer> numbers = new HashMap<>();
  private final Map<Handler, Set<Integer>> arriving = new HashMap<>();
  private final Map<Value, Set<Integer>> merged = new HashMap<>();

  int number(String type, Site site) {
    return numbers.computeIfAbsent(
        new Origin(type, site),
        origin -> {
          origins.add(origin);
          return origins.size() - 1;
        });
  }

  Site site(int number) {
    return origins.get(number).site();
  }

  /** The numbers that a value can be, in order; none if they are not known. */
  Set<Integer> candidates(Value number) {
    if (number.isConstant()) {
      return number.isConstant(NONE) ? Set.of() : Set.of((int) number.bits());
    }
    if (number.is(Op.SELECT)) { // two exceptions that a loop has fused
      Set<Integer> both = new TreeSet<>(candidates(number.operand(1)));
      Set<Integer> others = candidates(number.operand(2));
      if (both.isEmpty() || others.isEmpty()) {
        return Set.of();
      }
      both.addAll(others);
      return both;
    }
    return merged.getOrDefault(number, Set.of());
  }

  /** Notes an exception on its way to a handler. */
  void send(InlinedCall call, BytecodeBlock code, String type, Value number) {
    arriving
        .computeIfAbsent(new Handler(call, code, type), any -> new TreeSet<>())
        .addAll(candidates(number));
  }

  /** Notes the value that the numbers of those exceptions have merged into. */
  void arrive(InlinedCall call, BytecodeBlock code, String type, Value number) {
    Set<Integer> candidates = arriving.get(new Handler(call, code, type));
    if (candidates != null) {
      setCandidates(number, candidates);
    }
  }

  void setCandidates(Value number, Set<Integer> candidates) {
    merged.put(number, new TreeSet<>(candidates));
  }
}
