package dev.jptx.benchmarks.measure;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How to tell a kernel's elements of work in SASS, whoever compiled it.
 *
 * @param looped whether the work is in loops, and not spread over a thread's whole path
 * @param units one for each pass over the data. A loop belongs to the last pass whose unit it
 *     holds. If the work is not looped, the first tells a thread's elements, and the others are
 *     what an element needs of work that one compiler unrolls and the other may leave in a loop.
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

    public Unit times(int factor) {
      return new Unit(opcodes, size * factor, inBytes);
    }

    public int amountIn(Instruction instruction) {
      return opcodes.stream().noneMatch(instruction::is) ? 0 : inBytes ? instruction.bytes() : 1;
    }

    /** Bytes beyond the last whole element earn nothing, or a needless load would lower a count. */
    public double elementsIn(List<Instruction> path) {
      double elements = (double) path.stream().mapToInt(this::amountIn).sum() / size;
      return inBytes && elements > 1 ? Math.floor(elements) : elements;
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

  public static CountedWork eachThread(Unit unit, Unit... perhapsInLoops) {
    return new CountedWork(
        false, Stream.concat(Stream.of(unit), Stream.of(perhapsInLoops)).toList());
  }

  public static CountedWork eachTrip(Unit... passes) {
    return new CountedWork(true, List.of(passes));
  }

  public List<Pass> passesIn(Listing listing) {
    if (looped) {
      return IntStream.range(0, units.size())
          .mapToObj(
              pass ->
                  mainLoop(listing, pass)
                      .orElseThrow(
                          () ->
                              new IllegalStateException(
                                  "no loop holds " + units.get(pass).opcodes)))
          .toList();
    }
    if (units.size() > 1) {
      return withFurtherTrips(listing);
    }
    List<Instruction> path = listing.thread(units.get(0)::amountIn);
    return List.of(new Pass(path, units.get(0).elementsIn(path)));
  }

  /** A thread's path, and the further trips of its loops that do the rest of the work. */
  private List<Pass> withFurtherTrips(Listing listing) {
    ToIntFunction<Instruction> work =
        instruction -> units.stream().mapToInt(unit -> unit.amountIn(instruction)).sum();
    List<Instruction> path = listing.threadThroughLoops(work);
    double elements = Math.max(1, units.get(0).elementsIn(path));
    List<Pass> passes = new ArrayList<>(List.of(new Pass(path, elements)));
    for (int pass = 1; pass < units.size() && listing.threadMeetsLoop(work); pass++) {
      double shareLeft = 1 - units.get(pass).elementsIn(path) / elements;
      if (shareLeft > 0) {
        mainLoop(listing, pass)
            .ifPresent(loop -> passes.add(new Pass(loop.path, loop.elements / shareLeft)));
      }
    }
    return passes;
  }

  /**
   * The cheapest loop, since the others take the remainder. One that loads comes first, so that a
   * loop over a tile is not taken for the loop that fetches tiles.
   */
  private Optional<Pass> mainLoop(Listing listing, int pass) {
    Unit unit = units.get(pass);
    List<Unit> later = units.subList(pass + 1, units.size());
    return listing
        .trips(unit::amountIn)
        .filter(trip -> later.stream().allMatch(other -> other.elementsIn(trip) == 0))
        .map(trip -> new Pass(trip, unit.elementsIn(trip)))
        .filter(loop -> loop.elements > 0)
        .min(
            comparing((Pass loop) -> loop.bytesInFlight() == 0)
                .thenComparing(Pass::instructionsPerElement));
  }
}
