package dev.jptx.ir.launch;

import dev.jptx.ir.Builder;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.Special;
import dev.jptx.ir.Special.Axis;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * How an entry's threads cover the global ids that the user launched. It is started with the fewest
 * blocks that cover them, so its code must leave out the ids beyond {@link #launchedThreads}.
 *
 * @param idsX how many ids along x each thread stands for
 * @param block the entry's own block, or empty if it keeps the user's. Such a block covers one id
 *     along z, {@code blockIdx.z}; its threads along z are the entry's to use
 */
public record EntryGeometry(int idsX, int idsY, List<Integer> block) {
  public static final EntryGeometry AS_LAUNCHED = new EntryGeometry(1, 1, List.of());

  /** A hidden parameter: the user's threads along x, over {@link #idsX}. */
  public static final KernelParameter GROUPS = count("groups");

  private static final List<KernelParameter> THREADS = List.of(count("idsX"), count("idsY"));
  private static final List<KernelParameter> BLOCK =
      List.of(count("blockX"), count("blockY"), count("blockZ"));

  /** A hidden parameter: the user's threads along x and y, then the user's block. */
  public static final KernelParameter LAUNCHED =
      new KernelParameter(
          "jptx/launched",
          new KernelParameter.Struct(Stream.concat(THREADS.stream(), BLOCK.stream()).toList()));

  public EntryGeometry {
    block = List.copyOf(block);
  }

  private static KernelParameter count(String name) {
    return new KernelParameter("jptx/" + name, new KernelParameter.Unsigned(31));
  }

  /** Whether a kernel with this instruction could tell that its blocks are not the user's. */
  public static boolean seesBlock(Value instruction) {
    if (instruction.aux() instanceof Special special) {
      return !special.kind().isGlobalId();
    }
    return instruction.op().isConvergent()
        || instruction.is(Op.PURE_PTX)
        || instruction.is(Op.DYNAMIC_SHARED_BYTES)
        || instruction.type().equals(Type.SHARED);
  }

  /** The user's threads along x or y, in an entry with a block of its own or groups along y. */
  public static Value launchedThreads(Builder out, Axis axis) {
    return out.emit(Op.ARGUMENT, THREADS.get(axis.index()).parts().get(0));
  }

  /** The leaf of {@link #LAUNCHED} with the extent of the user's block. */
  public static KernelParameter launchedBlock(Axis axis) {
    return BLOCK.get(axis.index());
  }

  public int ids(Axis axis) {
    return axis.extentIn(List.of(idsX, idsY));
  }

  /** The axes along which a thread has several ids. Each check ends with its id along these. */
  public List<Axis> groupedAxes() {
    return Stream.of(Axis.X, Axis.Y).filter(axis -> ids(axis) > 1).toList();
  }

  public boolean isGrouped() {
    return idsX * idsY > 1;
  }

  public boolean hasOwnBlock() {
    return !block.isEmpty();
  }

  /** The hidden parameters that such an entry takes. */
  public List<KernelParameter> parameters() {
    List<KernelParameter> hidden = new ArrayList<>();
    if (!hasOwnBlock() && idsX > 1) {
      hidden.add(GROUPS);
    }
    if (hasOwnBlock() || idsY > 1) {
      hidden.add(LAUNCHED);
    }
    return hidden;
  }

  /** With a block of its own: asks that no id wraps, and that the entry's blocks fit a grid. */
  void require(Preconditions preconditions) {
    Formulas formulas = preconditions.formulas();
    for (Axis axis : Axis.values()) {
      long perBlock = axis == Axis.Z ? 1 : (long) ids(axis) * axis.extentIn(block);
      long blocks = new Special(Special.Kind.GRID_DIM, axis).range(block).max();
      long most = Math.min(perBlock * blocks, 1 << 30);
      preconditions.requireAtMost(
          "there are at most " + most + " threads along " + axis,
          formulas.threads(axis),
          formulas.of(most));
    }
  }
}
