package dev.jptx.ir.staging;

import dev.jptx.ir.Aux;
import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Exit;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.WhileLoop;
import dev.jptx.ir.loops.TripCopy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Puts a loop over tiles in front of a loop that walks rows. A lane is <em>active</em> if it has a
 * row, and otherwise only helps to load.
 *
 * <pre>
 * if (every active lane's row lies in its array)
 *   for (;;) {
 *     load the next tile into registers, if there is one
 *     if (active) make the trips of the tile in shared memory
 *     if (there was none) break
 *     store the registers in shared memory
 *   }
 * if (active) the original loop makes the trips that are left
 * </pre>
 */
final class TiledLoop {
  private final IrKernel kernel;
  private final Builder out;
  private final RowWalks rows;
  private final WhileLoop loop;
  private final boolean mayFail;
  private final BasicBlock start;
  private final Value active;

  /** Takes the original loop's arguments. */
  private final BasicBlock done;

  private final Map<Walk, RowTile> tiles = new LinkedHashMap<>();

  private TiledLoop(IrKernel kernel, RowWalks rows) {
    this.kernel = kernel;
    this.out = new Builder(kernel);
    this.rows = rows;
    this.loop = rows.walking().loop();
    this.mayFail = ControlFlow.of(kernel).hasInstruction(value -> value.is(Op.CHECK));
    this.start = kernel.newBlock();
    this.active = kernel.addParameter(start, Type.BOOL);
    this.done = kernel.newBlockLike(loop.header());
  }

  /** Returns the first block, to which the other lanes must come with {@code false}. */
  static BasicBlock insert(IrKernel kernel, RowWalks rows, boolean wide) {
    TiledLoop tiled = new TiledLoop(kernel, rows);
    tiled.emit(wide);
    return tiled.start;
  }

  private void emit(boolean wide) {
    BasicBlock preheader = loop.loop().preheader();
    List<Value> state = List.copyOf(preheader.jumpArguments());
    preheader.exitBy(new Exit.Jump(start, List.of(out.truth(true))));
    enter(start);
    leaveIfALaneFailed(state);
    Value trips = out.emit(Op.AND, rows.walking().trips().emit(out), -rows.tripsPerVector());
    Value fits = rows.walking().isEntered(out);
    for (Walk walk : rows.walks()) {
      fits = out.emit(Op.AND, fits, walk.isInside(out, trips));
    }
    Value actives = WarpBlocks.ballot(out, active);
    Value allFit = out.emit(Op.EQ, WarpBlocks.ballot(out, out.emit(Op.AND, active, fits)), actives);
    out.goOnIf(out.emit(Op.AND, allFit, out.not(out.emit(Op.EQ, actives, 0))), done, state);
    allocateTiles(actives, wide);
    loopOverTiles(state, trips);

    enter(done);
    out.goOnIf(active, kernel.newBlock(), List.of());
    out.jump(loop.header(), done.parameters());
  }

  /** The place of a lane that has no row is filled with another's. */
  private void allocateTiles(Value actives, boolean wide) {
    int columns = rows.columns();
    int bytes = rows.walks().stream().mapToInt(walk -> RowTile.bytes(walk, columns)).sum();
    Value address = out.emit(Op.SCRATCH, new Aux.Bytes(bytes));
    Value lastActive = out.emit(Op.SUB, out.i32(WarpBlocks.LANES - 1), out.emit(Op.CLZ, actives));
    Value source = out.emit(Op.SELECT, active, WarpBlocks.lane(out), lastActive);
    for (Walk walk : rows.walks()) {
      Value first = WarpBlocks.shuffle(out, walk.start().emit(out), source);
      tiles.put(walk, new RowTile(out, walk, columns, wide && !walk.isCommon(), address, first));
      address = out.emit(Op.OFFSET, address, out.i32(RowTile.bytes(walk, columns)));
    }
  }

  /** The last tile overlaps the one before it, so that no tile passes the end of a row. */
  private void loopOverTiles(List<Value> initial, Value trips) {
    int columns = rows.columns();
    BasicBlock header = kernel.newBlockLike(loop.header());
    List<Value> state = List.copyOf(header.parameters());
    Value fetched = kernel.addParameter(header, Type.I32);
    Value firstNew = kernel.addParameter(header, Type.I32);
    List<Type> types = tiles.values().stream().flatMap(tile -> tile.registers().stream()).toList();
    List<Value> stale = types.stream().map(type -> kernel.addParameter(header, type)).toList();
    List<Value> zeros = types.stream().map(type -> out.constant(type, 0)).toList();
    out.jump(header, join(initial, List.of(out.i32(0), out.i32(columns)), zeros));

    enter(header);
    Value hasNext = out.emit(Op.LT, fetched, trips);
    Value firstColumn = out.emit(Op.MIN, fetched, out.emit(Op.ADD, trips, -columns));
    BasicBlock inFlight = kernel.newBlock();
    List<Value> registers =
        types.stream().map(type -> kernel.addParameter(inFlight, type)).toList();
    out.goOnIf(hasNext, inFlight, stale);
    out.jump(
        inFlight,
        tiles.values().stream().flatMap(tile -> tile.fetch(firstColumn).stream()).toList());

    enter(inFlight);
    BasicBlock used = kernel.newBlockLike(loop.header());
    out.goOnIf(active, used, state);
    loopOverVectors(state, firstNew, used);

    enter(used);
    out.goOnIf(hasNext, done, used.parameters());
    leaveIfALaneFailed(used.parameters());
    WarpBlocks.sync(out);
    Iterator<Value> unstored = registers.iterator();
    tiles.values().forEach(tile -> tile.fill(unstored));
    WarpBlocks.sync(out);
    List<Value> next =
        List.of(out.emit(Op.ADD, fetched, columns), out.emit(Op.SUB, fetched, firstColumn));
    out.jump(header, join(used.parameters(), next, registers));
  }

  private void loopOverVectors(List<Value> initial, Value firstColumn, BasicBlock exit) {
    int count = rows.tripsPerVector();
    BasicBlock header = kernel.newBlockLike(loop.header());
    List<Value> state = List.copyOf(header.parameters());
    Value column = kernel.addParameter(header, Type.I32);
    out.jump(header, join(initial, List.of(firstColumn), List.of()));
    enter(header);
    out.goOnIf(out.emit(Op.LT, column, rows.columns()), exit, state);
    Map<Walk, List<Value>> elements = new HashMap<>();
    tiles.forEach((walk, tile) -> elements.put(walk, tile.read(column, count)));
    for (int i = 0; i < count; i++) {
      int trip = i;
      state = TripCopy.emit(out, loop, state, value -> substitute(value, elements, trip));
    }
    out.jump(header, join(state, List.of(out.emit(Op.ADD, column, count)), List.of()));
  }

  /** A staged load is an element of a tile, and its index is known to be in range. */
  private @Nullable Value substitute(Value value, Map<Walk, List<Value>> elements, int trip) {
    List<Value> loaded = elements.get(rows.loads().get(value));
    if (loaded != null) {
      return loaded.get(trip);
    }
    return rows.loads().entrySet().stream()
            .anyMatch(load -> load.getValue().isCheckedBy(value, load.getKey()))
        ? out.truth(true)
        : null;
  }

  /** Its pieces would be missing. The others go on alone, since they may fail too. */
  private void leaveIfALaneFailed(List<Value> state) {
    if (mayFail) {
      out.goOnIf(out.emit(Op.EQ, out.emit(Op.LIVE_LANES), -1), done, state);
    }
  }

  private void enter(BasicBlock block) {
    out.enter(block);
    out.at(rows.loads().keySet().iterator().next().site());
  }

  private static List<Value> join(List<Value> first, List<Value> second, List<Value> third) {
    List<Value> all = new ArrayList<>(first);
    all.addAll(second);
    all.addAll(third);
    return all;
  }
}
