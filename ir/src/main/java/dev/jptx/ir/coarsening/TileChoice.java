package dev.jptx.ir.coarsening;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Cell;
import dev.jptx.ir.Exit;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Special;
import dev.jptx.ir.Special.Axis;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Aliasing;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Loops;
import dev.jptx.ir.analysis.Polynomial;
import dev.jptx.ir.coarsening.Group.Spacing;
import dev.jptx.ir.coarsening.Group.Span;
import dev.jptx.ir.launch.EntryGeometry;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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

  private final IrKernel kernel;
  private final Loops loops;
  private final List<Value> instructions = new ArrayList<>();

  TileChoice(IrKernel kernel) {
    this.kernel = kernel;
    this.loops = new Loops(ControlFlow.of(kernel));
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
    Lockstep lockstep = new Lockstep(loops.flow(), List.of(Axis.X, Axis.Y));
    List<Value> loads = loads(block -> loops.around(block) != null);
    List<Value> byColumn = loads.stream().filter(v -> lockstep.variesOnlyAlong(v, Axis.X)).toList();
    if (byColumn.isEmpty()
        || loads.stream().allMatch(load -> lockstep.variesAlong(load, Axis.X))
        || lockstep.loopDivergence(loops) != null
        || !lockstep.mayRepeatMembers(aliasing)
        || mayPart(lockstep, Axis.Y)
        || mayPart(lockstep, Axis.X)) {
      return null;
    }
    Span x = GroupChoice.PADDED;
    // Where lanes along x walk different rows, a square warp touches the fewest.
    int width = byColumn.stream().allMatch(TileChoice::isCoalesced) ? 16 : 8;
    for (int rows = ROWS; rows > 1; rows /= 2) {
      int height = IDS_PER_BLOCK / (width * x.size() * rows);
      Group tile = new Group(x, new Span(rows, Spacing.APART_AND_PADDED), List.of(width, height));
      if (registers(lockstep, tile, loads) <= MOST_REGISTERS
          && instructions.stream().mapToInt(v -> lockstep.copies(v, tile)).sum()
              <= MOST_INSTRUCTIONS) {
        return tile;
      }
    }
    return null;
  }

  /** Whether members may disagree at a branch on that id, other than one that padding settles. */
  private boolean mayPart(Lockstep lockstep, Axis axis) {
    LeadingGuards guards = new LeadingGuards(kernel);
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
  private int registers(Lockstep lockstep, Group tile, List<Value> loads) {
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
    Lockstep lockstep = new Lockstep(loops.flow(), List.of(Axis.Y));
    if (instructions.stream().anyMatch(value -> seesOtherThanId(value, Axis.Y))
        || instructions.stream().noneMatch(v -> v.is(Op.STORE) && lockstep.varies(v.operand(0)))) {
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

  static boolean seesOtherThanId(Value value, Axis axis) {
    return value.aux() instanceof Special special
        && special.axis() == axis
        && Lockstep.axisOfId(value) == null;
  }

  /** Whether a third of what its rows load is the same. */
  boolean sharesMuch(Group tile) {
    int x = tile.x().size();
    int y = tile.y().size();
    int byRow = distinctLoads(x, 1);
    return byRow > 0 && 3 * distinctLoads(x, y) <= 2 * y * byRow;
  }

  /** How many different words a tile of adjacent ids loads, as far as their indices show. */
  private int distinctLoads(int columns, int rows) {
    Lockstep lockstep = new Lockstep(loops.flow(), List.of(Axis.X, Axis.Y));
    Set<List<Object>> places = new HashSet<>();
    int words = 0;
    for (Value load : loads(block -> true)) {
      Aliasing.Place place = Aliasing.Place.of(load.operand(0));
      boolean indexed = place.base().is(Op.ELEMENT);
      Value array = indexed ? place.base().operand(0) : place.base();
      Polynomial index = Polynomial.of(indexed ? place.base().operand(1) : array);
      for (int i = 0; i < columns * rows; i++) {
        Polynomial own = index;
        int column = 0;
        int row = 0;
        for (Value factor : index.values()) {
          Axis axis = Lockstep.axisOfId(factor);
          if (axis != null) {
            int by = axis == Axis.X ? i % columns : i / columns;
            own = own.substitute(factor, Polynomial.symbol(own.type(), factor).plus(by));
          }
        }
        for (Value part : opaqueParts(array, index)) {
          column = lockstep.variesAlong(part, Axis.X) ? i % columns : column;
          row = lockstep.variesAlong(part, Axis.Y) ? i / columns : row;
        }
        if (places.add(List.of(array, place.displacement(), own, column, row))) {
          words += ((Cell) load.aux()).bytes() > Integer.BYTES ? 2 : 1;
        }
      }
    }
    return words;
  }

  private static List<Value> opaqueParts(Value array, Polynomial index) {
    List<Value> parts = new ArrayList<>(index.values());
    parts.removeIf(value -> Lockstep.axisOfId(value) != null);
    parts.add(array);
    return parts;
  }

  private List<Value> loads(Predicate<BasicBlock> where) {
    return loops.flow().blocks().stream()
        .filter(where)
        .flatMap(block -> block.body().stream())
        .filter(value -> value.is(Op.LOAD))
        .toList();
  }
}
