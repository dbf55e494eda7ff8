package dev.jptx.benchmarks.measure;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How to tell a kernel's elements of work in SASS, whoever compiled it.
 *
 * @param looped whether the work is in loops, and not spread over a thread's whole path
 * @param units one for each pass over the data. A loop belongs to the last pass whose unit it
 *     holds.
 */
public record CountedWork(boolean looped, List<Unit> units) {
  /**
   * An element is {@code size} instructions with one of the opcodes, or bytes if they move data.
   */
  public record Unit(List<String> opcodes, int size, boolean inBytes) {
    public static Unit one(String... opcodes) {
      return new Unit(List.of(opcodes), 1, false);
    }

    public static Unit loaded(int bytes) {
      return new Unit(List.of("LDG"), bytes, true);
    }

    public static Unit stored(int bytes) {
      return new Unit(List.of("STG"), bytes, true);
    }

    public int amountIn(Instruction instruction) {
      return opcodes.stream().noneMatch(instruction::is) ? 0 : inBytes ? instruction.bytes() : 1;
    }

    public double elementsIn(List<Instruction> path) {
      return (double) path.stream().mapToInt(this::amountIn).sum() / size;
    }
  }

  /** A hot path, and how many elements it takes care of. */
  public record Pass(List<Instruction> path, double elements) {
    @Override
    public String toString() {
      return path.stream()
          .map(instruction -> "\n    " + instruction)
          .collect(joining("", path.size() + " instructions for " + elements + " elements", ""));
    }

    public double instructionsPerElement() {
      return path.size() / elements;
    }

    /** What global loads have asked for when an instruction first needs one of their results. */
    public int bytesInFlight() {
      BitSet awaited = new BitSet();
      int bytes = 0;
      for (Instruction instruction : path) {
        if (instruction.registers().anyMatch(awaited::get)) {
          break;
        }
        if (instruction.is("LDG")) {
          instruction.loaded().forEach(awaited::set);
          bytes += instruction.bytes();
        }
      }
      return bytes;
    }
  }

  public static CountedWork eachThread(Unit unit) {
    return new CountedWork(false, List.of(unit));
  }

  public static CountedWork eachTrip(Unit... passes) {
    return new CountedWork(true, List.of(passes));
  }

  public List<Pass> passesIn(Listing listing) {
    if (looped) {
      return IntStream.range(0, units.size()).mapToObj(pass -> mainLoop(listing, pass)).toList();
    }
    List<Instruction> path = listing.thread(units.get(0)::amountIn);
    return List.of(new Pass(path, units.get(0).elementsIn(path)));
  }

  /**
   * The cheapest loop, since the others take the remainder. One that loads comes first, so that a
   * loop over a tile is not taken for the loop that fetches tiles.
   */
  private Pass mainLoop(Listing listing, int pass) {
    Unit unit = units.get(pass);
    List<Unit> later = units.subList(pass + 1, units.size());
    return listing
        .trips(unit::amountIn)
        .filter(trip -> later.stream().allMatch(other -> other.elementsIn(trip) == 0))
        .map(trip -> new Pass(trip, unit.elementsIn(trip)))
        .filter(loop -> loop.elements > 0)
        .min(
            comparing((Pass loop) -> loop.bytesInFlight() == 0)
                .thenComparing(Pass::instructionsPerElement))
        .orElseThrow(() -> new IllegalStateException("no loop holds " + unit.opcodes));
  }
}
