package dev.jptx.ir.coarsening;

import dev.jptx.ir.Aux;
import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Cell;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Op;
import dev.jptx.ir.Remark;
import dev.jptx.ir.Site;
import dev.jptx.ir.Special;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Aliasing;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Loops;
import dev.jptx.ir.analysis.Polynomial;
import dev.jptx.ir.coarsening.Group.Span;
import dev.jptx.ir.prover.Alignment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides from a kernel's accesses whether its threads should form {@linkplain Group groups} along
 * x.
 */
final class GroupChoice {
  private static final int VECTOR_BYTES = 16;
  private static final String BUSY = "each keeps memory busy by itself";

  /** Enough loads in flight to fill the bus, or enough use of what a loop's trip loads. */
  private static final int USUAL_SIZE = 4;

  /** Above this much arithmetic for each byte moved, a kernel is compute-bound. */
  private static final int MOST_COST_PER_BYTE = 8;

  // What a thread loads at once must fit its registers.
  private static final int MOST_MERGING_ACCESSES = 160;
  static final int MOST_SINGLE_ACCESSES = 48;

  static final Span PADDED = new Span(USUAL_SIZE, Group.Spacing.APART_AND_PADDED);

  /**
   * A load or store whose address differs between the members of a group.
   *
   * @param offset its bytes from the array's start; null unless it has a stride
   * @param stride the bytes from one neighbour's to the next, or 0 if that is no constant
   */
  private record Access(
      Value instruction, BasicBlock block, @Nullable Polynomial offset, long stride) {
    Value address() {
      return instruction.operand(0);
    }

    int bytes() {
      return ((Cell) instruction.aux()).bytes();
    }

    /** How many neighbours' strides make whole vectors. */
    int fillingVector() {
      return VECTOR_BYTES / vectorBytes(1);
    }

    /** The widest vectors that the strides of so many neighbours divide into. */
    int vectorBytes(int size) {
      return (int) Long.lowestOneBit(stride * size | VECTOR_BYTES);
    }

    /** Whether the two lie within one stride, as the fields of one record do. */
    boolean isBeside(Access other) {
      if (offset == null
          || other.offset == null
          || offset.type() != other.offset.type()
          || Aliasing.arrayOf(address()) != Aliasing.arrayOf(other.address())) {
        return false;
      }
      Polynomial distance = offset.plus(other.offset, -1);
      return distance.isConstant() && Math.abs(distance.constant()) < Math.abs(stride);
    }
  }

  private final Interior interior;
  private final Loops loops;
  private final Lockstep lockstep;
  private final Alignment atFirstId;
  private final List<Value> instructions = new ArrayList<>();
  private final List<Access> accesses = new ArrayList<>();
  private @Nullable Span span;

  GroupChoice(Interior interior) {
    this.interior = interior;
    this.loops = new Loops(ControlFlow.of(interior.kernel()));
    this.lockstep = new Lockstep(loops.flow(), List.of(Special.Axis.X));
    this.atFirstId = new Alignment(loops, Lockstep::isIdAlongX);
    for (BasicBlock block : loops.flow().blocks()) {
      instructions.addAll(block.body());
      for (Value value : block.body()) {
        if (isAccess(value) && lockstep.varies(value.operand(0))) {
          accesses.add(describe(value, block));
        }
      }
    }
  }

  /** Whether the kernel finds any element by its global id. If not, there is nothing to choose. */
  boolean applies() {
    return !accesses.isEmpty();
  }

  Site site() {
    return accesses.get(accesses.size() - 1).instruction.site();
  }

  private boolean hasLoops() {
    return loops.flow().hasLoops();
  }

  /** Why there are no groups, in a user's words; null if there are. */
  @Nullable Remark obstacle() {
    Remark obstacle = obstacleAlongAnyAxis();
    return obstacle == null && span().size() == 1 ? notGrouped(BUSY) : obstacle;
  }

  /** Rows that share their loads may be grouped, though there are too many for ids along x. */
  @Nullable Remark obstacleAlongAnyAxis() {
    // First, since the tests below compare each access with every other.
    if (sizeFor(MOST_MERGING_ACCESSES) == 1) {
      return notGrouped(BUSY);
    }
    Value solitary = interior.needingOwnThread(Special.Axis.X);
    if (solitary != null) {
      return notGrouped(solitary.site(), "this needs a thread of its own");
    }
    for (Value value : instructions) {
      if (value.is(Op.STORE) && !lockstep.varies(value.operand(0))) {
        return notGrouped(value.site(), "they would all store to one place");
      }
    }
    Exit.Branch parting = lockstep.loopDivergence(loops);
    if (parting != null) {
      return notGrouped(parting.site(), "their loops may differ from here");
    }
    int cost = instructions.stream().filter(lockstep::varies).mapToInt(v -> v.op().cost()).sum();
    int bytes = accesses.stream().mapToInt(a -> Math.max(a.bytes(), Integer.BYTES)).sum();
    return cost > MOST_COST_PER_BYTE * bytes
        ? notGrouped("they wait for arithmetic, not for memory")
        : null;
  }

