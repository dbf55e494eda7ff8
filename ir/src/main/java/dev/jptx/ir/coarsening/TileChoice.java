package dev.jptx.ir.coarsening;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Exit;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Special.Axis;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Aliasing;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Loops;
import dev.jptx.ir.analysis.Polynomial;
import dev.jptx.ir.coarsening.Group.Spacing;
import dev.jptx.ir.coarsening.Group.Span;
import dev.jptx.ir.launch.EntryGeometry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides whether a {@link Group} should reach along y too, so that its rows share loads. */
final class TileChoice {
  private static final int ROWS = 4;

  /** Adjacent ids load four times as much at once, which leaves registers for fewer rows. */
  private static final int ROWS_OF_VECTORS = 2;

  /** Few enough for a grid that barely fills the device to have a block for each multiprocessor. */
  private static final int IDS_PER_BLOCK = 2048;

  /** Half of what a thread may have, so that an estimate that is off causes no spill. */
  private static final int MOST_REGISTERS = 128;

  private static final int MOST_INSTRUCTIONS = 1500;
  private static final int TRIPS_IN_FLIGHT = 4;

  /** With a column or a row other than 0 only where the index does not show all that varies. */
  private record Element(Value array, long displacement, Polynomial index, int column, int row) {}

  private final Interior interior;
  private final Loops loops;
  private final Lockstep lockstep;
  private final List<Value> instructions = new ArrayList<>();

  TileChoice(Interior interior) {
    this.interior = interior;
    this.loops = new Loops(ControlFlow.of(interior.kernel()));
    this.lockstep = new Lockstep(loops.flow(), List.of(Axis.X, Axis.Y));
    loops.flow().blocks().forEach(block -> instructions.addAll(block.body()));
  }

  static boolean hasRows(IrKernel kernel) {
    return ControlFlow.of(kernel).hasInstruction(value -> Lockstep.axisOfId(value) == Axis.Y);
  }

  /**
   * For loops that load some elements by x alone and others by y alone, as a matrix product does.
   * Null if the members could not stay in lockstep, or would not fit the registers.
   */
  @Nullable Group product(Aliasing aliasing) {
    if (instructions.stream().anyMatch(EntryGeometry::seesBlock)) {
      return null;
    }
    List<Value> loads = loads(block -> loops.around(block) != null);
    List<Value> byColumn = loads.stream().filter(v -> lockstep.variesOnlyAlong(v, Axis.X)).toList();
    if (byColumn.isEmpty()
        || loads.stream().allMatch(load -> lockstep.variesAlong(load, Axis.X))
        || lockstep.loopDivergence(loops) != null
        || !lockstep.mayRepeatMembers(aliasing)
        || mayPart(Axis.Y)
        || mayPart(Axis.X)) {
      return null;
    }
    Span x = GroupChoice.PADDED;
    // Where lanes along x walk different rows, a square warp touches the fewest.
    int width = byColumn.stream().allMatch(TileChoice::isCoalesced) ? 16 : 8;
    for (int rows = ROWS; rows > 1; rows /= 2) {
      int height = IDS_PER_BLOCK / (width * x.size() * rows);
      Group tile = new Group(x, new Span(rows, Spacing.APART_AND_PADDED), List.of(width, height));
      if (registers(tile, loads) <= MOST_REGISTERS
          && instructions.stream().mapToInt(v -> lockstep.copies(v, tile)).sum()
              <= MOST_INSTRUCTIONS) {
        return tile;
      }
    }
    return null;
  }

  /** Whether members may disagree at a branch on that id, other than one that padding settles. */
  private boolean mayPart(Axis axis) {
    LeadingGuards guards = new LeadingGuards(interior.kernel());
    for (BasicBlock block : lockstep.inStep()) {
      if (block.exit() instanceof Exit.Branch branch
          && lockstep.divergentRegionAfter(block) == null
          && lockstep.variesAlong(branch.condition(), axis)
          && (guards.termsAfter(block).isEmpty()
              || guards.termsAfter(block).stream()
                  .map(LeadingGuards.Term::condition)
                  .anyMatch(
                      term ->
                          lockstep.variesAlong(term, axis)
                              && !lockstep.variesOnlyAlong(term, axis)))) {
        return true;
      }
    }
    return false;
  }

