package dev.jptx.ir.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.ir.Special;
import java.util.List;
import org.junit.jupiter.api.Test;

class PreconditionsTest {
  @Test
  void onlyTheStrictestMultipleOfEachNumberIsNamed() {
    Preconditions preconditions = new Preconditions(List.of());
    Formula x = preconditions.formulas().threads(Special.Axis.X);
    Formula y = preconditions.formulas().threads(Special.Axis.Y);
    preconditions.requireMultiple("x of 8", x, 8);
    preconditions.requireMultiple("x of 16", x, 16);
    preconditions.requireMultiple("x of 4", x, 4);
    preconditions.requireMultiple("y of 4", y, 4);
    assertThat(preconditions.reasons()).containsExactly("x of 16", "y of 4");
  }

  @Test
  void ofRequirementsThatDifferInConstantsTheStrictestStays() {
    for (int a = -2; a <= 2; a++) {
      for (int b = -2; b <= 2; b++) {
        Preconditions preconditions = new Preconditions(List.of());
        Formulas formulas = preconditions.formulas();
        Formula x = formulas.threads(Special.Axis.X);
        Formula y = formulas.threads(Special.Axis.Y);
        preconditions.requireAtMost("plain", x, y);
        preconditions.requireAtMost(
            "shifted",
            formulas.apply(Formula.Operator.ADD, x, a),
            formulas.apply(Formula.Operator.ADD, y, b));
        assertThat(preconditions.reasons()).containsExactly(a > b ? "shifted" : "plain");
      }
    }
  }
}
