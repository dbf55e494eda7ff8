package dev.jptx.benchmarks.measure;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The SASS of one entry, and the hot paths through it.
 *
 * <p>A call (the slow path of a division or a root) and a compare-and-swap on global memory (the
 * record of a fault) are cold. Among the other paths, the hot one does the most work; then the most
 * {@linkplain #PAYLOAD payload}, which a shortcut for a special value would skip; and is then the
 * shortest. A predicated instruction counts, since it is issued.
 */
public final class Listing {
  private static final List<String> PAYLOAD = List.of("FFMA", "DFMA", "LDS", "STS");
  private static final Pattern LINE =
      Pattern.compile("/\\*[0-9a-f]{4,}\\*/\\s+(@\\S+)?\\s*([A-Z][\\w.]*)\\s*(.*?)\\s*;");
  private static final Pattern TARGET = Pattern.compile("`\\((.+)\\)");
  private static final long UNREACHED = Long.MIN_VALUE;

  private record Edge(int from, int to) {}

  private final List<Instruction> code = new ArrayList<>();
  private final Map<String, Integer> labels = new HashMap<>();
  private final List<Edge> backEdges = new ArrayList<>();

  /** Each edge follows all those that lead to it. */
  private final List<Edge> forwardEdges = new ArrayList<>();

  /** Reads what {@code nvdisasm -c} prints for one entry. */
  public Listing(String text) {
    for (String line : text.lines().map(String::strip).toList()) {
      Matcher parts = LINE.matcher(line);
      if (parts.find()) {
        String guard = requireNonNullElse(parts.group(1), "");
        code.add(new Instruction(guard, parts.group(2), parts.group(3)));
      } else if (line.endsWith(":")) {
        labels.put(line.substring(0, line.length() - 1), code.size());
      }
    }
    sortEdges(0, new BitSet(), new BitSet());
  }

  /** The hot path from the start to an exit. Throws if a loop lies on it. */
  public List<Instruction> thread(ToIntFunction<Instruction> work) {
    if (threadMeetsLoop(work)) {
      throw new IllegalStateException("a loop lies on the hot path, so count by trips");
    }
    return threadThroughLoops(work);
  }

  public boolean threadMeetsLoop(ToIntFunction<Instruction> work) {
    List<Integer> path = hottest(0, code.size(), work).orElseThrow();
    return backEdges.stream().anyMatch(edge -> path.contains(edge.to));
  }

  /** The hot path from the start to an exit, with at most one trip of each loop. */
  public List<Instruction> threadThroughLoops(ToIntFunction<Instruction> work) {
    return instructionsAt(hottest(0, code.size(), work).orElseThrow());
  }

  /** The hot trip of each loop. */
  public Stream<List<Instruction>> trips(ToIntFunction<Instruction> work) {
    return backEdges.stream()
        .flatMap(edge -> hottest(edge.to, edge.from, work).stream())
        .map(this::instructionsAt);
  }

  private List<Instruction> instructionsAt(List<Integer> path) {
    return path.stream().filter(at -> at < code.size()).map(code::get).toList();
  }

  private Optional<List<Integer>> hottest(int start, int end, ToIntFunction<Instruction> work) {
    long[] heat = new long[code.size() + 1];
    int[] previous = new int[heat.length];
    Arrays.fill(heat, UNREACHED);
    heat[start] = 0;
    for (Edge edge : forwardEdges) {
      if (heat[edge.from] != UNREACHED) {
        Instruction passed = code.get(edge.from);
        long payload = PAYLOAD.stream().anyMatch(passed::is) ? 1 : 0;
        long sum = heat[edge.from] + ((long) work.applyAsInt(passed) << 40) + (payload << 20) - 1;
        if (sum > heat[edge.to]) {
          heat[edge.to] = sum;
          previous[edge.to] = edge.from;
        }
      }
    }
    if (heat[end] == UNREACHED) {
      return Optional.empty();
    }
    List<Integer> path = new ArrayList<>(List.of(end));
    while (path.get(0) != start) {
      path.add(0, previous[path.get(0)]);
    }
    return Optional.of(path);
  }

  private void sortEdges(int from, BitSet seen, BitSet open) {
    seen.set(from);
    open.set(from);
    List<Edge> forward = new ArrayList<>();
    for (int to : successors(from)) {
      (open.get(to) ? backEdges : forward).add(new Edge(from, to));
      if (!seen.get(to) && to < code.size()) {
        sortEdges(to, seen, open);
      }
    }
    open.clear(from);
    forwardEdges.addAll(0, forward);
  }

  /** Leaves out cold ones. Every exit leads to the place after the last instruction. */
  private List<Integer> successors(int at) {
    Instruction instruction = code.get(at);
    boolean guarded = !instruction.guard().isEmpty();
    if (instruction.is("BRX")) {
      throw new IllegalStateException("cannot follow " + instruction);
    }
    if (instruction.is("EXIT")) {
      return guarded ? List.of(at + 1, code.size()) : List.of(code.size());
    }
    if (instruction.is("BRA")) {
      String label =
          TARGET.matcher(instruction.operands()).results().findFirst().orElseThrow().group(1);
      int target = requireNonNull(labels.get(label), label);
      boolean conditional = guarded || instruction.operands().contains(",");
      return conditional ? List.of(at + 1, target) : List.of(target);
    }
    boolean cold = instruction.is("CALL") || instruction.is("ATOMG.E.CAS");
    return cold && !guarded ? List.of() : List.of(at + 1);
  }
}
