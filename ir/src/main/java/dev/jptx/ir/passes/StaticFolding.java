package dev.jptx.ir.passes;

import dev.jptx.ir.Aux;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Cell;
import dev.jptx.ir.Folding;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Aliasing.Place;
import dev.jptx.ir.analysis.Usage;
import dev.jptx.ir.launch.Expectation;
import dev.jptx.ir.launch.Expectation.Contents;
import dev.jptx.ir.launch.Formula;
import dev.jptx.ir.launch.KernelEntry;
import dev.jptx.ir.launch.Preconditions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Replaces static scalars, and tables' lengths and elements, by the values that they are expected
 * to have, and requires those of the launch.
 */
public final class StaticFolding {
  /** A row is its address, and then its length. */
  private static final int ROW_BYTES = 16;

  /** An address is the start of one of these arrays, which are the table or rows of one depth. */
  private record Candidates(Expectation table, List<Contents> arrays) {
    boolean holdRows() {
      return arrays.get(0).depth() > 0;
    }

    int stride() {
      return holdRows() ? ROW_BYTES : arrays.get(0).elementBytes();
    }

    /** Those items of the arrays that the index may pick. An access stands behind its check. */
    <T> List<T> pick(Value index, Function<Contents, IntFunction<T>> items) {
      List<T> picked = new ArrayList<>();
      for (Contents array : arrays) {
        IntFunction<T> item = items.apply(array);
        if (!index.isConstant()) {
          IntStream.range(0, array.length()).mapToObj(item).forEach(picked::add);
        } else if (0 <= index.bits() && index.bits() < array.length()) {
          picked.add(item.apply((int) index.bits()));
        }
      }
      return picked;
    }
  }

  private final KernelEntry entry;
  private final Preconditions preconditions;
  private final Map<Aux, Expectation> numbers = new HashMap<>();
  private final Map<Aux, Expectation> tables = new HashMap<>();
  private final Map<Value, Candidates> starts = new HashMap<>();

  private StaticFolding(KernelEntry entry) {
    this.entry = entry;
    preconditions = entry.preconditions();
    Set<KernelParameter> stored = Usage.of(entry.kernel()).stored();
    for (Expectation one : preconditions.expectations()) {
      numbers.put(one.part(), one);
      if (one.contents().isPresent() && !stored.contains(one.parameter())) {
        tables.put(one.parameter().parts().get(0), one);
      }
    }
  }

  public static void run(KernelEntry entry) {
    if (!entry.preconditions().expectations().isEmpty()) {
      DeadCodeElimination.run(entry.kernel()); // so that nothing is required in vain
      Rewriter.everywhere(entry.kernel(), new StaticFolding(entry)::fold);
    }
  }

  private @Nullable Value fold(Builder out, Value instruction) {
    return switch (instruction.op()) {
      case ARGUMENT -> argument(out, instruction);
      case LOAD -> load(out, instruction);
      case EQ -> isNullTestOfRow(instruction) ? out.truth(false) : Folding.fold(out, instruction);
      // An element may lead to the index of another.
      default -> instruction.op().isPure() ? Folding.fold(out, instruction) : null;
    };
  }

  private @Nullable Value argument(Builder out, Value argument) {
    Expectation table = tables.get(argument.aux());
    if (table != null) {
      starts.put(argument, new Candidates(table, table.contents().stream().toList()));
    }
    Expectation expected = numbers.get(argument.aux());
    if (expected == null) {
      return null;
    }
    String reason = expected.part().description() + " is as its initializer says";
    Formula given = preconditions.formulas().of(expected.part());
    Formula number = preconditions.formulas().of(expected.number());
    preconditions.requireAtMost(reason, given, number);
    preconditions.requireAtMost(reason, number, given);
    return out.constant(argument.type(), expected.number());
  }

  private @Nullable Value load(Builder out, Value load) {
    Place place = Place.of(load.operand(0));
    Value element = place.base();
    Candidates from = element.is(Op.ELEMENT) ? starts.get(element.operand(0)) : null;
    if (from == null || !element.aux().equals(new Aux.Bytes(from.stride()))) {
      return null;
    }
    Value index = element.operand(1);
    Cell cell = (Cell) load.aux();
    long offset = place.displacement();
    if (!from.holdRows()) {
      boolean isField =
          0 <= offset && offset + cell.bytes() <= from.stride() && offset % cell.bytes() == 0;
      return isField
          ? common(out, from, cell, from.pick(index, array -> i -> array.bitsAt(i, (int) offset)))
          : null;
    }
    List<Contents> rows = from.pick(index, array -> array.rows()::get);
    if (offset == 0 && cell == Cell.ADDRESS && !rows.isEmpty()) {
      starts.put(load, new Candidates(from.table, rows));
    }
    return offset == Long.BYTES && cell == Cell.S32
        ? common(out, from, cell, rows.stream().map(row -> (long) row.length()).toList())
        : null;
  }

  /** What a load gives, if that is the same for all that it may find. */
  private @Nullable Value common(Builder out, Candidates from, Cell cell, List<Long> found) {
    int spare = Long.SIZE - Byte.SIZE * cell.bytes();
    if (found.isEmpty() || found.stream().anyMatch(one -> (one ^ found.get(0)) << spare != 0)) {
      return null;
    }
    requireContents(from.table, out);
    long bits = found.get(0) << spare;
    return out.constant(cell.type(), cell.range().isNonNegative() ? bits >>> spare : bits >> spare);
  }

  /** Alone, such a test is not worth further entries. */
  private boolean isNullTestOfRow(Value test) {
    Value bits = test.operand(0);
    Candidates row = bits.is(Op.BITCAST) ? starts.get(bits.operand(0)) : null;
    return row != null
        && bits.operand(0).is(Op.LOAD)
        && test.operand(1).isConstant(0)
        && row.table.isFoldedIn(entry);
  }

  private void requireContents(Expectation table, Builder out) {
    KernelParameter flag = table.flag();
    if (!table.isFoldedIn(entry)) {
      entry.kernel().parameters().add(flag);
      preconditions.requireAtMost(
          table.parameter().name() + " holds what its initializer put there",
          preconditions.formulas().of(1),
          preconditions.formulas().of(flag.parts().get(0)));
    }
    entry.remark(out.site(), "what is read from " + table.parameter().name() + " is a constant");
  }
}
