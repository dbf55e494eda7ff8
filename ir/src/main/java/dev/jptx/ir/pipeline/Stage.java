package dev.jptx.ir.pipeline;

import static dev.jptx.ir.pipeline.Pass.ACCESS_ALIGNMENT;
import static dev.jptx.ir.pipeline.Pass.ACCESS_SPLITTING;
import static dev.jptx.ir.pipeline.Pass.ADDRESS_LOWERING;
import static dev.jptx.ir.pipeline.Pass.ALIGNMENT_CHECK_ELIMINATION;
import static dev.jptx.ir.pipeline.Pass.CHECK_ELIMINATION;
import static dev.jptx.ir.pipeline.Pass.CHECK_MERGING;
import static dev.jptx.ir.pipeline.Pass.CHECK_RECOGNITION;
import static dev.jptx.ir.pipeline.Pass.COARSENING;
import static dev.jptx.ir.pipeline.Pass.COLUMN_SPREADING;
import static dev.jptx.ir.pipeline.Pass.COMMON_INDEX_HOISTING;
import static dev.jptx.ir.pipeline.Pass.CONDITION_ELIMINATION;
import static dev.jptx.ir.pipeline.Pass.CONTROL_FLOW_SIMPLIFICATION;
import static dev.jptx.ir.pipeline.Pass.DEAD_CODE_ELIMINATION;
import static dev.jptx.ir.pipeline.Pass.DISJOINT_ARRAYS;
import static dev.jptx.ir.pipeline.Pass.DIVISION_LOWERING;
import static dev.jptx.ir.pipeline.Pass.DOT_PRODUCT_RECOGNITION;
import static dev.jptx.ir.pipeline.Pass.FAULT_CONTAINMENT;
import static dev.jptx.ir.pipeline.Pass.FOLDING;
import static dev.jptx.ir.pipeline.Pass.FULL_UNROLLING;
import static dev.jptx.ir.pipeline.Pass.GLOBAL_ID_RECOGNITION;
import static dev.jptx.ir.pipeline.Pass.GUARD_CANONICALIZATION;
import static dev.jptx.ir.pipeline.Pass.IF_CONVERSION;
import static dev.jptx.ir.pipeline.Pass.INDEX_NARROWING;
import static dev.jptx.ir.pipeline.Pass.INLINING;
import static dev.jptx.ir.pipeline.Pass.INVARIANT_HOISTING;
import static dev.jptx.ir.pipeline.Pass.LOAD_ELIMINATION;
import static dev.jptx.ir.pipeline.Pass.LOAD_HOISTING;
import static dev.jptx.ir.pipeline.Pass.LOAD_SCHEDULING;
import static dev.jptx.ir.pipeline.Pass.LOOP_CANONICALIZATION;
import static dev.jptx.ir.pipeline.Pass.OUTLINING;
import static dev.jptx.ir.pipeline.Pass.POSITIVE_DIVISORS;
import static dev.jptx.ir.pipeline.Pass.ROW_STAGING;
import static dev.jptx.ir.pipeline.Pass.SCALAR_PROMOTION;
import static dev.jptx.ir.pipeline.Pass.STATIC_FOLDING;
import static dev.jptx.ir.pipeline.Pass.STRENGTH_REDUCTION;
import static dev.jptx.ir.pipeline.Pass.THREAD_COUNT_FOLDING;
import static dev.jptx.ir.pipeline.Pass.UNALIGNED_COARSENING;
import static dev.jptx.ir.pipeline.Pass.UNALIGNED_ROW_STAGING;
import static dev.jptx.ir.pipeline.Pass.UNROLLING;
import static dev.jptx.ir.pipeline.Pass.VALUE_NUMBERING;
import static dev.jptx.ir.pipeline.Pass.VECTORIZATION;

import java.util.List;

/**
 * The table of passes, from first to last. Each entry runs some of the stages, in this order;
 * {@link Entries} says which.
 */
@SuppressWarnings("ImmutableEnumChecker") // The lists cannot be changed.
enum Stage {
  /** Leaves a form that analyses can read, and that still mirrors the source. */
  PREPARE(CONTROL_FLOW_SIMPLIFICATION),
  /** Runs once, before any proof. */
  RECOGNIZE(CHECK_RECOGNITION),

  /** Right for every launch. */
  SIMPLIFY(
      THREAD_COUNT_FOLDING,
      DEAD_CODE_ELIMINATION,
      IF_CONVERSION, // turns Java's booleans back into conditions
      CONTROL_FLOW_SIMPLIFICATION,
      OUTLINING,
      FULL_UNROLLING,
      VALUE_NUMBERING,
      FOLDING, // identities need equal operands to be one value
      VALUE_NUMBERING,
      LOAD_ELIMINATION,
      CONDITION_ELIMINATION,
      CONTROL_FLOW_SIMPLIFICATION),
  /** The general entry's share of the loop optimizations. */
  GENERAL(
      DEAD_CODE_ELIMINATION,
      INVARIANT_HOISTING,
      LOAD_HOISTING,
      SCALAR_PROMOTION,
      CONTROL_FLOW_SIMPLIFICATION),
  /** For launches whose static data is as its initializers say. */
  STATICS(STATIC_FOLDING, CONTROL_FLOW_SIMPLIFICATION),
  /** For launches whose indices are in range and whose arrays do not overlap. */
  FAST(
      GLOBAL_ID_RECOGNITION,
      INVARIANT_HOISTING,
      LOOP_CANONICALIZATION,
      FULL_UNROLLING, // a window from y - 1 to y + 1 has a constant trip count now
      STATIC_FOLDING,
      VALUE_NUMBERING,
      CHECK_ELIMINATION,
      POSITIVE_DIVISORS,
      DISJOINT_ARRAYS,
      DEAD_CODE_ELIMINATION,
      IF_CONVERSION, // arms that held only checks and sums are pure now
      CONTROL_FLOW_SIMPLIFICATION,
      INVARIANT_HOISTING,
      VALUE_NUMBERING,
      LOAD_ELIMINATION,
      LOAD_HOISTING,
      SCALAR_PROMOTION,
      CONTROL_FLOW_SIMPLIFICATION),
  /** For those that are also aligned, and whose indices fit an int. */
  WIDE(
      ALIGNMENT_CHECK_ELIMINATION,
      INDEX_NARROWING,
      GUARD_CANONICALIZATION,
      FOLDING,
      CONTROL_FLOW_SIMPLIFICATION,
      DEAD_CODE_ELIMINATION,
      VALUE_NUMBERING),
  /** For those that also have many more threads than the GPU runs at once. */
  GROUP(COARSENING),
  /** In place of that, for large launches that are not aligned. */
  GROUP_UNALIGNED(UNALIGNED_COARSENING),
  /** In place of groups, where each thread walks a row. */
  STAGE_ROWS(ROW_STAGING),

