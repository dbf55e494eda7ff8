package dev.jptx.conformance.random;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The rules in the {@code .grammar} files. A name starts a rule or adds to it, and each indented
 * line is one of its forms. The first form is the simplest, and must lead to an end.
 *
 * <ul>
 *   <li>{@code 3: form} is three times as likely.
 *   <li>{@code $name} is any form of that rule; {@code family/name} replaces it for a {@link
 *       Family}.
 *   <li>{@code name ~value} and {@code name ~block} count toward a family's two depths, and {@code
 *       name ~loop} is the body of a loop.
 *   <li>{@code <T>} and the other {@link #TYPES} stand for each of theirs in a name, and for any
 *       one in a form. {@code ^int} is {@code Int}.
 *   <li>{@code local name} has a variable's declaration, and then what adds it to the results.
 *   <li>{@code %word} is filled in by {@link Node} or {@link Program}.
 * </ul>
 */
final class Grammar {
  static final Map<String, List<String>> TYPES = new LinkedHashMap<>();

  static {
    TYPES.put("<T>", List.of("int", "long", "float", "double", "byte", "short", "char", "boolean"));
    TYPES.put("<N>", List.of("int", "long", "float", "double", "byte", "short", "char"));
    TYPES.put("<W>", List.of("int", "long", "float", "double"));
    TYPES.put("<V>", List.of("int", "long", "double"));
    TYPES.put("<U>", TYPES.get("<V>"));
    TYPES.put("<Z>", List.of("int", "long"));
    TYPES.put("<F>", List.of("float", "double"));
    TYPES.put("<S>", List.of("byte", "short", "char"));
    TYPES.put("<R>", List.of("Pair", "Triple", "Quad", "Mixed"));
  }

  /** A form is listed as often as its weight says. */
  record Rule(String nesting, List<String> forms) {}

  private static final Pattern WEIGHTED = Pattern.compile(" +(?:(\\d+): )?(.*)");
  private static final String LOCAL = "local ";
  private static final Map<String, Rule> RULES = new HashMap<>();

  /** In the order of their declarations. */
  static final Map<String, List<String>> LOCALS = new LinkedHashMap<>();

  static {
    for (String file : List.of("values", "statements", "objects", "data", "families", "ranges")) {
      String text = read(file + ".grammar").replaceAll("(?m)^(#.*)?\n", "");
      for (String rule : text.split("\n(?=\\S)", -1)) {
        String name = rule.lines().findFirst().orElseThrow();
        TYPES.keySet().stream()
            .filter(name::contains)
            .findFirst()
            .ifPresentOrElse(
                each -> TYPES.get(each).forEach(type -> add(rule.replace(each, type))),
                () -> add(rule));
      }
    }
  }

  private Grammar() {}

  static Rule rule(Family family, String name) {
    return family.scopes.stream()
        .map(scope -> RULES.get(scope + "/" + name))
        .filter(Objects::nonNull)
        .findFirst()
        .orElseGet(() -> Objects.requireNonNull(RULES.get(name), name));
  }

  private static void add(String text) {
    List<String> lines = text.lines().toList();
    List<String> forms = new ArrayList<>();
    for (String line : lines.subList(1, lines.size())) {
      Matcher parts = WEIGHTED.matcher(line);
      if (parts.matches()) {
        int weight = parts.group(1) == null ? 1 : Integer.parseInt(parts.group(1));
        forms.addAll(Collections.nCopies(weight, parts.group(2)));
      }
    }
    if (text.startsWith(LOCAL)) {
      LOCALS.put(lines.get(0).substring(LOCAL.length()), forms);
      return;
    }
    String[] head = lines.get(0).split(" ~", 2);
    RULES
        .computeIfAbsent(
            head[0], name -> new Rule(head.length > 1 ? head[1] : "", new ArrayList<>()))
        .forms()
        .addAll(forms);
  }

  private static String read(String name) {
    try (InputStream in = Grammar.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
