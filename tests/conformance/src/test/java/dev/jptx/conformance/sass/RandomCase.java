package dev.jptx.conformance.sass;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Writes a few statements of integer Java that invite ptxas's rewrites. They never throw. They read
 * {@code n}, the thread's {@code i} and the elements at {@code at}, and store to those.
 *
 * <p>In a template, {@code $e} is an expression, {@code $o} one of the other width, {@code $v} a
 * variable, {@code $a} one that may be assigned, {@code $c} a constant, {@code $d} a divisor,
 * {@code $k} a shift count, {@code $b} a condition, {@code $f} a false one, {@code $s} a statement,
 * {@code $t} a store, {@code $j} a loop's counter, {@code $T} the type and {@code $B} its box.
 * {@code $u} is {@code u} as that type, and {@code $=} repeats the latest expression.
 */
final class RandomCase {
  private static final Pattern HOLE = Pattern.compile("\\$(.)");

  private static final List<String> EXPRESSIONS =
      templates(
          """
          $e + $e;  $e + $e + $e;  $e - $e;  $e + $c;  $c - $e;  $e * $e;  $e * $c;  $e * $=
          $e + $= + $= + $=;  $v + $e + $= + $=;  $v - $e - $= - $=;  $e - ($= + $e)
          - $e;  - $e;  ~$e;  ~$e + 1;  $e * -1;  ($v << $k) + $e + $c;  2 * $v + $e + $v
          $c - $u;  - $u;  ~$u;  $u * $v;  $v - $u;  ($v << 13) + ($e >>> 19) + $v;  ($e >>> 1 | $v << 31) + $v
          $e & $e;  $e | $e;  $e ^ $e;  $e & $c;  $e | $c;  $e ^ $c;  $e & 1;  $e >>> $k & 1
          $e << $k;  $e >> $k;  $e >>> $k;  $e >> $k;  $e >>> $k;  $e << $e;  $e >> $e;  $e >>> $e
          - $e >>> $k;  - $e >> $k;  ($e | $c) >> $k;  ($e | $c) << $k;  ($e & $c) - $c >> $k
          (($e | 1) << $k) * (($e | 1) << $k);  $B.rotateLeft($e, $k);  $B.rotateRight($e, (int) $e)
          $e / $d;  $e % $d;  ($e & $c) / $d;  $B.divideUnsigned($e, $d);  Math.floorMod($e, $d)
          $B.remainderUnsigned($e, $d);  Math.floorDiv($e, $d)
          ($T) ((long) $e * $e >> 32);  ($T) (($e & 0xffffffffL) * ($c & 0xffffffffL) >>> 32)
          ($T) Math.multiplyHigh($e, $c);  ($T) $o;  ($T) $o;  ($T) ($o & 0xffffffffL)
          $b ? $c : $c;  $b ? $c : $c;  $b ? $e : $e;  $b ? $e : $c;  ($T) ($b ? -1 : 0)
          ($T) ($b ? 1 : 0);  Math.min($e, $e);  Math.max($e, $e);  Math.max($e, $c);  Math.abs($e)
          ($T) (byte) $e;  ($T) (short) $e;  ($T) (char) $e;  ($T) $B.signum($e)
          ($T) $B.bitCount($e);  ($T) $B.numberOfLeadingZeros($e);  $B.reverse($e)
          ($T) $B.numberOfTrailingZeros($e);  $B.reverseBytes($e);  $B.highestOneBit($e)
          """);

  /** Each is close to a known fault, so that the search meets its other forms. */
  private static final List<String> AIMED_EXPRESSIONS =
      templates(
          """
          $v + ($e & 1023) / 10 + ($= & 1023) / 10 + ($= & 1023) / 10 + ($= & 1023) / 10
          ($v << 13) + (- $e >>> 19) + $v;  ($v << 1) + ($v - $e >>> 31) + $v
          ($e | 0x80000000) >> $k & $c;  ($e | $c) << $k >> $k & $c;  ($e ^ $c) >> $k >>> 30
          (($e | 1) << 20) * (($e | 1) << 13) & 2;  ($e << 16) * ($= << 16) & 1 << $k
          """);

  /** A quotient by a variable is long, so it is rare. */
  private static final List<String> RARE_EXPRESSIONS =
      templates("$e / ($e | 1);  $e % ($e | 1);  $B.divideUnsigned($e, $e | 1)");

  private static final List<String> CONDITIONS =
      templates(
          """
          $v == $c;  $v != $c;  $v == $c;  $v != $c;  $e == $e;  $e != 0;  $e < $e;  $e <= $c
          $e >= $c;  $e < 0;  $v < $v;  $v >= $v;  $B.compareUnsigned($v, $v) < 0
          $B.compareUnsigned($e, $e) >= 0;  $B.compareUnsigned($c, $e) < 0;  ($e & $c) == 0
          $b && $b;  $b || $b;  $b & $b;  $b ^ $b;  $f;  $v == $c || $f;  $v != $c && !$f
          """);

  /** False, but it takes known bits to see that. So ptxas finds constants that jptx did not. */
  private static final List<String> NEVER =
      templates(
          "($v | 8) == 2;  ($v & 5) == 2;  (($v | 8) & 8 ^ 8) == 2;  (($v << 1 | 1) & 1) == 0");