  /** Likewise, for rows that are not aligned. */
  STAGE_UNALIGNED_ROWS(UNALIGNED_ROW_STAGING),

  /** In place of groups, for small launches in which each thread walks a column. */
  SPREAD_COLUMNS(COLUMN_SPREADING),

  /** Removes the tests that the stages above have made redundant. */
  CLEAN_UP(
      CONTROL_FLOW_SIMPLIFICATION,
      VALUE_NUMBERING,
      CONDITION_ELIMINATION,
      CONTROL_FLOW_SIMPLIFICATION,
      IF_CONVERSION,
      CONTROL_FLOW_SIMPLIFICATION,
      INVARIANT_HOISTING),
  UNROLL(DEAD_CODE_ELIMINATION, UNROLLING, CHECK_MERGING),
  LOWER(
      STRENGTH_REDUCTION,
      DIVISION_LOWERING,
      DEAD_CODE_ELIMINATION,
      ADDRESS_LOWERING,
      FOLDING,
      INVARIANT_HOISTING,
      DEAD_CODE_ELIMINATION,
      COMMON_INDEX_HOISTING,
      LOAD_ELIMINATION),
  VECTORIZE(DEAD_CODE_ELIMINATION, ACCESS_ALIGNMENT, VECTORIZATION, FOLDING),
  FINISH(
      ACCESS_SPLITTING,
      DEAD_CODE_ELIMINATION,
      DOT_PRODUCT_RECOGNITION,
      CONTROL_FLOW_SIMPLIFICATION,
      LOAD_SCHEDULING,
      INLINING,
      FAULT_CONTAINMENT);

  /** No use of {@code later} may come before a use of {@code earlier}. */
  record Order(Pass earlier, Pass later, String reason) {}

  /** What the table must respect. A test holds it to that. */
  static final List<Order> ORDER =
      List.of(
          new Order(CHECK_RECOGNITION, CONDITION_ELIMINATION, "no later trip may rest on a check"),
          new Order(GLOBAL_ID_RECOGNITION, CHECK_ELIMINATION, "a test of the id bounds it"),
          new Order(STATIC_FOLDING, CHECK_ELIMINATION, "an index from a table is no longer data"),
          new Order(LOOP_CANONICALIZATION, CHECK_ELIMINATION, "only counters are bounded"),
          new Order(DISJOINT_ARRAYS, COARSENING, "a group's accesses are reordered"),
          new Order(CHECK_ELIMINATION, COARSENING, "preconditions are about the user's grid"),
          new Order(GUARD_CANONICALIZATION, COARSENING, "preconditions are about the user's grid"),
          new Order(INDEX_NARROWING, COARSENING, "preconditions are about the user's grid"),
          new Order(INDEX_NARROWING, ROW_STAGING, "preconditions are about the user's grid"),
          new Order(SCALAR_PROMOTION, ROW_STAGING, "only the original loop is promoted"),
          new Order(SCALAR_PROMOTION, UNROLLING, "only the original loop is promoted"),
          new Order(CONDITION_ELIMINATION, STRENGTH_REDUCTION, "signed arithmetic proves more"),
          new Order(STRENGTH_REDUCTION, DIVISION_LOWERING, "unsigned division is shorter"),
          new Order(COARSENING, ADDRESS_LOWERING, "strides are read from indices"),
          new Order(UNROLLING, CHECK_MERGING, "only a body without branches is interleaved"),
          new Order(OUTLINING, CONDITION_ELIMINATION, "a rare arm is known by its own test"),
          new Order(LOAD_SCHEDULING, INLINING, "loads move only within a block"),
          new Order(UNROLLING, ADDRESS_LOWERING, "offsets tell accesses apart only within a trip"),
          new Order(ACCESS_ALIGNMENT, VECTORIZATION, "only aligned accesses merge"),
          new Order(ADDRESS_LOWERING, VECTORIZATION, "neighbours are found by constant offsets"),
          new Order(VECTORIZATION, DOT_PRODUCT_RECOGNITION, "factors must lie in words"),
          new Order(CHECK_ELIMINATION, FAULT_CONTAINMENT, "it is needed only if a check stays"),
          new Order(UNROLLING, FAULT_CONTAINMENT, "each loop that can wait must poll"));

  private final List<Pass> passes;

  Stage(Pass... passes) {
    this.passes = List.of(passes);
  }

  List<Pass> passes() {
    return passes;
  }
}
