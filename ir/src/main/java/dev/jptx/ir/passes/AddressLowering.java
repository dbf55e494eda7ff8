package dev.jptx.ir.passes;

import static java.util.stream.Collectors.groupingBy;

import dev.jptx.ir.Aux;
import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Loops;
import dev.jptx.ir.analysis.Polynomial;
import dev.jptx.ir.launch.KernelEntry;
import dev.jptx.ir.prover.Prover;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Turns element addresses into byte offsets, with the constant part last, and steps from an address
 * that was just used where that is cheaper than computing one from its index.
 *
 * <p>An {@code int} index may have wrapped, so parts of it cannot simply move past the widening to
 * 64 bits. But no index that is used is negative. So the difference of two is exact, and {@code i +
 * c} is the true sum if {@code c >= 0}, since a sum that wraps upward is negative.
 */
public final class AddressLowering {
  private static final int MOST_REMEMBERED = 64;
  private static final int NEAR = 64;

  /** Alias analysis follows each address back to its array, so a chain of steps must be short. */
  private static final int MOST_STEPS = 256;

  /**
   * An element whose address is known: its array, its size and its index.
   *
   * @param start if the array is a slice, the element at which that starts
   */
  private record Element(
      Value array, @Nullable Element start, Aux size, Polynomial index, Value address) {
    Element at(Value other) {
      return new Element(array, start, size, index, other);
    }

    /** How many bytes it lies past another, if that is a constant. */
    @Nullable Long distanceFrom(Element other) {
      if (!size.equals(other.size)
          || index.type() != other.index.type()
          || !index.terms().equals(other.index.terms())) {
        return null;
      }
      long within = index.minus(other.index).constant() * ((Aux.Bytes) size).count();
      if (array == other.array) {
        return within;
      }
      Long between = start == null || other.start == null ? null : start.distanceFrom(other.start);
      return between == null ? null : between + within;
    }
  }

  /** An index, as the terms that stay the same in a loop, with the constant, and the others. */
  private record Parts(Polynomial invariant, Polynomial varying, Predicate<Value> varies) {
    static Parts of(Polynomial index, Predicate<Value> varies) {
      return new Parts(index.filter(varies, false), index.filter(varies, true), varies);
    }

    long constant() {
      return invariant.constant();
    }

    Polynomial invariantVariables() {
      return invariant.filter(factor -> true, true);
    }

    Value sum(Builder out) {
      return varying.emit(
          out, invariant.emit(out, out.constant(invariant.type(), 0), varies), varies);
    }

    /** Emits the index with {@code start} in place of its constant, as the first term. */
    Value sumFrom(Builder out, long start) {
      Value low = invariantVariables().emit(out, out.constant(invariant.type(), start), varies);
      return varying.emit(out, low, varies);
    }
  }

  /** By the address that each got when it was computed from its index. */
  private final Map<Value, Element> lowered = new HashMap<>();

  private final Map<Value, BasicBlock> homes = new HashMap<>();

  /** The elements that the current block has accessed, latest first. */
  private final Deque<Element> accessed = new ArrayDeque<>();

  /** How many of them were reached by a step that is no constant. */
  private int steps;

  private @Nullable BasicBlock current;

  private final Loops loops;

  /** Indices that a check needs as they are written. */
  private final Set<Value> checked = new HashSet<>();

  /** Elements in an arm of a branch that has no other of their array to step from. */
  private final Set<Value> lone = new HashSet<>();

  /** Whether a thread has a tile of results, and so too many addresses to keep through a loop. */
  private final boolean tiled;

  private AddressLowering(ControlFlow flow, boolean tiled) {
    this.tiled = tiled;
    loops = new Loops(flow);
    for (BasicBlock block : flow.blocks()) {
      for (Value value : block.body()) {
        if (value.is(Op.ULT)) {
          checked.add(value.operand(0));
        }
      }
      if (isOptional(block)) {
        block.body().stream()
            .filter(value -> value.is(Op.ELEMENT))
            .collect(groupingBy(element -> element.operand(0)))
            .values()
            .stream()
            .filter(ofOneArray -> ofOneArray.size() == 1)
            .forEach(lone::addAll);
      }
    }
  }

