package dev.jptx.ir.loops;

import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Copier;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Inline;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Divergence;
import dev.jptx.ir.analysis.Loops;
import dev.jptx.ir.analysis.MemoryAccess;
import dev.jptx.ir.analysis.WhileLoop;
import dev.jptx.ir.launch.KernelEntry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Unrolls a counting loop whose trip count is known only at run time. Unrolled copies go in front
 * of it, and the original stays as the remainder loop. A <em>run</em> is the trips that one copy
 * makes at once. Their loads can then be in flight together.
 *
 * <p>The copies have no checks. Before any effect, they test whether one of the trips would fail,
 * and if so leave it to the plain loop, which then fails exactly as Java would.
 */
public final class Unrolling {
  /** For the tiniest bodies, a long run first and then a short one. */
  private static final int LONG_RUN = 16;

  private static final int SHORT_RUN = 4;
  private static final int LARGEST_FOR_LONG_RUN = 14;
  private static final int LARGEST_FOR_SHORT_RUN = 64;

  /** A short run of a body with one load would have too little in flight. */
  private static final int LARGEST_AROUND_ONE_LOAD = 40;

  private final KernelEntry entry;
  private final IrKernel kernel;
  private final Builder out;
  private final CountingLoop counting;
  private final WhileLoop loop;

  private final Set<KernelParameter> separate;

  private Unrolling(KernelEntry entry, CountingLoop counting, Set<KernelParameter> separate) {
    this.separate = separate;
    this.entry = entry;
    this.kernel = entry.kernel();
    this.out = new Builder(kernel);
    this.counting = counting;
    this.loop = counting.loop();
  }

  public static void run(KernelEntry entry) {
    List<Unrolling> all = findAll(entry);
    if (entry.isGeneral()) {
      all.forEach(Unrolling::unrollSparingly);
    } else if (!all.isEmpty()) {
      Divergence divergence = new Divergence(entry.kernel());
      all.forEach(one -> one.addRuns(divergence));
    }
  }

  /**
   * Adds runs of so many trips to one loop, if it counts.
   *
   * @param separate arrays in which no trip of a run touches what another stores
   */
  public static void unroll(
      KernelEntry entry, Loops loops, WhileLoop loop, int trips, Set<KernelParameter> separate) {
    CountingLoop counting = CountingLoop.of(loop, loops);
    if (counting != null && canUnroll(loop)) {
      new Unrolling(entry, counting, separate).addRun(loop.loop().preheader(), trips, null);
    }
  }

  /** The general entry seldom runs, so only loops that load and never store are unrolled in it. */
  private void unrollSparingly() {
    if (loads() > 0
        && !branchesAndChecks(loop, check -> true)
        && !runs().isEmpty()
        && loop.instructions().stream().noneMatch(value -> value.is(Op.OUTLINED))
        && loop.instructions().stream().allMatch(value -> MemoryAccess.written(value).isEmpty())) {
      addRun(loop.loop().preheader(), SHORT_RUN, null);
    }
  }

  private static List<Unrolling> findAll(KernelEntry entry) {
    ControlFlow flow = ControlFlow.of(entry.kernel());
    Loops loops = new Loops(flow);
    List<Unrolling> all = new ArrayList<>();
    for (WhileLoop loop : WhileLoop.findAll(loops, flow.dominators())) {
      CountingLoop counting = CountingLoop.of(loop, loops);
      if (counting != null && canUnroll(loop)) {
        all.add(new Unrolling(entry, counting, Set.of()));
      }
    }
    return all;
  }

  private static boolean canUnroll(WhileLoop loop) {
    List<Value> instructions = loop.instructions();
    return (loop.body().size() == 1 || instructions.stream().anyMatch(value -> value.is(Op.LOAD)))
        && loop.header().body().stream().allMatch(value -> value.op().isPure())
        && instructions.stream().noneMatch(Unrolling::meetsOtherThreads);
  }

  /** Where a body branches, it is ptxas that brings the loads together, and a check stops it. */
  private static boolean branchesAndChecks(WhileLoop loop, Predicate<Value> stays) {
    return loop.body().size() > 1
        && loop.instructions().stream().anyMatch(value -> value.is(Op.CHECK) && stays.test(value));
  }

  /** Threads with different numbers of trips would meet at different copies. */
  private static boolean meetsOtherThreads(Value value) {
    return value.aux() instanceof Inline inline
        ? inline.lanes() != Inline.Lanes.ONE
        : value.op().isConvergent();
  }

  private void addRuns(Divergence divergence) {
    BasicBlock preheader = loop.loop().preheader();
    for (int trips : runs()) {
      preheader = addRun(preheader, trips, null);
    }
    // A short inner loop, such as a filter's row, would otherwise run wholly in the remainder loop.
    if (preheader != loop.loop().preheader()
        && loads() > 0
        && counting.isNested()
        && !divergence.differs(loop.test().condition())) {
      BasicBlock plain = kernel.newBlockLike(loop.header());
      plain.exitBy(new Exit.Jump(loop.header(), plain.parameters()));
      for (int trips = SHORT_RUN - 1; trips > 1; trips--) {
        preheader = addRun(preheader, trips, plain);
      }
      preheader.exitBy(new Exit.Jump(plain, preheader.jumpArguments()));
    } else if (!counting.counterChecks().isEmpty()
        && (runs().isEmpty() || isBoundByData())
        && loop.cost() <= LARGEST_FOR_SHORT_RUN) {
      addRun(preheader, 1, null); // which only tests the counter's range once
    }
  }

