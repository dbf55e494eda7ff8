package dev.jptx.ir.pipeline;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.Remark;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.coarsening.UnalignedCoarsening;
import dev.jptx.ir.launch.Expectation;
import dev.jptx.ir.launch.Formulas;
import dev.jptx.ir.launch.KernelEntry;
import dev.jptx.ir.passes.Rewriter;
import dev.jptx.ir.staging.ColumnSpreading;
import dev.jptx.ir.staging.RowStaging;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Optimizes a kernel into its entries. A launch takes the first whose preconditions it meets. */
public final class Entries {
  /** A larger kernel gets only its general entry: more would cost its user more than they save. */
  private static final int LARGEST_WITH_FAST_ENTRIES = 20_000;

  /**
   * The values of one parameter that get entries of their own.
   *
   * @param isExhaustive whether a launch with any other value fails
   */
  public record Specialization(
      KernelParameter parameter, List<Integer> values, boolean isExhaustive) {}

  private final Pipeline pipeline;
  private final List<Expectation> expectations;
  private final List<KernelEntry> all = new ArrayList<>();

  private Entries(Pipeline pipeline, List<Expectation> expectations) {
    this.pipeline = pipeline;
    this.expectations = expectations;
  }

  /** The last has no preconditions. */
  public static List<KernelEntry> of(
      IrKernel kernel,
      List<Specialization> specializations,
      List<Expectation> expectations,
      Pipeline pipeline) {
    Entries entries = new Entries(pipeline, expectations);
    KernelEntry general = new KernelEntry(kernel);
    pipeline.run(general, Stage.RECOGNIZE, Stage.SIMPLIFY);
    boolean small =
        ControlFlow.of(kernel).blocks().stream().mapToInt(block -> block.body().size()).sum()
            <= LARGEST_WITH_FAST_ENTRIES;
    if (small) {
      if (!specializations.isEmpty()) {
        entries.addSpecialized(general, specializations);
      }
      if (specializations.isEmpty()
          || !specializations.stream().allMatch(Specialization::isExhaustive)) {
        entries.addFast(general);
      }
    }
    // A fast entry that asks nothing of the launch leaves none for the general one.
    if (entries.all.stream().noneMatch(entry -> entry.preconditions().requirements().isEmpty())) {
      if (small) {
        pipeline.run(general, Stage.GENERAL, Stage.UNROLL);
      }
      pipeline.run(general, Stage.LOWER);
      entries.finish(general);
    }
    return entries.all;
  }

  private void addSpecialized(KernelEntry base, List<Specialization> remaining) {
    if (remaining.isEmpty()) {
      pipeline.run(base, Stage.SIMPLIFY);
      addFast(base);
      return;
    }
    for (int value : remaining.get(0).values()) {
      KernelEntry special = base.copy(extend(base, "is" + String.valueOf(value).replace('-', 'm')));
      specialize(special, remaining.get(0).parameter(), value);
      addSpecialized(special, remaining.subList(1, remaining.size()));
    }
  }

  private static void specialize(KernelEntry entry, KernelParameter parameter, int value) {
    Formulas formulas = entry.preconditions().formulas();
    KernelParameter.Part part = parameter.parts().get(0);
    String reason = parameter.name() + " is " + value;
    entry.preconditions().requireAtMost(reason, formulas.of(part), formulas.of(value));
    entry.preconditions().requireAtMost(reason, formulas.of(value), formulas.of(part));
    Rewriter.everywhere(
        entry.kernel(),
        (out, instruction) -> instruction.aux().equals(part) ? out.i32(value) : null);
  }

  /** A table may change, so entries that have it as constants are followed by some that read it. */
  private void addFast(KernelEntry base) {
    KernelEntry fast = fastCopy(base, expectations);
    if (expectations.stream().anyMatch(one -> one.isFoldedIn(fast))) {
      KernelEntry folded = base.copy(extend(base, "tables"));
      fast.rename(extend(folded, "fast"));
      addFast(folded, fast);
      addFast(
          base, fastCopy(base, expectations.stream().map(Expectation::withoutContents).toList()));
    } else {
      addFast(base, fast);
    }
  }

  private KernelEntry fastCopy(KernelEntry base, List<Expectation> expected) {
    KernelEntry fast = base.copy(extend(base, "fast"));
    fast.preconditions().expect(expected);
    if (!expected.isEmpty()) {
      // Lengths let loops unroll, whose indices then pick elements.
      pipeline.run(fast, Stage.STATICS, Stage.SIMPLIFY, Stage.STATICS, Stage.SIMPLIFY);
    }
    pipeline.run(fast, Stage.FAST);
    return fast;
  }

