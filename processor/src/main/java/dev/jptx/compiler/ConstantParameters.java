package dev.jptx.compiler;

import dev.jptx.frontend.Frontend;
import dev.jptx.frontend.KernelSpec;
import dev.jptx.frontend.Problem;
import dev.jptx.frontend.Translation;
import java.util.EnumSet;
import java.util.Set;
import java.util.TreeSet;

/** Finds the {@code @Specialize} parameters that a kernel needs as constants, as to size arrays. */
final class ConstantParameters {
  private static final Set<Problem> NEED_CONSTANTS =
      EnumSet.of(
          Problem.ARRAY_LENGTH,
          Problem.SHARED_LENGTH,
          Problem.BAD_PTX,
          Problem.TENSOR_MAP,
          Problem.TILE_SHAPE);

  /** A translation, and the indices of the parameters that it takes as constants. */
  record Choice(Translation translation, Set<Integer> constants) {}

  private ConstantParameters() {}

  /** Translates with as few of them as will do, so that the others still take any value. */
  static Choice translate(Frontend frontend, KernelSpec spec) {
    Translation best = frontend.translate(spec);
    Set<Integer> constants = new TreeSet<>();
    for (int i = 0; i < spec.parameters().size(); i++) {
      if (!spec.parameters().get(i).specialized().isEmpty()) {
        constants.add(i);
      }
    }
    if (constants.isEmpty() || !needsConstants(best)) {
      return new Choice(best, Set.of());
    }
    best = frontend.translate(spec.withConstants(Set.copyOf(constants)));
    for (Integer candidate : new TreeSet<>(constants)) {
      if (constants.size() > 1 && best.findings().isEmpty()) {
        constants.remove(candidate);
        Translation without = frontend.translate(spec.withConstants(Set.copyOf(constants)));
        if (without.findings().isEmpty()) {
          best = without;
        } else {
          constants.add(candidate);
        }
      }
    }
    return new Choice(best, constants);
  }

  private static boolean needsConstants(Translation translation) {
    return translation.findings().stream()
        .anyMatch(finding -> NEED_CONSTANTS.contains(finding.problem()));
  }
}
