package dev.jptx.simulator;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parsed PTX text. Immutable, and usable with any number of simulators. */
public final class PtxModule {
  private final Map<String, Entry> entries = new LinkedHashMap<>();
  private final Map<String, Routine> functions = new HashMap<>();
  private final Map<String, String> aliases = new HashMap<>();
  private final Map<Integer, String> files = new HashMap<>();
  private final Scope variables = new Scope(null);
  private int narrowAddressLine;

  private PtxModule(Cursor in) {
    in.expect(".version");
    Literal.number(in);
    while (!in.atEnd()) directive(in);
  }

  /**
   * Reads the declarations of a module. The body of an entry is checked at its first launch, so the
   * text may hold instructions that the simulator does not know.
   *
   * @throws PtxException if the text is malformed
   */
  public static PtxModule parse(String text) {
    return new PtxModule(new Cursor(text));
  }

  /** The names of the entries, in the order of the text. */
  public List<String> entryNames() {
    return List.copyOf(entries.keySet());
  }

  /**
   * The entry of that name.
   *
   * @throws IllegalArgumentException if there is none
   */
  public Entry entry(String name) {
    Entry entry = entries.get(name);
    if (entry == null)
      throw new IllegalArgumentException(
          "the PTX has no entry " + name + "; it has " + entryNames());
    return entry;
  }

  @Nullable Routine function(String name) {
    return functions.get(aliases.getOrDefault(name, name));
  }

  void requireWideAddresses() {
    if (narrowAddressLine != 0)
      throw new PtxException(narrowAddressLine, "only .address_size 64 is supported");
  }

  Scope variables() {
    return variables;
  }

  String file(int number) {
    return files.getOrDefault(number, "");
  }

  private void directive(Cursor in) {
    boolean external = in.accept(".extern");
    if (in.at(".visible") || in.at(".weak") || in.at(".common")) in.next();
    if (Space.named(in.peek().text()) != null) {
      for (Variable variable : Variable.parse(in, external, true)) variables.declare(variable);
      return;
    }
    Token first = in.peek();
    switch (in.next()) {
      case ".target" -> {
        do {
          in.name();
        } while (in.accept(","));
      }
      case ".address_size" -> {
        if (in.count() != 64) narrowAddressLine = first.line();
      }
      case ".file" -> {
        int number = in.count();
        if (!in.peek().text().startsWith("\"")) throw in.expected("a file name");
        String quoted = in.next();
        files.put(number, quoted.substring(1, quoted.length() - 1));
        while (in.accept(",")) in.next();
      }
      case ".section" -> {
        while (!in.at("{")) in.next();
        in.skipItem();
      }
      case ".alias" -> {
        String alias = in.name();
        in.expect(",");
        aliases.put(alias, in.name());
        in.expect(";");
      }
      case ".pragma" -> in.skipPast(";");
      case ".entry", ".func" -> define(first, Routine.parse(in));
      case ";" -> {}
      default -> throw new PtxException(first.line(), "unknown directive '" + first.text() + "'");
    }
  }

  private void define(Token kind, Routine routine) {
    if (routine.body() == null) return;
    if (entries.containsKey(routine.name()) || functions.containsKey(routine.name())) {
      throw new PtxException(kind.line(), routine.name() + " is defined twice");
    }
    if (kind.text().equals(".entry")) {
      entries.put(routine.name(), new Entry(this, routine));
    } else {
      functions.put(routine.name(), routine);
    }
  }
}