  private static final List<String> STATEMENTS =
      templates(
          """
          $a = $e;;  $a = $e;;  $a += $e;;  $a = $c;;  if ($b) { $s };  if ($b) { $t $s }
          if ($b) { $t $s } else { $s };  if ($b) { $s $s } else { $t $s };  $s $s
          u = $c; if ($b) { $t u = $c; };  if (x == $c) { $t $a = $e; }
          if (x != $c) { $t } else { $a = ~x ^ $e; };  if (x != $c) { $t } else { $a = $v - x; }
          for (int $j = 0; $j < n; $j++) { $s };  for (int $j = 0; $j < n; $j++) { $a += $e; }
          for (int $j = 0; $j < $k; $j++) { $s };  for (int $j = i & 7; $j != 0; $j--) { $s }
          for (int $j = (i | 8) & 8; $j != 0; $j--) { $s };  u = (x | 8) & 8 ^ 8 | $c;
          if ($f) { $t u = $e; } $s;  for (int $j = 0; $j < 40; $j++) { $s }
          if ($v < $v) { if ($B.compareUnsigned($v, $v) < 0) { $t } else { $s } } else { $s }
          for (int $j = 0; $j < n; $j++) { if ($b) break; $s }
          """);

  private static final List<Integer> DIVISORS = List.of(2, 3, 3, 5, 7, 8, 10, -3, -4, 641, 1 << 20);
  private static final List<Integer> COUNTS = List.of(1, 2, 3, 4, 8, 13, 16, 19, 20, 24, 31);

  private final Random random;
  private final boolean isLong;
  private final List<String> counters = new ArrayList<>();
  private int loops;

  private RandomCase(long seed) {
    // The first numbers of neighbouring seeds are alike.
    random = new Random(new Random(seed).nextLong());
    isLong = random.nextInt(4) == 0;
  }

  /** One line. */
  static String of(long seed) {
    RandomCase writer = new RandomCase(seed);
    String start =
        writer.isLong
            ? "long x = longs.get(at), y = ints.get(at), u = $c; "
            : "int x = ints.get(at), y = (int) longs.get(at), u = $c; ";
    String body = writer.pick(List.of("", "$s ", "$s ", "$s $s "));
    String result = writer.pick(List.of("$e", "$e", "u + $e", "x ^ y ^ u"));
    String end = (writer.isLong ? "longs" : "ints") + ".set(at, " + result + ");";
    return writer.fill(start + body + end, writer.isLong, 2 + writer.random.nextInt(2));
  }

  private static List<String> templates(String text) {
    return List.of(text.strip().split(";  |\n"));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String fill(String template, boolean wide, int depth) {
    String counter = template.contains("$j") ? "j" + loops++ : null;
    if (counter != null) {
      counters.add(counter);
    }
    StringBuilder text = new StringBuilder();
    String latest = "";
    Matcher hole = HOLE.matcher(template);
    while (hole.find()) {
      String part =
          switch (hole.group(1)) {
            case "e" -> expression(wide, depth - 1);
            case "=" -> latest;
            case "o" -> expression(!wide, depth - 1);
            case "v" -> variable(wide);
            case "u" -> inWidth("u", wide);
            case "a" -> pick(List.of("x", "y", "u", "u"));
            case "c" -> constant(wide);
            case "d" -> "(" + pick(DIVISORS) + (wide ? "L)" : ")");
            case "k" -> String.valueOf(pick(COUNTS) + (wide && random.nextBoolean() ? 32 : 0));
            case "b" -> "(" + fill(depth > 0 ? pick(CONDITIONS) : "$v < $v", wide, depth - 1) + ")";
            case "f" -> "(" + fill(pick(NEVER), wide, depth) + ")";
            case "s" -> statement(depth);
            case "t" -> isLong ? "ints.set(at, 5);" : "longs.set(at, 5);";
            case "j" -> counter;
            case "T" -> wide ? "long" : "int";
            case "B" -> wide ? "Long" : "Integer";
            default -> throw new IllegalArgumentException(template);
          };
      latest = hole.group(1).equals("e") ? part : latest;
      hole.appendReplacement(text, part);
    }
    counters.remove(counter);
    return hole.appendTail(text).toString();
  }

  private String statement(int depth) {
    String template = depth > 1 ? pick(STATEMENTS) : pick(STATEMENTS.subList(0, 4));
    if (template.contains("$j") && !counters.isEmpty()) {
      return statement(depth);
    }
    return fill(template, isLong, template.contains("$s") ? depth - 1 : depth + 1);
  }

  private String expression(boolean wide, int depth) {
    if (depth < 0 || random.nextInt(4) == 0) {
      return variable(wide);
    }
    int percent = random.nextInt(100);
    String template =
        pick(percent < 1 ? RARE_EXPRESSIONS : percent < 15 ? AIMED_EXPRESSIONS : EXPRESSIONS);
    return "(" + fill(template, wide, depth) + ")";
  }

  private String variable(boolean wide) {
    List<String> names = new ArrayList<>(List.of("x", "x", "x", "y", "u", "n", "i"));
    names.addAll(counters);
    return inWidth(pick(names), wide);
  }

  private String inWidth(String name, boolean wide) {
    boolean nameIsLong = isLong && "xyu".contains(name);
    return nameIsLong == wide ? name : (wide ? "(long) " : "(int) ") + name;
  }

  private String constant(boolean wide) {
    if (!wide) {
      return "%#x".formatted(word());
    }
    return "%#xL".formatted(random.nextBoolean() ? word() : ThreadState.pair(word(), word()));
  }

  private int word() {
    return switch (random.nextInt(12)) {
      case 0 -> random.nextInt();
      case 1 -> 1 << random.nextInt(32);
      case 2 -> -1;
      case 3 -> pick(List.of(0, 0x3f800000, 0x7fffffff));
      default -> pick(Inputs.EDGES);
    };
  }
}
