package dev.jptx.conformance.random;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Stream;

/** Derives a program from the {@link Grammar}. The same seed gives the same program. */
final class Generator {
  private static final List<Family> FAMILIES =
      Stream.of(Family.values())
          .flatMap(family -> Collections.nCopies(family.weight, family).stream())
          .toList();

  private final SplittableRandom random;
  private final Family family;

  /** Most of a program is in few types, so that its statements meet in the same variables. */
  private final List<String> favourites;

  private Generator(long seed) {
    random = new SplittableRandom(seed);
    family = any(FAMILIES);
    favourites =
        Stream.of("<T>", "<W>", "<R>").map(types -> any(Grammar.TYPES.get(types))).toList();
  }

  static Program program(long seed) {
    return new Generator(seed).whole(seed);
  }

  static Node simplest(Family family, String name) {
    return node(
        name,
        Grammar.rule(family, name),
        withTypes(Grammar.rule(family, name).forms().get(0), types -> types.get(0)),
        child -> simplest(family, child));
  }

  private Program whole(long seed) {
    Program.Style style =
        new Program.Style(
            any(List.of(Dialect.values())),
            any(family.blocks()),
            random.nextInt(4) == 0,
            random.nextInt(16) == 0);
    return new Program(seed, family, style, derive("kernel", 0, 0), derive("helperBody", 0, 0));
  }

  private Node derive(String name, int values, int blocks) {
    Grammar.Rule rule = Grammar.rule(family, name);
    boolean isValue = rule.nesting().equals("value");
    boolean isBlock = rule.nesting().equals("block");
    boolean ends =
        (isValue && values > random.nextInt(family.valueDepth))
            || (isBlock && blocks > random.nextInt(family.blockDepth));
    return node(
        name,
        rule,
        withTypes(ends ? rule.forms().get(0) : any(rule.forms()), this::anyType),
        child -> derive(child, values + (isValue ? 1 : 0), blocks + (isBlock ? 1 : 0)));
  }

  private static Node node(
      String name, Grammar.Rule rule, String form, Function<String, Node> children) {
    return new Node(
        name,
        rule.nesting().equals("loop"),
        form,
        Node.REFERENCE.matcher(form).results().map(one -> children.apply(one.group(1))).toList());
  }

  private static String withTypes(String form, Function<List<String>, String> choice) {
    String typed = form;
    for (Map.Entry<String, List<String>> types : Grammar.TYPES.entrySet()) {
      if (typed.contains(types.getKey())) {
        typed = typed.replace(types.getKey(), choice.apply(types.getValue()));
      }
    }
    return typed;
  }

  private String anyType(List<String> types) {
    List<String> liked = favourites.stream().filter(types::contains).toList();
    return any(liked.isEmpty() || random.nextInt(8) == 0 ? types : liked);
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