  /** Such a bound differs between lanes, and is often low. */
  private boolean isBoundByData() {
    return counting.bound().has(value -> value.is(Op.LOAD));
  }

  private long loads() {
    return loop.instructions().stream().filter(value -> value.is(Op.LOAD)).count();
  }

  private List<Integer> runs() {
    if (branchesAndChecks(loop, check -> !counting.isCounterCheck(check))
        && counting.checksAhead(entry.aliasing()).isEmpty()) {
      return List.of();
    }
    if (loop.body().size() > 1
        || loop.cost() > (loads() == 1 ? LARGEST_AROUND_ONE_LOAD : LARGEST_FOR_LONG_RUN)) {
      // A tile's rows share their loads, so its body is large but has few in flight.
      return loop.cost() > LARGEST_FOR_SHORT_RUN * entry.geometry().idsY()
          ? List.of()
          : List.of(SHORT_RUN);
    }
    // A warp pays for each run that any lane makes.
    return isBoundByData()
        ? List.of(LONG_RUN, LONG_RUN / 2, SHORT_RUN)
        : List.of(LONG_RUN, SHORT_RUN);
  }

  /**
   * Adds a loop of runs, or else a single run that goes on to {@code afterOne}. Returns the block
   * that now leads to the plain loop.
   */
  private BasicBlock addRun(BasicBlock preheader, int trips, @Nullable BasicBlock afterOne) {
    BasicBlock header = kernel.newBlockLike(loop.header());
    BasicBlock body = kernel.newBlock();
    BasicBlock tooFewLeft = kernel.newBlock();
    BasicBlock rest = kernel.newBlock();
    Value first = header.parameters().get(counting.counterIndex());

    List<Value> arguments = new ArrayList<>(header.parameters());
    if (loop.body().size() > 1) {
      copyInOrder(trips, arguments, body, rest);
    } else if (!copyInStages(trips, arguments, body, rest)) {
      return preheader;
    }
    out.jump(afterOne != null ? afterOne : header, arguments);

    out.enter(preheader);
    out.at(loop.test().site());
    Value limit = counting.limit(out, trips);
    out.jump(header, preheader.jumpArguments());
    out.enter(header);
    Value fits = counting.isBelow(out, first, limit);
    header.exitBy(new Exit.Branch(fits, body, tooFewLeft, loop.test().site()));
    tooFewLeft.exitBy(new Exit.Jump(rest, List.of()));
    rest.exitBy(new Exit.Jump(loop.header(), header.parameters()));
    if (afterOne == null) {
      entry.remark(
          loop.test().site(),
          trips == 1 ? "the counter's range is tested once" : "unrolled " + trips + " times");
    }
    return rest;
  }

  /**
   * Leaves in {@code arguments} what the trip after these would get. False if it cannot be done.
   */
  private boolean copyInStages(
      int trips, List<Value> arguments, BasicBlock body, BasicBlock fallback) {
    Value first = arguments.get(counting.counterIndex());
    List<List<Value>> copies = new ArrayList<>();
    for (int trip = 1; trip <= trips; trip++) {
      out.enter(kernel.newBlock());
      Copier copier = new Copier(out, this::dropCounterCheck);
      copier.bind(loop.header().parameters(), arguments);
      copier.copy(loop.instructions());
      advance(arguments, copier.get(loop.latch().jumpArguments()), first, trip);
      copies.add(out.block().body());
    }
    out.enter(body);
    return TripInterleaving.emit(out, copies, entry.aliasing(), separate, fallback);
  }

  /** Likewise, for a body that branches. */
  private void copyInOrder(int trips, List<Value> arguments, BasicBlock body, BasicBlock fallback) {
    Value first = arguments.get(counting.counterIndex());
    List<Value> ahead = counting.checksAhead(entry.aliasing());
    List<Copier> copiers = new ArrayList<>();
    List<List<Value>> copies = new ArrayList<>();
    for (int trip = 0; trip < trips; trip++) {
      out.enter(kernel.newBlock());
      Copier copier = new Copier(out, this::dropCounterCheck);
      copier.bind(List.of(counting.counter()), List.of(counterAfter(first, trip)));
      copier.copy(ahead);
      copiers.add(copier);
      copies.add(out.block().body());
    }
    out.enter(body);
    TripInterleaving.emit(out, copies, entry.aliasing(), Set.of(), fallback);
    Set<Value> done = Set.copyOf(ahead);
    for (int trip = 0; trip < trips; trip++) {
      Copier copier = copiers.get(trip);
      List<Value> passed =
          TripCopy.emit(
              out,
              loop,
              arguments,
              value ->
                  done.contains(value) && !value.op().isPure()
                      ? copier.get(value)
                      : dropCounterCheck(value));
      advance(arguments, passed, first, trip + 1);
    }
  }

  private @Nullable Value dropCounterCheck(Value value) {
    return counting.isCounterCheck(value) ? out.truth(true) : null;
  }

  private void advance(List<Value> arguments, List<Value> passed, Value first, int trips) {
    Collections.copy(arguments, passed);
    arguments.set(counting.counterIndex(), counterAfter(first, trips));
  }

  private Value counterAfter(Value first, int trips) {
    return out.emit(Op.ADD, first, out.emit(Op.MUL, counting.step().emit(out), trips));
  }
}
