package dev.jptx.simulator.sanitizer;

import dev.jptx.simulator.memory.MemoryOrder;
import dev.jptx.simulator.memory.Page;
import dev.jptx.simulator.memory.VariableLayout;
import dev.jptx.simulator.program.DecodedEntry;
import dev.jptx.simulator.steps.Access;
import dev.jptx.simulator.steps.AccessChecker;
import dev.jptx.simulator.steps.Atomic;
import dev.jptx.simulator.steps.Lanes;
import dev.jptx.simulator.steps.StepContext;
import dev.jptx.simulator.steps.Store;
import dev.jptx.simulator.syntax.Space;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The checks of one worker, which runs one block at a time. */
public final class Sanitizer implements AccessChecker {
  /** A part of an asynchronous copy that its thread has not waited for. */
  private record Copy(ShadowPage shadow, int offset, int bytes, int group) {}

  public final ConvergenceChecker convergence;

  public final AsyncSanitizer async;

  final HappensBefore order;
  final StepContext context;
  final RaceDetector races;

  private final GlobalShadows global;
  private final VariableLayout layout;

  /** The sanitizers of the cluster's blocks, by rank. */
  private final List<Sanitizer> cluster;

  /** By slot of the layout. */
  private final @Nullable ShadowPage[] shared;

  private final List<Queue<Copy>> copies = new ArrayList<>();
  private final int[] committedGroups;

  /** Joins {@code cluster}, at the next rank. */
  public Sanitizer(
      StepContext context,
      DecodedEntry program,
      GlobalShadows global,
      int threads,
      List<Sanitizer> cluster) {
    this.cluster = cluster;
    layout = program.layout();
    this.context = context;
    this.global = global;
    order = new HappensBefore(threads, program.hasBlockScope());
    convergence = new ConvergenceChecker(program, context.registers, order, threads);
    races = new RaceDetector(program, order);
    shared = new ShadowPage[program.layout().slots().size()];
    committedGroups = new int[threads];
    async = new AsyncSanitizer(this, cluster);
    cluster.add(this);
  }

  public void start(long block) {
    order.start(block);
    convergence.start(block);
    races.start();
    async.start();
    for (ShadowPage shadow : shared) {
      if (shadow != null) shadow.clear();
    }
    copies.clear();
    Arrays.fill(committedGroups, 0);
  }

  @Override
  public int serve(Access access, Page page, int offset, int lane, int end) {
    ShadowPage shadow = shadowOf(page, access.writes);
    if (shadow == null) return access.serve(context, page, offset, lane, end);
    int first = lane;
    long growth;
    synchronized (shadow) {
      growth = -shadow.bytes();
      lane = serve(access, shadow, page, offset, lane, end);
      growth += shadow.bytes();
    }
    charge(page, growth);
    for (int user = first; page.remoteRank != Page.OWN && user < lane; user++)
      async.noteRemoteAccess(page, user, access.writes);
    return lane;
  }

  private int serve(Access access, ShadowPage shadow, Page page, int offset, int first, int end) {
    Access.Target target = access.target;
    Store store = access instanceof Store plain ? plain : null;
    boolean pending = store != null && store.asynchronous;
    long[] addresses = context.registers.row(target.row());
    long bias = offset - addresses[first];
    int bytes = target.bytes();
    int last = page.bytes.limit() - bytes;
    int alignmentMask = target.alignment() - 1;
    // A store or an atomic is judged by what the lanes before it left in memory.
    boolean oneByOne = access.writes || target.ordered();
    boolean plainSharedRead = !oneByOne && page.space == Space.SHARED;
    int lane = first;
    for (; lane < end && Access.fits(addresses[lane] + bias, offset, last, alignmentMask); lane++) {
      int at = (int) (addresses[lane] + bias);
      if (plainSharedRead && races.canSkipRead(shadow, at, bytes)) continue;
      if (target.ordered() && access.reads) order.read(lane, target.order(), shadow, page, at);
      if (!shadow.isForgotten()) {
        if (target.ordered()) races.observe(access, shadow, page, at, lane);
        long time = pending ? AccessStamp.PENDING : order.now();
        long stamp = AccessStamp.of(time, context.pc(), access.writes, target.ordered());
        boolean silent = store != null && store.isSilent(context.registers, page, at, lane);
        races.check(shadow, page, at, bytes, lane, stamp, access.needsValue(), silent);
      }
      if (target.ordered()
          && access.writes
          && !(access instanceof Atomic atomic && atomic.fails(context.registers, page, at, lane)))
        order.write(lane, access, shadow, page, at);
      if (pending) copiesOf(lane).add(new Copy(shadow, at, bytes, committedGroups[lane]));
      if (oneByOne) access.serve(context, page, at, lane, lane + 1);
    }
    return oneByOne ? lane : access.serve(context, page, offset, first, lane);
  }

  @Override
  public void read(Page page, int offset, int bytes, int lane) {
    long stamp = AccessStamp.of(order.now(), context.pc(), false, false);
    check(
        page, false, shadow -> races.check(shadow, page, offset, bytes, lane, stamp, true, false));
  }

  /** Runs a check on a page's shadow, if it has one. */
  void check(Page page, boolean writing, Consumer<ShadowPage> check) {
    ShadowPage shadow = shadowOf(page, writing);
    if (shadow == null) return;
    long growth;
    synchronized (shadow) {
      if (shadow.isForgotten()) return;
      growth = -shadow.bytes();
      check.accept(shadow);
      growth += shadow.bytes();
    }
    charge(page, growth);
  }

  private void charge(Page page, long growth) {
    if (growth != 0 && page.space == Space.GLOBAL) global.charge(growth);
  }

  private @Nullable ShadowPage shadowOf(Page page, boolean writing) {
    if (page.space == Space.GLOBAL) return global.of(page, writing);
    if (page.space != Space.SHARED) return null;
    @Nullable ShadowPage[] shadows = ownerOf(page).shared;
    int slot = layout.indexAt(page.start);
    if (shadows[slot] == null) shadows[slot] = new ShadowPage(page.bytes.limit());
    return shadows[slot];
  }

  /** The sanitizer of the block that a page of shared memory belongs to. */
  Sanitizer ownerOf(Page page) {
    return page.remoteRank == Page.OWN ? this : cluster.get(page.remoteRank);
  }

  @Override
  public void fence(Lanes lanes, MemoryOrder semantics) {
    order.fence(lanes, semantics);
  }

  @Override
  public void commitCopies(int lane) {
    committedGroups[lane]++;
  }

  @Override
  public void awaitCopies(int lane, int groups) {
    Queue<Copy> queue = copiesOf(lane);
    while (!queue.isEmpty() && queue.element().group < committedGroups[lane] - groups) {
      Copy copy = queue.remove();
      races.completeCopy(copy.shadow, copy.offset, copy.bytes, lane);
    }
  }

  private Queue<Copy> copiesOf(int lane) {
    while (copies.size() <= lane) copies.add(new ArrayDeque<>());
    return copies.get(lane);
  }
}
