package dev.jptx;

import dev.jptx.runtime.driver.SimulatorDriver.Need;
import dev.jptx.runtime.driver.SimulatorDriver.Recording;
import dev.jptx.runtime.driver.SimulatorDriver.Run;
import dev.jptx.simulator.Profile.Counts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;

/**
 * What launches on the simulator executed, by Java line. These are counts of PTX instructions, not
 * times. It prints as a table, and then its advice.
 *
 * @param entries the PTX entry that each launch ran
 * @param lines the lines that ran, by file and then by number
 * @param total their sum, whose file is empty and whose line is 0
 * @param advice what could make the launches faster
 */
public record Profile(List<String> entries, List<Line> lines, Line total, List<Advice> advice) {
  /** A line with less than this part of all sectors is not worth changing. */
  private static final int LEAST_PART = 20;

  private static final List<String> HEADINGS =
      List.of(
          "Line",
          "Warp instr.",
          "Thread instr.",
          "Global loads",
          "Global stores",
          "Sectors",
          "Bank conflicts",
          "Divergent");

  /** Keeps a copy of the lists. */
  public Profile {
    entries = List.copyOf(entries);
    lines = List.copyOf(lines);
    advice = List.copyOf(advice);
  }

  /**
   * Something that cost the launches time.
   *
   * @param kind what it is
   * @param file as in a {@link Line}; empty for a missed entry
   * @param line its number, or 0
   * @param text what happened, and what would help
   */
  public record Advice(Kind kind, String file, int line, String text) {
    /** The things that a profile looks for. */
    public enum Kind {
      /** A launch did not meet a precondition of a faster entry than the one that it ran. */
      MISSED_ENTRY,
      /** Over half of a line's traffic is wasted, since neighbouring threads reach far apart. */
      STRIDED_ACCESS,
      /** Over a quarter of a line's atomic updates wait for another at the same element. */
      CONTENDED_ATOMIC
    }

    @Override
    public String toString() {
      return kind == Kind.MISSED_ENTRY ? text : label(file, line) + ": " + text;
    }
  }

  /**
   * The events of one line, counted by warps of 32 threads.
   *
   * @param file such as {@code com/example/Blas.java}; empty for code without a line
   * @param line its number, or 0
   * @param warpInstructions instructions, once for each warp that reaches them
   * @param threadInstructions instructions, once for each thread that reaches them
   * @param globalLoads warp instructions that read global memory
   * @param globalStores warp instructions that write global memory, atomics among them
   * @param sectors the distinct 32-byte sectors that each of those touches, summed
   * @param bankConflicts the extra passes that shared-memory instructions need
   * @param divergentBranches branches at which the threads of a warp part
   */
  public record Line(
      String file,
      int line,
      long warpInstructions,
      long threadInstructions,
      long globalLoads,
      long globalStores,
      long sectors,
      long bankConflicts,
      long divergentBranches) {
    private List<String> cells(String label) {
      List<String> cells = new ArrayList<>(List.of(label));
      LongStream.of(
              warpInstructions,
              threadInstructions,
              globalLoads,
              globalStores,
              sectors,
              bankConflicts,
              divergentBranches)
          .forEach(count -> cells.add(Long.toString(count)));
      return cells;
    }
  }

  private record Place(String file, int line) {
    Line with(Counts counts) {
      return new Line(
          file,
          line,
          counts.warpInstructions(),
          counts.threadInstructions(),
          counts.globalLoads(),
          counts.globalStores(),
          counts.sectors(),
          counts.bankConflicts(),
          counts.divergentBranches());
    }

    void advise(Counts counts, Counts total, List<Advice> advice) {
      if (2 * counts.wastedSectors() > counts.sectors()
          && LEAST_PART * counts.sectors() >= total.sectors()) {
        String text =
            ("strided access wastes %s of %s sectors; let neighbouring threads along x use"
                    + " neighbouring elements, or pass the data through shared memory")
                .formatted(counts.wastedSectors(), counts.sectors());
        advice.add(new Advice(Advice.Kind.STRIDED_ACCESS, file, line, text));
      }
      if (4 * counts.atomicConflicts() > counts.atomics()) {
        String text =
            ("%s of %s atomic updates wait for another at the same element; combine the values in"
                    + " each warp or block first, or spread them over more elements")
                .formatted(counts.atomicConflicts(), counts.atomics());
        advice.add(new Advice(Advice.Kind.CONTENDED_ATOMIC, file, line, text));
      }
    }
  }

  static Profile sumOf(Recording recording) {
    Map<Place, Counts> sums =
        new TreeMap<>(Comparator.comparing(Place::file).thenComparingInt(Place::line));
    recording.runs().stream()
        .flatMap(run -> run.counts().lines().stream())
        .forEach(
            one ->
                sums.merge(
                    new Place(one.sourceFile(), one.sourceLine()), one.counts(), Counts::plus));
    Counts total = sums.values().stream().reduce(Counts.NONE, Counts::plus);
    List<Advice> advice = new ArrayList<>();
    recording.unmet().forEach((need, instead) -> advice.add(missedEntry(need, instead)));
    sums.forEach((place, counts) -> place.advise(counts, total, advice));
    return new Profile(
        recording.runs().stream().map(Run::entry).toList(),
        sums.entrySet().stream().map(sum -> sum.getKey().with(sum.getValue())).toList(),
        new Place("", 0).with(total),
        advice);
  }

  private static Advice missedEntry(Need need, String instead) {
    int method = need.kernel().lastIndexOf('.');
    String kernel = need.kernel().substring(need.kernel().lastIndexOf('.', method - 1) + 1);
    return new Advice(
        Advice.Kind.MISSED_ENTRY,
        "",
        0,
        "%s missed the faster entry %s, which needs that %s: %s"
            .formatted(kernel, need.entry(), need.reason(), instead));
  }

  private static String label(String file, int line) {
    return line == 0 ? "(no line)" : file.substring(file.lastIndexOf('/') + 1) + ":" + line;
  }

  @Override
  public String toString() {
    List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
    for (Line line : lines) {
      rows.add(line.cells(label(line.file, line.line)));
    }
    rows.add(total.cells("Total"));
    StringBuilder format = new StringBuilder();
    for (int i = 0; i < HEADINGS.size(); i++) {
      int column = i;
      int width = rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
      format.append(i == 0 ? "%-" : "  %").append(width).append('s');
    }
    StringBuilder table = new StringBuilder("Counts from the simulator, not time, for ");
    table.append(String.join(", ", entries.stream().distinct().toList()));
    rows.forEach(row -> table.append('\n').append(format.toString().formatted(row.toArray())));
    advice.forEach(one -> table.append('\n').append(one));
    return table.toString();
  }
}
