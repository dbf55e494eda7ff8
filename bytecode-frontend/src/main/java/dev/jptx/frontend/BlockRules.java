package dev.jptx.frontend;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Exit;
import dev.jptx.ir.GpuTarget;
import dev.jptx.ir.Inline;
import dev.jptx.ir.Op;
import dev.jptx.ir.Site;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Divergence;
import dev.jptx.ir.analysis.Loops;
import dev.jptx.ir.analysis.Usage;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the threads of a block must do alike: reach barriers, make shared arrays, and run on one
 * GPU.
 */
public final class BlockRules {
  /** The most static shared memory that a kernel may declare; more must come from the launch. */
  public static final int MOST_SHARED_BYTES = 48 * 1024;

  private final Translation translation;
  private final Divergence divergence;
  private final ControlFlow flow;
  private final Loops loops;
  private final List<RepeatedSharedArray> repeated = new ArrayList<>();
  private final Map<SourceLocation, Finding> findings = new LinkedHashMap<>();
  private @Nullable Divergence inWarpgroup;
  private @Nullable Value lastArray;
  private GpuTarget gpus = GpuTarget.from(0);

  private BlockRules(Translation translation, ControlFlow flow) {
    this.translation = translation;
    this.divergence = new Divergence(translation.kernel());
    this.flow = flow;
    this.loops = new Loops(flow);
  }

  /**
   * For IR that is simplified, but not yet optimized. Also gives one place to the shared arrays
   * that a loop makes.
   */
  public static List<Finding> check(Translation translation) {
    if (translation.calls().isEmpty()) {
      return List.of();
    }
    ControlFlow flow = new ControlFlow(translation.kernel());
    BlockRules rules = new BlockRules(translation, flow);
    for (BasicBlock block : flow.blocks()) {
      block.body().forEach(value -> rules.check(value, block));
    }
    rules.repeated.forEach(array -> array.reuseMemory(translation.kernel()));
    int bytes = Usage.of(translation.kernel()).sharedBytes();
    if (rules.lastArray != null && bytes > MOST_SHARED_BYTES) {
      rules.report(rules.lastArray, Problem.SHARED_TOO_LARGE, String.valueOf(bytes));
    }
    return List.copyOf(rules.findings.values());
  }

  private void check(Value value, BasicBlock block) {
    Optional<String> branch = divergence.skippedAt(block).map(BlockRules::place);
    switch (value.op()) {
      case BARRIER, BARRIER_COUNT ->
          branch.ifPresent(place -> report(value, Problem.DIVERGENT_BARRIER, place));
      case PURE_PTX, READING_PTX, PTX -> checkInline(value, (Inline) value.aux(), block);
      case SHARED, DYNAMIC_SHARED -> {
        if (branch.isPresent()) {
          report(
              value,
              Problem.SHARED_PLACEMENT,
              "under the branch at " + branch.get() + ", which differs between threads");
        } else if (divergence.differs(value)) {
          report(value, Problem.SHARED_PLACEMENT, "with a length that differs between threads");
        } else if (loops.around(block) != null) {
          checkRepeated(value, block);
        }
      }
      default -> {}
    }
    if (value.is(Op.SHARED) || value.is(Op.SCRATCH)) {
      lastArray = value;
    }
  }

  private void checkRepeated(Value value, BasicBlock block) {
    RepeatedSharedArray array = new RepeatedSharedArray(flow, block, value);
    if (value.is(Op.DYNAMIC_SHARED)) {
      report(value, Problem.SHARED_PLACEMENT, "in a loop, where each trip would take more memory");
    } else if (array.outlivesItsTrip()) {
      report(value, Problem.SHARED_PLACEMENT, "in a loop, and may be kept for the next trip");
    }
    repeated.add(array);
  }

  private void checkInline(Value value, Inline inline, BasicBlock block) {
    if (inline.lanes().isBlockWide()) {
      divergence
          .skippedAt(block)
          .ifPresent(at -> report(value, Problem.DIVERGENT_BARRIER, place(at)));
    } else if (inline.lanes() == Inline.Lanes.WARPGROUP) {
      if (inWarpgroup == null) {
        inWarpgroup = Divergence.inWarpgroup(translation.kernel());
      }
      inWarpgroup
          .skippedAt(block)
          .ifPresent(at -> report(value, Problem.DIVERGENT_WARPGROUP, place(at)));
    }
    Optional<GpuTarget> both = gpus.and(inline.target());
    if (both.isEmpty()) {
      String why = "no GPU runs both its sm_%s and the sm_%s of earlier calls";
      report(value, Problem.BAD_PTX, inline.feature(), why.formatted(inline.target(), gpus));
    }
    gpus = both.orElse(gpus);
  }

  private static String place(Exit.Branch branch) {
    Site site = branch.site();
    return site.line() > 0
        ? site.file() + ":" + site.line()
        : site.className() + "." + site.method();
  }

  private void report(Value value, Problem problem, String... details) {
    SourceLocation call = translation.calls().getOrDefault(value, SourceLocation.of(Site.UNKNOWN));
    findings.putIfAbsent(call, call.finding(problem, details));
  }
}
