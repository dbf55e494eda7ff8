package dev.jptx.ir.pipeline;

import dev.jptx.ir.Folding;
import dev.jptx.ir.coarsening.Coarsening;
import dev.jptx.ir.coarsening.UnalignedCoarsening;
import dev.jptx.ir.launch.KernelEntry;
import dev.jptx.ir.loops.CheckMerging;
import dev.jptx.ir.loops.FullUnrolling;
import dev.jptx.ir.loops.InvariantHoisting;
import dev.jptx.ir.loops.LoadHoisting;
import dev.jptx.ir.loops.LoopCanonicalization;
import dev.jptx.ir.loops.ScalarPromotion;
import dev.jptx.ir.loops.Unrolling;
import dev.jptx.ir.packed.AccessAlignment;
import dev.jptx.ir.packed.AccessSplitting;
import dev.jptx.ir.packed.DotProductRecognition;
import dev.jptx.ir.passes.AddressLowering;
import dev.jptx.ir.passes.AlignmentCheckElimination;
import dev.jptx.ir.passes.CheckElimination;
import dev.jptx.ir.passes.CheckRecognition;
import dev.jptx.ir.passes.CommonIndexHoisting;
import dev.jptx.ir.passes.ConditionElimination;
import dev.jptx.ir.passes.ControlFlowSimplification;
import dev.jptx.ir.passes.DeadCodeElimination;
import dev.jptx.ir.passes.DisjointArrays;
import dev.jptx.ir.passes.DivisionLowering;
import dev.jptx.ir.passes.FaultContainment;
import dev.jptx.ir.passes.GlobalIdRecognition;
import dev.jptx.ir.passes.GuardCanonicalization;
import dev.jptx.ir.passes.IfConversion;
import dev.jptx.ir.passes.IndexNarrowing;
import dev.jptx.ir.passes.Inlining;
import dev.jptx.ir.passes.LoadElimination;
import dev.jptx.ir.passes.LoadScheduling;
import dev.jptx.ir.passes.Outlining;
import dev.jptx.ir.passes.PositiveDivisors;
import dev.jptx.ir.passes.Rewriter;
import dev.jptx.ir.passes.StaticFolding;
import dev.jptx.ir.passes.StrengthReduction;
import dev.jptx.ir.passes.ThreadCountFolding;
import dev.jptx.ir.passes.ValueNumbering;
import dev.jptx.ir.passes.Vectorization;
import dev.jptx.ir.staging.ColumnSpreading;
import dev.jptx.ir.staging.RowStaging;
import dev.jptx.ir.staging.UnalignedRowStaging;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Every pass. Its name in dumps, switches, tests and docs is that of its class. */
@SuppressWarnings("ImmutableEnumChecker") // The functions keep no state.
public enum Pass {
  CONTROL_FLOW_SIMPLIFICATION(entry -> ControlFlowSimplification.run(entry.kernel())),
  FOLDING(entry -> Rewriter.everywhere(entry.kernel(), Folding::fold)),
  VALUE_NUMBERING(entry -> ValueNumbering.run(entry.kernel())),
  DEAD_CODE_ELIMINATION(entry -> DeadCodeElimination.run(entry.kernel())),
  CHECK_RECOGNITION(CheckRecognition::run),
  IF_CONVERSION(entry -> IfConversion.run(entry.kernel())),
  CONDITION_ELIMINATION(entry -> ConditionElimination.run(entry.kernel())),
  INVARIANT_HOISTING(entry -> InvariantHoisting.run(entry.kernel())),
  LOAD_ELIMINATION(LoadElimination::run),
  LOAD_HOISTING(LoadHoisting::run),
  SCALAR_PROMOTION(ScalarPromotion::run),
  THREAD_COUNT_FOLDING(entry -> ThreadCountFolding.run(entry.kernel())),
  OUTLINING(entry -> Outlining.run(entry.kernel())),
  STATIC_FOLDING(StaticFolding::run),
  FULL_UNROLLING(FullUnrolling::run),
  GLOBAL_ID_RECOGNITION(GlobalIdRecognition::run),
  LOOP_CANONICALIZATION(LoopCanonicalization::run),
  CHECK_ELIMINATION(CheckElimination::run),
  POSITIVE_DIVISORS(PositiveDivisors::run),
  DISJOINT_ARRAYS(DisjointArrays::run),
  ALIGNMENT_CHECK_ELIMINATION(AlignmentCheckElimination::run),
  INDEX_NARROWING(IndexNarrowing::run),
  GUARD_CANONICALIZATION(GuardCanonicalization::run),
  COARSENING(Coarsening::run),
  UNALIGNED_COARSENING(UnalignedCoarsening::run),
  ROW_STAGING(RowStaging::run),
  UNALIGNED_ROW_STAGING(UnalignedRowStaging::run),
  COLUMN_SPREADING(ColumnSpreading::run),
  UNROLLING(Unrolling::run),
  CHECK_MERGING(CheckMerging::run),
  STRENGTH_REDUCTION(entry -> StrengthReduction.run(entry.kernel())),
  DIVISION_LOWERING(entry -> DivisionLowering.run(entry.kernel())),
  ADDRESS_LOWERING(AddressLowering::run),
  COMMON_INDEX_HOISTING(entry -> CommonIndexHoisting.run(entry.kernel())),
  ACCESS_ALIGNMENT(AccessAlignment::run),
  VECTORIZATION(Vectorization::run),
  ACCESS_SPLITTING(entry -> AccessSplitting.run(entry.kernel())),
  DOT_PRODUCT_RECOGNITION(DotProductRecognition::run),
  LOAD_SCHEDULING(LoadScheduling::run),
  INLINING(entry -> Inlining.run(entry.kernel())),
  FAULT_CONTAINMENT(entry -> FaultContainment.run(entry.kernel()));

  private final Consumer<KernelEntry> body;
  private final String className;

  Pass(Consumer<KernelEntry> body) {
    this.body = body;
    StringBuilder camelCase = new StringBuilder();
    for (String word : name().split("_", -1)) {
      camelCase.append(word.charAt(0)).append(word.substring(1).toLowerCase(Locale.ROOT));
    }
    className = camelCase.toString();
  }

  /** Throws {@link IllegalArgumentException}, listing the names, if there is no such pass. */
  public static Pass named(String name) {
    return Arrays.stream(values())
        .filter(pass -> pass.className.equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "no pass is named '" + name + "'; the passes are " + List.of(values())));
  }

  void run(KernelEntry entry) {
    body.accept(entry);
  }

  /** Whether the backend needs it, or a kernel could hang without it. */
  boolean isRequired() {
    return this == ADDRESS_LOWERING
        || this == ACCESS_SPLITTING
        || this == INLINING
        || this == FAULT_CONTAINMENT
        || this == CONTROL_FLOW_SIMPLIFICATION;
  }

  @Override
  public String toString() {
    return className;
  }
}
