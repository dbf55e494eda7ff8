package dev.jptx.conformance.hostdata;

import static dev.jptx.Gpu.globalIdX;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.jptx.IntArray;
import dev.jptx.Kernel;
import dev.jptx.conformance.OnEveryDevice;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Static data of any shape. */
class StaticsTest extends OnEveryDevice<StaticsTestLauncher> {
  StaticsTest() {
    super(StaticsTestLauncher::new);
  }

  static final class Point {
    int x = 1;
  }

  private static int rounds;
  private static int[] results;
  static final Point ORIGIN = new Point();
  static final Point[] CORNERS = {new Point(), ORIGIN};

  @Kernel
  static void changeable(IntArray out) {
    int i = globalIdX();
    out.set(i, rounds + 10 * ORIGIN.x + 100 * CORNERS[i].x + (CORNERS[i] == ORIGIN ? 1000 : 0));
  }

  @Test
  void aQueuedLaunchSeesFieldsAsTheyWere() {
    IntArray before = device.ints(2);
    IntArray after = device.ints(2);
    rounds = 1;
    ORIGIN.x = 2;
    kernels.changeable(threads(2), before);
    rounds = 3;
    ORIGIN.x = 4;
    kernels.changeable(threads(2), after);
    assertThat(before.toArray()).containsExactly(121, 1221);
    assertThat(after.toArray()).containsExactly(143, 1443);
  }

  @Kernel
  static void fill() {
    results[globalIdX()] = globalIdX() + 1;
  }

  @Test
  void aStaticArrayIsCopiedBack() {
    results = new int[2];
    kernels.fill(threads(2));
    assertThat(results).containsExactly(1, 2);
  }

  private static final int[] STEPS = new int[4];

  @Kernel
  static void accumulate(int[] out) {
    for (int i = 1; i < out.length; i++) {
      out[i] = STEPS[i - 1] + 1;
    }
  }

  @Test
  void aStaticTableShowsTheStoresToAnArgumentThatIsTheSameArray() {
    Arrays.fill(STEPS, 0);
    kernels.accumulate(ONE, STEPS);
    assertThat(STEPS).containsExactly(0, 1, 2, 3);
  }

  interface Scale {
    int of(int x);
  }

  record Times(int factor) implements Scale {
    @Override
    public int of(int x) {
      return factor * x;
    }
  }

  enum Fixed implements Scale {
    NEGATE;

    @Override
    public int of(int x) {
      return -x;
    }
  }

  static Scale choose(int kind) {
    return kind == 0 ? Fixed.NEGATE : kind < 0 ? x -> x + kind : new Times(kind);
  }

  static final class Strategy {
    static Scale scale = choose(2);
  }

  @Kernel
  static void scaled(int[] a) {
    a[0] = Strategy.scale.of(a[0]);
  }

  @Test
  void theLaunchPicksAmongTheClassesThatTheInitializerCanGive() {
    int[] a = {5};
    for (int kind : new int[] {3, 0, -7}) {
      Strategy.scale = choose(kind);
      kernels.scaled(ONE, a);
    }
    assertThat(a).containsExactly(-22);

    Strategy.scale =
        new Scale() {
          @Override
          public int of(int x) {
            return 0;
          }
        };
    assertThatIllegalArgumentException()
        .isThrownBy(() -> kernels.scaled(ONE, a))
        .withMessageContainingAll("Strategy.scale is a ", "compiled for", "StaticsTest$Times");
  }

  interface Stretch {
    int of(int x);
  }

  static final class TwoLambdas {
    static Scale scale = pick(2);

    static Scale pick(int kind) {
      return kind < 0 ? x -> x + 1 : new Times(kind);
    }

    /** Its call site has one of the two types, and only names the other. */
    static Object marked() {
      return (Scale & Stretch) x -> x * 100;
    }
  }

  @Kernel
  static void scaledByOneOfTwo(int[] a) {
    a[0] = TwoLambdas.scale.of(a[0]);
  }

  @Test
  void aLambdaOfAnIntersectionIsNotTakenForItsNeighbour() {
    TwoLambdas.scale = (Scale) TwoLambdas.marked();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> kernels.scaledByOneOfTwo(ONE, new int[1]))
        .withMessageContaining("TwoLambdas.scale is a lambda");
  }

  static final class Kind {
    static final Kind FIXED = new Kind();
    static final Kind FLOATING = new Kind();
    static final Kind DEFAULT = FLOATING;
  }

  static final Times TWICE = new Times(2);
  static final List<Times> FACTORS = List.of(new Times(2), TWICE, new Times(5));
  static final List<Integer> PRIMES = List.of(2, 3, 5);
  static final Set<Character> VOWELS = Set.of('a', 'b');
  static final Map<Fixed, double[]> ROWS = Map.of(Fixed.NEGATE, new double[] {7, 8, 9});
  static final Map<Times, Long> COSTS = Map.of(new Times(1), 40L);
  static Map<Integer, Double> prices;

  @Kernel
  @SuppressWarnings("ReferenceEquality") // What is under test.
  static void lookUp(double[] out) {
    int i = globalIdX();
    int at = 8 * i;
    Kind kind = i > 0 ? Kind.FIXED : Kind.FLOATING;
    out[at] = kind == Kind.DEFAULT ? 1 : 0;
    out[at + 1] = FACTORS.get(i).of(PRIMES.get(i));
    out[at + 2] = FACTORS.get(i) == TWICE ? 1 : 0;
    out[at + 3] = PRIMES.indexOf(i + 2) + (VOWELS.contains((char) ('a' + i)) ? 10 : 0);
    out[at + 4] = prices.getOrDefault(i, -1.0);
    out[at + 5] = ROWS.get(Fixed.NEGATE)[i];
    Long cost = COSTS.get(new Times(i));
    out[at + 6] = cost == null ? 0 : cost;
    PRIMES.forEach(prime -> out[at + 7] += prime);
  }

  @Test
  void constantsHaveIdentityAndCollectionsAreRead() {
    prices = Map.of(0, 0.5, 2, 2.5);
    assertThat(assertAgrees(new double[24], (k, out) -> k.lookUp(threads(3), out)))
        .startsWith(1, 4, 0, 10, 0.5, 7, 0, 10, 0, 6, 1, 11, -1, 8, 40, 10);

    prices = new TreeMap<>(prices);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> kernels.lookUp(ONE, new double[8]))
        .withMessageContaining("prices is a java.util.TreeMap");
  }
}