  /** Whether adjacent ids would merge accesses; if the kernel has loops, in one of them. */
  boolean mergesAccesses() {
    if (!applies() || sizeFor(MOST_MERGING_ACCESSES) == 1) {
      return false;
    }
    return span().adjacent() && (!hasLoops() || accesses.stream().anyMatch(this::gainsInLoop));
  }

  Remark notGrouped(String reason) {
    return notGrouped(site(), reason);
  }

  private static Remark notGrouped(Site site, String reason) {
    return new Remark(site, "threads are not grouped: " + reason);
  }

  /**
   * Adjacent ids, if their accesses can merge: as many as fill a vector with the widest. An access
   * that does not merge would touch each sector once for every member.
   */
  Span span() {
    if (span == null) {
      span = findSpan();
    }
    return span;
  }

  private Span findSpan() {
    List<Access> strided = accesses.stream().filter(access -> !isGathered(access)).toList();
    int most = Math.min(hasLoops() ? USUAL_SIZE : VECTOR_BYTES, sizeFor(MOST_MERGING_ACCESSES));
    int size = strided.stream().mapToInt(Access::fillingVector).reduce(most, Math::min);
    boolean adjacent =
        2 * strided.size() >= accesses.size()
            && strided.stream().allMatch(this::isDense)
            && (size == 1 || hasLoops() || strided.stream().allMatch(one -> merges(one, size)));
    return adjacent
        ? new Span(size, Group.Spacing.ADJACENT)
        : new Span(sizeApart(), Group.Spacing.APART);
  }

  /** Whether {@link #PADDED} members would share a load in a loop. */
  boolean sharesALoad(Aliasing aliasing) {
    return sizeApart() == USUAL_SIZE
        && lockstep.mayRepeatMembers(aliasing)
        && loops.flow().blocks().stream()
            .filter(block -> loops.around(block) != null)
            .flatMap(block -> block.body().stream())
            .anyMatch(value -> value.is(Op.LOAD) && !lockstep.varies(value));
  }

  private int sizeApart() {
    return Math.min(USUAL_SIZE, sizeFor(MOST_SINGLE_ACCESSES));
  }

  private int sizeFor(int mostAccesses) {
    return Integer.highestOneBit(Math.max(1, mostAccesses / accesses.size()));
  }

  private static boolean isAccess(Value value) {
    return value.is(Op.LOAD) || value.is(Op.STORE);
  }

  /** Whether neighbours, with the accesses beside this one, leave no gap. */
  private boolean isDense(Access access) {
    return access.stride != 0
        && lockstep.inStep().contains(access.block)
        && Math.abs(access.stride) <= alikeBeside(access).mapToInt(Access::bytes).sum();
  }

  private Stream<Access> alikeBeside(Access access) {
    return accesses.stream()
        .filter(other -> other.instruction.is(access.instruction.op()) && access.isBeside(other));
  }

  /**
   * Stores must begin where a vector does. Loads may begin at any known place, and merge in part.
   */
  private boolean merges(Access access, int size) {
    int bytes = access.vectorBytes(size);
    if (access.instruction.is(Op.LOAD)) {
      return atFirstId.of(access.address(), bytes) != null;
    }
    long toLowest = Math.min(0, access.stride * (size - 1));
    return alikeBeside(access)
        .anyMatch(other -> atFirstId.asMultiple(other.address(), toLowest, bytes) != null);
  }

  /** A window that slides merges too once its loop is unrolled, if the body has no branch. */
  private boolean gainsInLoop(Access access) {
    Loops.Loop loop = loops.around(access.block);
    if (loop == null || !isDense(access)) {
      return false;
    }
    return merges(access, span().size())
        || (loop.header().exit().successors().contains(access.block)
            && access.block.exit().successors().contains(loop.header()));
  }

  /**
   * Places that come from data are often near those of a neighbour, and adjacent ids then spread a
   * warp's over more sectors. So those pay only where most accesses merge. The same goes for a load
   * that only some members make.
   */
  private boolean isGathered(Access access) {
    return !followsId(access.address(), 8)
        || (access.instruction.is(Op.LOAD) && !lockstep.inStep().contains(access.block));
  }

  private boolean followsId(Value value, int depth) {
    return lockstep.varies(value)
        && !value.is(Op.LOAD)
        && (depth == 0
            || value.operands().isEmpty()
            || value.operands().stream().anyMatch(operand -> followsId(operand, depth - 1)));
  }

  private Access describe(Value instruction, BasicBlock block) {
    Aliasing.Place place = Aliasing.Place.of(instruction.operand(0));
    Value element = place.base();
    if (element.is(Op.ELEMENT) && !lockstep.varies(element.operand(0))) {
      Polynomial index = Polynomial.of(element.operand(1));
      Polynomial offset =
          Polynomial.constant(index.type(), place.displacement())
              .plus(index, ((Aux.Bytes) element.aux()).count());
      List<Value> varying = offset.filter(lockstep::varies, true).values();
      if (varying.size() == 1
          && Lockstep.isIdAlongX(varying.get(0))
          && offset.coefficientOf(varying.get(0)).isConstant()) {
        return new Access(
            instruction, block, offset, offset.coefficientOf(varying.get(0)).constant());
      }
    }
    return new Access(instruction, block, null, 0);
  }
}
