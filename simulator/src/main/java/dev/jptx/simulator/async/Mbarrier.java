package dev.jptx.simulator.async;

import dev.jptx.simulator.SimulationException.Kind;
import dev.jptx.simulator.memory.MemoryOrder;
import dev.jptx.simulator.memory.Page;
import dev.jptx.simulator.memory.VariableLayout;
import dev.jptx.simulator.steps.Access;
import dev.jptx.simulator.steps.LaneFault;
import dev.jptx.simulator.syntax.Space;
import java.util.ArrayDeque;
import java.util.Queue;

/** An mbarrier. Its eight bytes hold only a mark, which shows if they are overwritten. */
final class Mbarrier extends PhasedBarrier {
  static final int MAX_COUNT = (1 << 20) - 1;

  private static final long MARK = 0x7265_6972_7261_626dL;

  /** The sanitizer's channel for the copies that it tracks. */
  final int channel;

  /** The block that holds it. */
  final AsyncState owner;

  private final Queue<PendingCopy> copies = new ArrayDeque<>();
  private int expected;
  private int pending;
  private long pendingBytes;

  private Mbarrier(AsyncState owner, int offset, int count) {
    this.owner = owner;
    channel =
        AsyncChecker.FIRST_MBARRIER
            + (owner.rank * VariableLayout.MAX_SHARED_BYTES + offset) / Long.BYTES;
    expected = count;
    pending = count;
  }

  static void initialize(AsyncContext context, Access.Target target, int lane, int count) {
    long address = target.addressOf(context.registers, lane);
    Page page = page(context, target, address, lane);
    int offset = VariableLayout.offsetInShared(address);
    Mbarrier barrier = new Mbarrier(context.block().ownerOf(page), offset, count);
    AsyncChecker checker = context.asyncChecker();
    if (checker != null) checker.initialize(barrier, page, page.offset(address), lane);
    barrier.owner.mbarriers.put(offset, barrier);
    page.bytes.putLong(page.offset(address), MARK);
  }

  static void invalidate(AsyncContext context, Access.Target target, int lane) {
    long address = target.addressOf(context.registers, lane);
    at(context, target, address, lane)
        .owner
        .mbarriers
        .remove(VariableLayout.offsetInShared(address));
  }

  static Mbarrier at(AsyncContext context, Access.Target target, long address, int lane) {
    Page page = page(context, target, address, lane);
    Mbarrier barrier =
        context.block().ownerOf(page).mbarriers.get(VariableLayout.offsetInShared(address));
    if (barrier == null || page.bytes.getLong(page.offset(address)) != MARK)
      throw misuse(lane, "the mbarrier is not initialized, or has been overwritten");
    AsyncChecker checker = context.asyncChecker();
    if (checker != null) checker.use(barrier, page, page.offset(address), lane);
    return barrier;
  }

  private static Page page(AsyncContext context, Access.Target target, long address, int lane) {
    Page page = context.resolve(target, address, lane, false);
    if (page.space != Space.SHARED)
      throw new LaneFault(Kind.BAD_ADDRESS, lane, "stray address: an mbarrier is in shared memory");
    return page;
  }

  private static LaneFault misuse(int lane, String problem) {
    return new LaneFault(Kind.BARRIER_MISUSE, lane, problem);
  }

  /** The opaque state that an arrival gives: the phase above the pending count. */
  long state() {
    return phase << Integer.SIZE | pending;
  }

  void track(PendingCopy copy) {
    copies.add(copy);
  }

  /** Adds to the bytes that the phase waits for; negative for bytes that have come. */
  void expectBytes(long bytes, int lane) {
    pendingBytes += bytes;
    if (Math.abs(pendingBytes) > MAX_COUNT)
      throw misuse(lane, "an mbarrier counts at most " + MAX_COUNT + " bytes at a time");
    completePhaseIfReady();
  }

  void drop(int count) {
    expected -= count;
  }

  void arrive(AsyncContext context, int lane, int count, MemoryOrder order) {
    AsyncChecker checker = context.asyncChecker();
    if (checker == null && count > pending) completeCopies(context, lane);
    if (count > pending) {
      throw misuse(
          lane,
          "the mbarrier's phase has room for %s more arrivals, not %s: it expects %s, and then a wait"
              .formatted(pending, count, expected));
    }
    if (checker != null) checker.arrive(this, owner.rank, lane, order);
    pending -= count;
    completePhaseIfReady();
  }

  /** Whether the phase of that parity is over. Copies complete only now, and only if they must. */
  boolean hasCompleted(AsyncContext context, int lane, long parity) {
    if ((phase & 1) == parity) completeCopies(context, lane);
    return (phase & 1) != parity;
  }

  private void completeCopies(AsyncContext context, int lane) {
    AsyncChecker checker = context.asyncChecker();
    for (long current = phase; phase == current && pending == 0 && !copies.isEmpty(); ) {
      PendingCopy copy = copies.remove();
      copy.write(context);
      if (checker != null) checker.complete(copy.writing(), this);
      expectBytes(-copy.bytes(), lane);
    }
  }

  private void completePhaseIfReady() {
    if (pending != 0 || pendingBytes != 0) return;
    phase++;
    pending = expected;
  }

  @Override
  public String describe() {
    long coming = copies.stream().mapToLong(PendingCopy::bytes).sum();
    return "phase %s of an mbarrier, which lacks %s of %s arrivals and %s bytes"
        .formatted(phase, pending, expected, pendingBytes - coming);
  }
}
