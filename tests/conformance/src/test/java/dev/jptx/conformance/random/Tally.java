package dev.jptx.conformance.random;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** What a search has covered, by family. */
final class Tally {
  enum Column {
    PROGRAMS,
    REFUSED,
    LAUNCHES,
    GROUPED,
    STAGED,
    SPREAD,
    WIDE,
    FAST,
    GENERAL,
    THROWING,
    TOO_LONG,
    REPLAYED,
    CHAINS;

    static Column of(String entry, String ptx) {
      if (entry.contains("_staged") || entry.endsWith("_spread")) {
        return entry.endsWith("_spread") ? SPREAD : STAGED;
      }
      if (isGrouped(entry, ptx)) {
        return GROUPED;
      }
      return entry.endsWith("_wide") ? WIDE : entry.endsWith("_fast") ? FAST : GENERAL;
    }

    /** A wide entry's name does not tell, but the preconditions in the comment above it do. */
    private static boolean isGrouped(String entry, String ptx) {
      int start = ptx.indexOf(".entry " + entry + "(");
      return start >= 0
          && ptx.substring(ptx.lastIndexOf("\n\n", start), start).contains("would fill");
    }
  }

  private record Cell(Family family, Column column) {}

  private final Map<Cell, Integer> counts = new HashMap<>();

  void count(Family family, Column column) {
    counts.merge(new Cell(family, column), 1, Integer::sum);
  }

  int total(Column column) {
    return Stream.of(Family.values()).mapToInt(family -> get(family, column)).sum();
  }

  private int get(Family family, Column column) {
    return counts.getOrDefault(new Cell(family, column), 0);
  }

  @Override
  public String toString() {
    List<Column> columns = List.of(Column.values());
    StringBuilder table = new StringBuilder(row("", columns.stream()));
    for (Family family : Family.values()) {
      table.append(row(family, columns.stream().map(one -> get(family, one))));
    }
    return table.append(row("all", columns.stream().map(this::total))).toString();
  }

  private static String row(Object name, Stream<?> cells) {
    return cells
            .map("%10s"::formatted)
            .reduce("%-15s".formatted(name), String::concat)
            .toLowerCase(Locale.ROOT)
        + "\n";
  }
}
