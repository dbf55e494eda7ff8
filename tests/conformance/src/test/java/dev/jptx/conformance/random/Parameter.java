package dev.jptx.conformance.random;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** A parameter, which a program has if it mentions the name: {@code floatIn}, or a size. */
record Parameter(String name, String type, String role) {
  static final Parameter HOST = new Parameter("host", "Host", "Host");

  private static final Pattern NAME =
      Pattern.compile(
          "\\b(?:(\\w+?)(Arg|In|Other|Picks|Out|Spare|Counts|Peaks|Digests)"
              + "|(n|step|base)|m|rows|layers|pitch|walk|host)\\b");

  static List<Parameter> mentionedIn(String code) {
    return NAME.matcher(code)
        .results()
        .map(
            name ->
                name.group(1) != null
                    ? new Parameter(name.group(), name.group(1), name.group(2))
                    : name.group().equals(HOST.name)
                        ? HOST
                        : new Parameter(
                            name.group(), name.group(3) != null ? "%id" : "int", "Size"))
        .distinct()
        .toList();
  }

  /** An order that depends only on names, so that it lasts while a program shrinks. */
  static Comparator<Parameter> shuffled(long seed) {
    return Comparator.comparingLong(one -> (one.name.hashCode() ^ seed) * 0x9E3779B97F4A7C15L);
  }

  boolean isArray() {
    return !Set.of("Size", "Arg", "Host").contains(role);
  }

  boolean isWritten() {
    return isArray() && !Set.of("In", "Other", "Picks").contains(role);
  }

  String declaration(Dialect dialect) {
    return (isArray() ? dialect.arrayOf(type) : type) + " " + name;
  }
}
