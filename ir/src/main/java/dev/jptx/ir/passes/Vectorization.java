package dev.jptx.ir.passes;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Cell;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Aliasing;
import dev.jptx.ir.analysis.Aliasing.Place;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Loops;
import dev.jptx.ir.launch.KernelEntry;
import dev.jptx.ir.prover.Alignment;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Merges a block's accesses to neighbouring global memory into ones of up to 128 bits, for launches
 * that are aligned for it. So it does loads of bytes from shared memory, whose wider accesses ptxas
 * merges itself. Loads merge at the first of them, and stores at the last.
 */
public final class Vectorization {
  private static final List<Integer> SIZES = List.of(16, 8, 4, 2);

  private record Family(Op op, Value base, int bytes) {}

  private final KernelEntry entry;
  private final Aliasing aliasing;
  private final Alignment alignment;
  private final Builder out;
  private final Map<Value, Integer> positions = new HashMap<>();

  /** The run that each access is in, by address. */
  private final Map<Value, List<Value>> runs = new HashMap<>();

  private Vectorization(KernelEntry entry, ControlFlow flow) {
    this.entry = entry;
    this.aliasing = entry.aliasing();
    this.alignment = new Alignment(new Loops(flow));
    this.out = new Builder(entry.kernel());
  }

  public static void run(KernelEntry entry) {
    ControlFlow flow = ControlFlow.of(entry.kernel());
    Vectorization pass = new Vectorization(entry, flow);
    for (BasicBlock block : flow.blocks()) {
      // One after the other, since a load that moves up may pass a store that moves down.
      pass.merge(block, Op.LOAD);
      pass.merge(block, Op.STORE);
    }
  }

  private void merge(BasicBlock block, Op op) {
    List<Value> body = block.body();
    Map<Family, NavigableMap<Long, Value>> families = new LinkedHashMap<>();
    for (int i = 0; i < body.size(); i++) {
      Value value = body.get(i);
      positions.put(value, i);
      if (value.is(op) && canMerge(value)) {
        Place place = Place.of(value.operand(0));
        families
            .computeIfAbsent(
                new Family(op, place.base(), ((Cell) value.aux()).bytes()), key -> new TreeMap<>())
            .putIfAbsent(place.displacement(), value);
      }
    }
    runs.clear();
    families.forEach(
        (family, accesses) -> {
          // A lone pair of bytes would cost as much to take apart as it saves.
          int least = op == Op.LOAD && accesses.size() >= Integer.BYTES ? 2 : Integer.BYTES;
          SIZES.stream()
              .filter(size -> size >= least)
              .forEach(size -> findRuns(body, family, accesses, size));
        });
    if (!runs.isEmpty()) {
      Map<Value, Value> parts = new HashMap<>();
      Rewriter.rewrite(
          out,
          block,
          (builder, value) ->
              runs.containsKey(value) ? replace(value, runs.get(value), parts) : null,
          kept -> {});
    }
  }

  private static boolean canMerge(Value access) {
    return access.operand(0).type() == Type.GLOBAL
        ? access.aux() != Cell.ADDRESS
        : access.operand(0).type() == Type.SHARED
            && access.is(Op.LOAD)
            && ((Cell) access.aux()).bytes() == 1;
  }

  private void findRuns(
      List<Value> body, Family family, NavigableMap<Long, Value> accesses, int size) {
    for (long start : List.copyOf(accesses.keySet())) {
      NavigableMap<Long, Value> window = accesses.subMap(start, true, start + size - 1, true);
      List<Value> run = List.copyOf(window.values());
      if (run.size() > 1
          && run.size() * family.bytes == size
          && canMove(body, run)
          && alignment.require(entry, family.base, start, size)) {
        run.forEach(access -> runs.put(access, run));
        window.clear();
        if (family.base.type() == Type.SHARED) {
          entry.improve(); // though it asks nothing of the launch
        }
        entry.remark(
            run.get(0).site(),
            run.size() + " " + family.op + "s merged into one of " + 8 * size + " bits");
      }
    }
  }

  private boolean canMove(List<Value> body, List<Value> run) {
    int target = positionOf(anchor(run));
    for (Value access : run) {
      int position = positionOf(access);
      for (Value passed :
          body.subList(Math.min(position, target), Math.max(position, target) + 1)) {
        boolean hinders =
            access.is(Op.LOAD)
                ? passed.is(Op.CHECK) || aliasing.mayOverwrite(passed, access)
                : aliasing.mayTouch(passed, access);
        if (passed != access && hinders) {
          return false;
        }
      }
    }
    return true;
  }

  private int positionOf(Value value) {
    return positions.getOrDefault(value, 0);
  }

  private Value anchor(List<Value> run) {
    int sign = run.get(0).is(Op.LOAD) ? 1 : -1;
    return run.stream().min((a, b) -> sign * (positionOf(a) - positionOf(b))).orElseThrow();
  }

  private Value replace(Value access, List<Value> run, Map<Value, Value> parts) {
    if (access == anchor(run)) {
      Place place = Place.of(run.get(0).operand(0));
      Value address =
          out.emit(
              Op.OFFSET,
              place.base(),
              out.constant(place.base().type().asInteger(), place.displacement()));
      List<Cell> cells = run.stream().map(member -> (Cell) member.aux()).toList();
      if (access.is(Op.LOAD)) {
        List<Value> loaded = Words.load(out, address, cells);
        for (int i = 0; i < run.size(); i++) {
          parts.put(run.get(i), loaded.get(i));
        }
      } else {
        Words.store(
            out,
            address,
            cells.get(0).bytes(),
            run.stream().map(store -> store.operand(1)).toList());
      }
    }
    return parts.getOrDefault(access, out.truth(true));
  }
}
