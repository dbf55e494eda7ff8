package dev.jptx.conformance.random;

import static java.util.stream.Collectors.joining;

import dev.jptx.Dim3;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A kernel and its helper. It declares only the parameters and variables that it mentions. */
record Program(long seed, Family family, Style style, Node kernel, Node helper) {
  record Style(Dialect dialect, Dim3 block, boolean fixesBlock, boolean specializes) {}

  private static final Pattern CAPITAL = Pattern.compile("\\^(\\w)");
  private static final Pattern WORD = Pattern.compile("(?<![\\w.])\\w+");

  private static final String CLASS =
      """
      import static dev.jptx.Gpu.*;
      import static dev.jptx.conformance.random.Library.*;

      import dev.jptx.*;
      import dev.jptx.conformance.random.*;

      class %s {
      %s}
      """;

  /** Java's arrays have no slices. */
  Program {
    if (style.dialect == Dialect.JAVA_ARRAYS && kernel.text(0).contains(".slice(")) {
      style = new Style(Dialect.DEVICE_ARRAYS, style.block, style.fixesBlock, style.specializes);
    }
  }

  String source(String className) {
    String methods = family == Family.RANGES ? chainMethods() : kernelMethod();
    String helping = "static int helper(int v, int held) { " + helper.text(0) + " return v; }";
    return CLASS.formatted(
        className, methods + (mentions("helper(") ? inLines(java(helping), 1) : ""));
  }

  private String kernelMethod() {
    String block =
        "(block = {%s, %s, %s})".formatted(style.block.x(), style.block.y(), style.block.z());
    String parameters =
        style.specializes
            ? declarations().replaceFirst("\\bint m\\b", "@Specialize(4) $0")
            : declarations();
    return "  @Kernel%s\n".formatted(style.fixesBlock ? block : "")
        + method("void", parameters, body());
  }

  /** The same chain twice: on a device, and on {@link Streams}, where a scan is no stage. */
  private String chainMethods() {
    String onDevice = body().replace("%scan(", "").replace("%, ", ".scan(");
    String onStreams = body().replace("%scan(", "Streams.scan(").replace("%, ", ", ");
    return method("Object", "Device on, " + declarations(), onDevice)
        + method("Object", "Streams on, " + declarations(), onStreams);
  }

  private String method(String result, String parameters, String body) {
    return "  static %s run(%s) {\n%s  }\n"
        .formatted(result, java(parameters), inLines(java(body), 2));
  }

  private String declarations() {
    return parameters().stream().map(one -> one.declaration(style.dialect)).collect(joining(", "));
  }

  boolean mentions(String text) {
    return body().contains(text);
  }

  List<Parameter> parameters() {
    return Parameter.mentionedIn(body()).stream().sorted(Parameter.shuffled(seed)).toList();
  }

  /** The programs that differ from this one by a single simplification. */
  Stream<Program> reductions() {
    Style plain = new Style(Dialect.JAVA_ARRAYS, style.block, false, false);
    return Stream.of(
            Stream.of(new Program(seed, family, plain, kernel, helper)),
            kernel.reductions(family).map(less -> new Program(seed, family, style, less, helper)),
            helper.reductions(family).map(less -> new Program(seed, family, style, kernel, less)))
        .flatMap(some -> some);
  }

  private String body() {
    String code = kernel.text(0);
    List<String> words = new ArrayList<>(wordsIn(code));
    List<String> names = new ArrayList<>(Grammar.LOCALS.keySet());
    Collections.reverse(names); // A declaration may mention those before it.
    String declarations = "";
    String results = "";
    for (String name : names) {
      if (words.contains(name)) {
        List<String> forms = Grammar.LOCALS.get(name);
        words.addAll(wordsIn(forms.get(0)));
        declarations = forms.get(0) + " " + declarations;
        results = forms.size() > 1 ? forms.get(1) + " " + results : results;
      }
    }
    return code.replace("%locals ", declarations)
        .replace(
            " %results",
            results.isEmpty() ? "" : " long digest = 0; " + results + "longDigests%{me%=digest%;");
  }

  private static List<String> wordsIn(String code) {
    return WORD.matcher(code).results().map(word -> word.group()).toList();
  }

  private String java(String text) {
    String translated = style.dialect.translate(text).replace("%block", "" + style.block.x());
    String staged =
        translated.replaceAll("%map:(\\w+):\\1", "map").replaceAll("%map:\\w+:", "mapTo^");
    return CAPITAL.matcher(staged).replaceAll(one -> one.group(1).toUpperCase(Locale.ROOT));
  }

  private static String inLines(String code, int indent) {
    StringBuilder text = new StringBuilder();
    int depth = indent;
    int parentheses = 0;
    int start = 0;
    for (int i = 0; i < code.length(); i++) {
      char c = code.charAt(i);
      parentheses += c == '(' ? 1 : c == ')' ? -1 : 0;
      if (parentheses == 0 && ";{}".indexOf(c) >= 0 && (code + " ").charAt(i + 1) == ' ') {
        String line = code.substring(start, i + 1).strip();
        depth -= line.equals("}") ? 1 : 0;
        text.append("  ".repeat(depth)).append(line).append('\n');
        depth += c == '{' ? 1 : 0;
        start = i + 1;
      }
    }
    return text + code.substring(start);
  }
}
