package dev.jptx.conformance.fuzz;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Makes one to three changes to a text or to bytes. */
record Damage(SplittableRandom random) {
  private static final Pattern TOKEN = Pattern.compile("\\.?[%$\\w]+|\\S");
  private static final List<String> NUMBERS =
      List.of(
          "0",
          "1",
          "2",
          "3",
          "7",
          "-1",
          "16",
          "33",
          "64",
          "255",
          "1025",
          "65536",
          "1000000",
          "2147483647",
          "-2147483648",
          "4294967296",
          "1099511627776",
          "9223372036854775807",
          "99999999999999999999",
          "0x",
          "010",
          "1e9",
          "0f7FC00000",
          "1.5");

  /** Enough to overflow the stack of a parser that recurses without a limit. */
  private static final int DEEP = 20_000;

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  int changes() {
    return random.nextBoolean() ? 1 : random.nextInt(1, 4);
  }

  /** New words come from the text itself and from {@code vocabulary}. */
  String to(String text, String vocabulary) {
    for (int i = changes(); i > 0 && !text.isBlank(); i--) {
      text =
          random.nextInt(4) == 0
              ? toLines(text)
              : toToken(text, random.nextBoolean() ? text : vocabulary);
    }
    return text;
  }

  private String toLines(String text) {
    List<String> lines = new ArrayList<>(text.lines().toList());
    int at = random.nextInt(lines.size());
    switch (random.nextInt(4)) {
      case 0 -> lines.remove(at);
      case 1 -> lines.add(at, pick(lines));
      case 2 -> Collections.swap(lines, at, random.nextInt(lines.size()));
      default -> {
        return text.substring(0, random.nextInt(text.length()));
      }
    }
    return String.join("\n", lines) + "\n";
  }

  private String toToken(String text, String donor) {
    List<MatchResult> tokens = TOKEN.matcher(text).results().toList();
    if (tokens.isEmpty()) {
      return text;
    }
    int kind = random.nextInt(20);
    MatchResult token = kind < 6 ? like("0", tokens) : pick(tokens);
    List<MatchResult> others = TOKEN.matcher(donor).results().toList();
    String old = token.group();
    String replacement =
        kind < 6
            ? pick(NUMBERS)
            : switch (kind) {
              case 6, 7 -> "";
              case 8 -> pick(others).group();
              case 9 -> old + " " + pick(others).group();
              case 10 -> old + (char) random.nextInt(random.nextBoolean() ? 128 : 65536);
              case 11 -> old.substring(random.nextInt(old.length())) + random.nextInt(10);
              case 12 -> nested(text, token);
              default -> like(old, others).group();
            };
    return text.substring(0, token.start()) + replacement + text.substring(token.end());
  }

  /** The token within many of whatever starts there, closed again or not. */
  private String nested(String text, MatchResult token) {
    if (text.length() > DEEP) {
      return token.group();
    }
    String start =
        text.substring(
            token.start(), Math.min(text.length(), token.start() + random.nextInt(1, 8)));
    List<String> ends =
        pick(
            List.of(
                List.of(start, ""),
                List.of("(", ")"),
                List.of("{", "}"),
                List.of("[", "]"),
                List.of("-", "")));
    return ends.get(0).repeat(DEEP) + token.group() + ends.get(1).repeat(DEEP);
  }

  /** If it can be found, a number for a number, a modifier for a modifier, and so on. */
  private MatchResult like(String model, List<MatchResult> tokens) {
    MatchResult token = pick(tokens);
    for (int i = 0; i < 50 && sort(token.group()) != sort(model); i++) {
      token = pick(tokens);
    }
    return token;
  }

  private static char sort(String token) {
    char first = token.charAt(0);
    return Character.isDigit(first)
        ? '0'
        : Character.isLetter(first) ? 'a' : first == '.' || first == '%' ? first : ',';
  }

  byte[] to(byte[] original) {
    byte[] bytes = original.clone();
    for (int i = changes(); i > 0 && bytes.length > 0; i--) {
      int at = random.nextInt(bytes.length);
      switch (random.nextInt(20)) {
        case 0 -> bytes = Arrays.copyOf(bytes, at);
        case 1 -> System.arraycopy(bytes, at + 1, bytes, at, bytes.length - at - 1);
        case 2, 3 ->
            Arrays.fill(
                bytes,
                at,
                Math.min(bytes.length, at + random.nextInt(1, 5)),
                pick(List.of((byte) 0, (byte) 0x7f, (byte) -1)));
        case 4, 5, 6, 7 -> bytes[at] = bytes[random.nextInt(bytes.length)];
        case 8, 9, 10, 11 -> bytes[at] = (byte) random.nextInt();
        case 12, 13, 14, 15 -> bytes[at] = (byte) (bytes[at] + random.nextInt(-3, 4));
        default -> bytes[at] = (byte) (bytes[at] ^ 1 << random.nextInt(8));
      }
    }
    return bytes;
  }
}