  /** Adds that entry, after those that are made from it. */
  private void addFast(KernelEntry base, KernelEntry fast) {
    KernelEntry wide = fast.copy(extend(base, "wide"));
    pipeline.run(wide, Stage.WIDE);

    boolean walksRows = RowStaging.applies(wide);
    if (!walksRows && ColumnSpreading.applies(wide)) {
      addInWarps(wide.copy(extend(base, "spread")), Stage.SPREAD_COLUMNS);
    }

    // A loop gains from wide accesses even in a grid that is too small for groups.
    boolean hasLoops = ControlFlow.of(wide.kernel()).hasLoops();
    KernelEntry grouped = hasLoops ? wide.copy(extend(base, "grouped_wide")) : wide;
    int remarksBefore = grouped.remarks().size();
    pipeline.run(grouped, Stage.GROUP);
    List<Remark> obstacles =
        !grouped.geometry().isGrouped() ? grouped.takeRemarksAfter(remarksBefore) : List.of();
    boolean mayTile = grouped.geometry().isGrouped() && UnalignedCoarsening.mayTile(fast.kernel());
    KernelEntry unaligned = null;
    if (hasLoops && grouped.geometry().isGrouped()) {
      lower(grouped);
      addWide(grouped);
      if (!mayTile) {
        unaligned = wide.copy(extend(base, "grouped"));
      } else if (grouped.geometry().idsY() == 1 || grouped.preconditions().requiresRoundSizes()) {
        // A tile gains more without vectors than a single thread does with them, so it comes first.
        addUnaligned(wide.copy(extend(base, "grouped")));
      }
    } else if (mayTile) {
      unaligned = fast.copy(extend(base, "grouped"));
      pipeline.run(unaligned, Stage.WIDE);
    }

    if (walksRows) {
      addStaged(base, wide);
    }

    // Where the wide entry has asked for nothing yet, one lowering serves both.
    boolean differs =
        wide.isImproved()
            || !wide.preconditions().requirements().equals(fast.preconditions().requirements());
    pipeline.run(fast, Stage.UNROLL, Stage.LOWER);
    if (differs) {
      lower(wide);
    } else {
      wide = fast.copy(wide.name());
    }
    addWide(wide);
    // Nearly all arrays are aligned, so a wide entry that asks no more leaves this one no launches.
    if (unaligned != null && (!wide.isImproved() || wide.preconditions().requiresRoundSizes())) {
      addUnaligned(unaligned);
    }
    obstacles.forEach(fast::remark); // the one entry that is sure to be kept
    finish(fast);
  }

  private void addStaged(KernelEntry base, KernelEntry wide) {
    KernelEntry aligned = wide.copy(extend(base, "staged_wide"));
    if (!addInWarps(aligned, Stage.STAGE_ROWS) || aligned.preconditions().requiresRoundSizes()) {
      addInWarps(wide.copy(extend(base, "staged")), Stage.STAGE_UNALIGNED_ROWS);
    }
  }

  /** False unless the stage gives the entry blocks of its own. */
  private boolean addInWarps(KernelEntry entry, Stage stage) {
    pipeline.run(entry, stage);
    if (entry.geometry().hasOwnBlock()) {
      lower(entry);
      if (stage == Stage.SPREAD_COLUMNS) {
        pipeline.run(entry, Stage.VECTORIZE);
      }
      finish(entry);
    }
    return entry.geometry().hasOwnBlock();
  }

  private void lower(KernelEntry entry) {
    pipeline.run(entry, Stage.CLEAN_UP, Stage.UNROLL, Stage.LOWER);
  }

  private void addUnaligned(KernelEntry entry) {
    pipeline.run(entry, Stage.GROUP_UNALIGNED);
    if (entry.geometry().isGrouped()) {
      lower(entry);
      finish(entry);
    }
  }

  private void addWide(KernelEntry wide) {
    pipeline.run(wide, Stage.VECTORIZE);
    if (wide.isImproved()) {
      finish(wide);
    }
  }

  private static String extend(KernelEntry base, String word) {
    return base.isGeneral() ? word : base.name() + "_" + word;
  }

  private void finish(KernelEntry entry) {
    pipeline.run(entry, Stage.FINISH);
    remarkOnChecks(entry);
    all.add(entry);
  }

  private static void remarkOnChecks(KernelEntry entry) {
    BitSet fromData = new BitSet();
    for (BasicBlock block : ControlFlow.of(entry.kernel()).blocks()) {
      for (Value value : block.body()) {
        boolean isData = !value.op().isPure();
        for (Value operand : value.operands()) {
          isData |= fromData.get(operand.id());
        }
        fromData.set(value.id(), isData);
        if (value.is(Op.CHECK)) {
          entry.remark(value.site(), "a check stays: " + why(value.operand(0), fromData, entry));
        }
      }
    }
  }

  private static String why(Value condition, BitSet fromData, KernelEntry entry) {
    if (condition.isConstant()) {
      return "this line throws";
    }
    if (fromData.get(condition.id())) {
      return "it depends on data";
    }
    return entry.isGeneral()
        ? "this entry takes any launch"
        : "the launch's arguments give no bounds for it";
  }
}