  public static void run(KernelEntry entry) {
    ControlFlow flow = ControlFlow.of(entry.kernel());
    boolean tiled = entry.geometry().idsY() > 1 && entry.geometry().hasOwnBlock();
    Rewriter.withProver(entry.kernel(), new AddressLowering(flow, tiled)::visit);
  }

  private @Nullable Value visit(Builder out, Value value, Prover prover) {
    if (out.block() != current || steps == MOST_STEPS) {
      current = out.block();
      accessed.clear();
      steps = 0;
    }
    if (value.is(Op.ELEMENT)) {
      Polynomial index = Polynomial.of(value.operand(1));
      Value address = regroup(out, value, index, prover);
      homes.put(address, out.block());
      Value array = value.operand(0);
      Element start = lowered.get(array);
      // A slice's first element has the slice's address, and stays an element of the whole array.
      if (address != array || start == null) {
        lowered.put(address, new Element(array, start, value.aux(), index, address));
      }
      return address;
    }
    Element element =
        value.is(Op.LOAD) || value.is(Op.STORE) ? lowered.get(value.operand(0)) : null;
    if (element == null) {
      return null;
    }
    Value address = step(out, element);
    if (tiled && address == element.address && isBehindLoop(homes.get(address), out.block())) {
      address = fromColumn(out, element, prover);
    }
    accessed.addFirst(element.at(address));
    if (accessed.size() > MOST_REMEMBERED) {
      accessed.removeLast();
    }
    List<Value> operands = new ArrayList<>(value.operands());
    return operands.set(0, address) == address ? null : out.emit(value.op(), value.aux(), operands);
  }

  /** A constant step costs nothing, and a step by one variable saves computing the index. */
  private Value step(Builder out, Element element) {
    List<Element> alike = new ArrayList<>();
    for (Element earlier : accessed) {
      Long distance = element.distanceFrom(earlier);
      if (distance != null) {
        Type width = earlier.address.type().asInteger();
        return out.emit(Op.OFFSET, earlier.address, out.constant(width, distance));
      }
      if (earlier.array == element.array
          && earlier.size.equals(element.size)
          && earlier.index.type() == element.index.type()) {
        alike.add(earlier);
      }
    }
    for (Element earlier : alike) {
      Polynomial distance = element.index.minus(earlier.index);
      if (distance.size() == 1
          && !distance.has(this::isMadeHere)
          && element.array.type() == Type.GLOBAL) {
        steps++;
        Value stride = distance.emit(out);
        return out.emit(
            Op.OFFSET,
            earlier.address,
            bytes(
                out, stride.type() == Type.I32 ? out.emit(Op.SEXT, stride) : stride, element.size));
      }
    }
    return element.address;
  }

  private boolean isBehindLoop(@Nullable BasicBlock home, BasicBlock use) {
    ControlFlow flow = loops.flow();
    return home != null
        && loops.around(use) == null
        && flow.blocks().subList(flow.position(home), flow.position(use)).stream()
            .anyMatch(flow::isLoopHeader);
  }

  /**
   * Computes the address again, from a column and a row that other addresses share. Since neither
   * the index nor the column is negative, the row is their exact difference.
   */
  private static Value fromColumn(Builder out, Element element, Prover prover) {
    for (Polynomial.Term term : element.index.terms()) {
      Value column = ((Value) term.factors().get(0)).current();
      if (term.factors().size() == 1
          && term.coefficient() > 0
          && column.type() == Type.I32
          && element.array.type() == Type.GLOBAL
          && !column.is(Op.ARGUMENT)) {
        Value scaled = out.emit(Op.MUL, column, term.coefficient());
        if (prover.isNonNegative(scaled)) {
          Value row =
              element
                  .index
                  .select(other -> !other.equals(term), element.index.constant())
                  .emit(out);
          Value start =
              out.emit(
                  Op.OFFSET, element.array, bytes(out, out.emit(Op.ZEXT, scaled), element.size));
          return out.emit(Op.OFFSET, start, bytes(out, out.emit(Op.SEXT, row), element.size));
        }
      }
    }
    return element.address;
  }

