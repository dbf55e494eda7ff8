package dev.jptx.ir.staging;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Polynomial;
import dev.jptx.ir.analysis.WhileLoop;
import dev.jptx.ir.launch.KernelEntry;
import dev.jptx.ir.prover.Alignment;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The loads of a loop that are worth staging: of rows, one for each lane, and of what all lanes
 * walk beside them.
 */
record RowWalks(WalkingLoop walking, Map<Value, Walk> loads) {
  /** Of each of the two kinds. */
  private static final int MOST_WALKS = 4;

  /** Rows that lie closer share their cache lines. */
  private static final int LEAST_DISTANCE = 16;

  /** What a lane keeps in flight: half of what an H100 needs with one warp on a multiprocessor. */
  private static final int BYTES_IN_FLIGHT = 256;

  private static final int FEWEST_COLUMNS = 16;

  /** Above this, the trips of one vector wait for arithmetic, and their copies are long. */
  private static final int HIGHEST_COST = 800;

  /** Null unless the loop walks a row, and can be staged. */
  static @Nullable RowWalks of(KernelEntry entry, WalkingLoop walking) {
    WhileLoop loop = walking.loop();
    // A lane that left early would wait elsewhere, while the others need it to load.
    if (walking.loops().around(loop.loop().preheader()) != null
        || loop.body().stream().anyMatch(block -> returnsFrom(walking, block))) {
      return null;
    }
    RowWalks found = new RowWalks(walking, new LinkedHashMap<>());
    for (BasicBlock block : loop.body()) {
      if (block.endsInFault()) {
        continue; // It loads only for a message.
      }
      boolean always = walking.loops().flow().dominators().dominates(block, loop.latch());
      for (Value value : block.body()) {
        Walk walk = value.is(Op.LOAD) ? Walk.of(walking, value) : null;
        // A guarded neighbour, such as a[i * n + j - 1], may begin or end outside the array.
        if (walk != null
            && entry.aliasing().isReadOnly(value.operand(0))
            && (always || walk.start().constant() == 0)
            && found.takes(walk)) {
          found.loads.put(value, walk);
        }
      }
    }
    return !found.rows().isEmpty()
            && WalkingLoop.mayReach(walking.trips(), found.columns())
            && loop.cost() * found.tripsPerVector() <= HIGHEST_COST
        ? found
        : null;
  }

  private static boolean returnsFrom(WalkingLoop walking, BasicBlock block) {
    return !walking.loops().contains(walking.loop().loop(), block) && !block.endsInFault();
  }

  private boolean takes(Walk walk) {
    Polynomial distance = walk.rowDistance();
    return walk.isContiguous()
        && (walk.isCommon() || (distance != null && WalkingLoop.mayReach(distance, LEAST_DISTANCE)))
        && (loads.containsValue(walk)
            || walks().stream().filter(other -> other.isCommon() == walk.isCommon()).count()
                < MOST_WALKS);
  }

  List<Walk> walks() {
    return loads.values().stream().distinct().toList();
  }

  List<Walk> rows() {
    return walks().stream().filter(walk -> !walk.isCommon()).toList();
  }

  /** The trips of a tile. */
  int columns() {
    int bytes = rows().stream().mapToInt(row -> Math.max(Integer.BYTES, row.cell().bytes())).sum();
    return Math.max(FEWEST_COLUMNS, Integer.highestOneBit(BYTES_IN_FLIGHT / bytes));
  }

  /** The fewest trips in which every walk reads whole vectors. */
  int tripsPerVector() {
    return RowTile.VECTOR_BYTES
        / walks().stream().mapToInt(walk -> walk.cell().bytes()).min().orElseThrow();
  }

  /** Whether some launches make each row begin on a vector's boundary. */
  boolean mayBeAligned(KernelEntry entry) {
    Alignment alignment = new Alignment(walking.loops());
    return firstAddresses(entry).stream()
        .allMatch(address -> alignment.asMultiple(address, 0, RowTile.VECTOR_BYTES) != null);
  }

  void require(KernelEntry entry, boolean aligned) {
    walking.requireTrips(entry, columns());
    for (Walk row : rows()) {
      WalkingLoop.require(
          entry,
          "the rows of " + row.array().name() + " are at least " + LEAST_DISTANCE + " apart",
          LEAST_DISTANCE,
          Objects.requireNonNull(row.rowDistance()),
          Integer.MAX_VALUE);
    }
    if (aligned) {
      Alignment alignment = new Alignment(walking.loops());
      firstAddresses(entry)
          .forEach(address -> alignment.require(entry, address, 0, RowTile.VECTOR_BYTES));
    }
  }

  /** In a block that is thrown away. */
  private List<Value> firstAddresses(KernelEntry entry) {
    Builder scratch = new Builder(entry.kernel());
    scratch.enter(entry.kernel().newBlock());
    return rows().stream().map(row -> row.element(scratch, row.start().emit(scratch))).toList();
  }
}
