package dev.jptx.ir.text;

import dev.jptx.ir.InvalidIrException;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Special;
import dev.jptx.ir.analysis.Aliasing;
import dev.jptx.ir.launch.EntryGeometry;
import dev.jptx.ir.launch.Expectation;
import dev.jptx.ir.launch.Formula;
import dev.jptx.ir.launch.Formulas;
import dev.jptx.ir.launch.KernelEntry;
import dev.jptx.ir.launch.Preconditions;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes and reads the lines that say what an entry assumes about its launches. */
final class EntryText {
  private final KernelEntry entry;
  private final Map<String, Formula> formulasByName = new HashMap<>();

  EntryText(KernelEntry entry) {
    this.entry = entry;
  }

  KernelEntry entry() {
    return entry;
  }

  static String write(KernelEntry entry) {
    StringBuilder text = new StringBuilder();
    if (!entry.isGeneral()) {
      text.append("entry ").append(entry.name()).append('\n');
    }
    EntryGeometry geometry = entry.geometry();
    if (!geometry.equals(EntryGeometry.AS_LAUNCHED)) {
      text.append("group " + geometry.idsX() + " " + geometry.idsY());
      text.append(geometry.hasOwnBlock() ? " block" : "");
      geometry.block().forEach(extent -> text.append(' ').append(extent));
      text.append('\n');
    }
    if (entry.aliasing().disjoint()) {
      text.append("disjoint");
      entry.aliasing().readOnly().stream()
          .map(KernelParameter::name)
          .sorted()
          .forEach(name -> text.append(' ').append(name));
      text.append('\n');
    }
    for (Expectation one : entry.preconditions().expectations()) {
      text.append("expect " + one.parameter().name() + " " + one.number());
      one.contents().ifPresent(contents -> write(contents, text));
      text.append('\n');
    }
    Map<Formula, String> names = new HashMap<>();
    for (Preconditions.Reasoned one : entry.preconditions().withReasons()) {
      String smaller = define(one.requirement().smaller(), names, text);
      String larger = define(one.requirement().larger(), names, text);
      text.append("require " + Literals.quote(one.reason()) + " " + smaller + ", " + larger + "\n");
    }
    return text.toString();
  }

  private static void write(Expectation.Contents contents, StringBuilder text) {
    text.append(" depth " + contents.depth() + " bytes " + contents.elementBytes());
    contents.numbers().stream().skip(1).forEach(number -> text.append(' ').append(number));
  }

  /** The formula's name, after writing the lines that define it. */
  private static String define(Formula formula, Map<Formula, String> names, StringBuilder text) {
    Formula.Source source = formula.source();
    if (source instanceof Formula.Constant constant) {
      return String.valueOf(constant.value());
    }
    String name = names.get(formula);
    if (name != null) {
      return name;
    }
    String definition;
    if (source instanceof Formula.Operation operation) {
      definition =
          operation.operator()
              + " "
              + define(operation.left(), names, text)
              + ", "
              + define(operation.right(), names, text);
    } else if (source instanceof Formula.Argument argument) {
      definition = "argument " + argument.part().parameter().name() + " " + argument.part().index();
    } else if (source instanceof Formula.Extent extent) {
      definition = "special " + extent.special();
    } else {
      definition = "resource " + source;
    }
    name = "p" + names.size();
    names.put(formula, name);
    text.append(name).append(" = ").append(definition).append('\n');
    return name;
  }

  /** False, with the tokens left as they are, if the line is of another kind. */
  boolean read(String first, Deque<String> rest) {
    switch (first) {
      case "entry" -> entry.rename(rest.pop());
      case "group" -> {
        rest.remove("block");
        List<Integer> numbers = rest.stream().map(Integer::valueOf).toList();
        entry.describe(
            entry.kernel(),
            new EntryGeometry(numbers.get(0), numbers.get(1), numbers.subList(2, numbers.size())));
      }
      case "disjoint" ->
          entry.assume(
              new Aliasing(true, rest.stream().map(this::parameter).collect(Collectors.toSet())));
      case "expect" -> {
        List<Expectation> all = new ArrayList<>(entry.preconditions().expectations());
        all.add(expectation(rest));
        entry.preconditions().expect(all);
      }
      case "require" ->
          entry
              .preconditions()
              .requireAtMost(
                  Literals.unquote(rest.pop()), operand(rest.pop()), operand(rest.pop()));
      default -> {
        if (!first.matches("p\\d+") || !rest.remove("=")) {
          return false;
        }
        formulasByName.put(first, definition(rest.pop(), rest));
      }
    }
    return true;
  }

  private Expectation expectation(Deque<String> rest) {
    KernelParameter parameter = parameter(rest.pop());
    long number = Long.parseLong(rest.pop());
    if (!rest.remove("depth") || !rest.remove("bytes")) {
      return new Expectation(parameter, number, Optional.empty());
    }
    int depth = Integer.parseInt(rest.pop());
    int elementBytes = Integer.parseInt(rest.pop());
    List<Long> numbers =
        Stream.concat(Stream.of(number), rest.stream().map(Long::valueOf)).toList();
    return new Expectation(
        parameter, number, Optional.of(new Expectation.Contents(depth, elementBytes, numbers)));
  }

  private Formula definition(String word, Deque<String> rest) {
    Formulas formulas = entry.preconditions().formulas();
    return switch (word) {
      case "argument" ->
          formulas.of(parameter(rest.pop()).parts().get(Integer.parseInt(rest.pop())));
      case "special" -> {
        Special special = IrParser.special(rest.pop());
        yield formulas.extent(special.kind(), special.axis());
      }
      case "resource" -> formulas.of(IrParser.named(Formula.Resource.values(), rest.pop()));
      default ->
          formulas.apply(
              IrParser.named(Formula.Operator.values(), word),
              operand(rest.pop()),
              operand(rest.pop()));
    };
  }

  private Formula operand(String token) {
    if (!token.startsWith("p")) {
      return entry.preconditions().formulas().of(Long.parseLong(token));
    }
    Formula formula = formulasByName.get(token);
    if (formula == null) {
      throw new InvalidIrException(token + " is not defined above");
    }
    return formula;
  }

  private KernelParameter parameter(String name) {
    return IrParser.parameter(entry.kernel(), name);
  }
}