  private boolean isMadeHere(Value value) {
    return loops.homeOf(value) == current && !value.is(Op.ARGUMENT);
  }

  /** Starts from what stays the same in the loop, so that a trip adds only what varies. */
  private Value regroup(Builder out, Value element, Polynomial index, Prover prover) {
    Loops.Loop loop = loops.around(out.block());
    Parts parts = Parts.of(index, factor -> loop != null && loops.defines(loop, factor));
    int varyingTerms = parts.varying.size();
    if (checked.contains(element.operand(1))) {
      return fromIndex(out, element, element.operand(1), prover);
    }
    if (varyingTerms <= 1 && element.type() == Type.SHARED && index.type() == Type.I32) {
      return partByPart(out, element, parts);
    }
    if (loop != null && lone.contains(element) && Math.abs(parts.constant()) < NEAR) {
      return fromBelow(out, element, parts, prover);
    }
    boolean gains = varyingTerms == 1 && parts.invariant.size() > 1;
    return fromIndex(out, element, gains ? parts.sum(out) : element.operand(1), prover);
  }

  /** Shared addresses wrap as indices do, so every part can be scaled by itself. */
  private static Value partByPart(Builder out, Value element, Parts parts) {
    Value address = element.operand(0);
    for (Polynomial part : List.of(parts.invariantVariables(), parts.varying)) {
      Value elements = part.emit(out, out.constant(Type.I32, 0), parts.varies);
      address = out.emit(Op.OFFSET, address, bytes(out, elements, element.aux()));
    }
    return displace(out, address, parts.constant(), element.aux());
  }

  /**
   * The trips of an unrolled loop differ by constants, and each may skip its access, so none can
   * step from another. They share a base index that is below all of theirs, and add a positive
   * constant.
   */
  private static Value fromBelow(Builder out, Value element, Parts parts, Prover prover) {
    Value common = scaled(out, element, parts.sumFrom(out, -NEAR), prover);
    return displace(out, common, NEAR + parts.constant(), element.aux());
  }

  /** Whether the block is one arm of an {@code if}, and not a loop's body. */
  private boolean isOptional(BasicBlock block) {
    return block.exit() instanceof Exit.Jump jump
        && !loops.flow().isLoopHeader(jump.target())
        && loops.flow().predecessors(jump.target()).size() > 1;
  }

  private static Value fromIndex(Builder out, Value element, Value index, Prover prover) {
    boolean widens = index.type() == Type.I32 && element.type().asInteger() == Type.I64;
    boolean splits =
        index.isWithConstant(Op.ADD)
            && (!widens || index.operand(1).bits() > 0 || prover.isNonNegative(index.operand(0)));
    Value shared = scaled(out, element, splits ? index.operand(0) : index, prover);
    return displace(out, shared, splits ? index.operand(1).bits() : 0, element.aux());
  }

  /** The address of that index, which may be negative, in the element's array. */
  private static Value scaled(Builder out, Value element, Value index, Prover prover) {
    Type width = element.type().asInteger();
    Op conversion = width == Type.I32 ? Op.TRUNC : prover.isNonNegative(index) ? Op.ZEXT : Op.SEXT;
    Value fitted = index.type() == width ? index : out.emit(conversion, index);
    return out.emit(Op.OFFSET, element.operand(0), bytes(out, fitted, element.aux()));
  }

  private static Value displace(Builder out, Value address, long elements, Aux size) {
    return out.emit(
        Op.OFFSET, address, bytes(out, out.constant(address.type().asInteger(), elements), size));
  }

  private static Value bytes(Builder out, Value elements, Aux size) {
    return out.emit(Op.MUL, elements, ((Aux.Bytes) size).count());
  }
}