  /** What the loops carry, and their loads with an address for each. */
  private int registers(Group tile, List<Value> loads) {
    int carried =
        loops.all().stream()
            .flatMap(loop -> loop.header().parameters().stream())
            .mapToInt(value -> lockstep.copies(value, tile) * words(value))
            .sum();
    return carried
        + loads.stream()
            .mapToInt(load -> lockstep.copies(load, tile) * (2 + TRIPS_IN_FLIGHT * words(load)))
            .sum();
  }

  private static int words(Value value) {
    return value.type().width() > Integer.SIZE ? 2 : 1;
  }

  private static boolean isCoalesced(Value load) {
    Value element = Aliasing.Place.of(load.operand(0)).base();
    return element.is(Op.ELEMENT)
        && Polynomial.of(element.operand(1)).terms().stream()
            .anyMatch(
                term ->
                    term.factors().size() == 1
                        && Math.abs(term.coefficient()) <= ROWS
                        && Lockstep.axisOfId((Value) term.factors().get(0)) == Axis.X);
  }

  /** For a kernel without loops: adjacent rows, or null if a thread would load too much. */
  @Nullable Group rows(Span x) {
    if (interior.needingOwnThread(Axis.Y) != null
        || instructions.stream()
            .noneMatch(v -> v.is(Op.STORE) && lockstep.variesAlong(v.operand(0), Axis.Y))) {
      return null;
    }
    for (int rows = x.adjacent() ? ROWS_OF_VECTORS : ROWS; rows > 1; rows /= 2) {
      if (distinctLoads(x.size(), rows) <= GroupChoice.MOST_SINGLE_ACCESSES
          && instructions.size() * x.size() * rows <= MOST_INSTRUCTIONS) {
        return new Group(x, new Span(rows, Spacing.ADJACENT), List.of());
      }
    }
    return null;
  }

  /**
   * Whether it does better than a group along x alone. Adjacent ids along x already run at the
   * speed of memory, unless they load each element many times. Ids a block apart share nothing, and
   * part at both ends of each row that has a border.
   */
  boolean beatsOneRow(Group tile) {
    int apart = tile.y().size() * distinctLoads(tile.x().size(), 1);
    int saved = apart - distinctLoads(tile.x().size(), tile.y().size());
    return tile.x().adjacent()
        ? saved > 0 && 3 * saved >= apart
        : saved > 0 || lockstep.branchInputs().stream().anyMatch(lockstep::isEdgeTest);
  }

  /** How many different words a tile of adjacent ids loads, as far as their indices show. */
  private int distinctLoads(int columns, int rows) {
    Map<Element, Integer> words = new HashMap<>();
    for (Value load : loads(block -> true)) {
      for (int i = 0; i < columns * rows; i++) {
        words.put(elementOf(load, i % columns, i / columns), words(load));
      }
    }
    return words.values().stream().mapToInt(Integer::intValue).sum();
  }

  /** A load's place for the member in that column and row. */
  private Element elementOf(Value load, int column, int row) {
    Aliasing.Place place = Aliasing.Place.of(load.operand(0));
    boolean indexed = place.base().is(Op.ELEMENT);
    Value array = indexed ? place.base().operand(0) : place.base();
    Polynomial index =
        indexed ? Polynomial.of(place.base().operand(1)) : Polynomial.constant(Type.I32, 0);
    List<Value> others = new ArrayList<>(List.of(array));
    for (Value factor : index.values()) {
      Axis axis = Lockstep.axisOfId(factor);
      if (axis == null) {
        others.add(factor);
      } else {
        index = index.plus(index.coefficientOf(factor), axis == Axis.X ? column : row);
      }
    }
    return new Element(
        array,
        place.displacement(),
        index,
        others.stream().anyMatch(part -> lockstep.variesAlong(part, Axis.X)) ? column : 0,
        others.stream().anyMatch(part -> lockstep.variesAlong(part, Axis.Y)) ? row : 0);
  }

  private List<Value> loads(Predicate<BasicBlock> where) {
    return loops.flow().blocks().stream()
        .filter(where)
        .flatMap(block -> block.body().stream())
        .filter(value -> value.is(Op.LOAD))
        .toList();
  }
}
