package dev.jptx.simulator.async;

import dev.jptx.simulator.steps.Lanes;
import java.util.ArrayDeque;
import java.util.Queue;

/** A thread's bulk stores that it has not waited for. */
public final class BulkGroups {
  private record Member(PendingCopy store, long group) {}

  private final Queue<Member> unread = new ArrayDeque<>();
  private final Queue<Member> unwritten = new ArrayDeque<>();
  private long committed;

  BulkGroups() {}

  void add(PendingCopy store) {
    Member member = new Member(store, committed);
    unread.add(member);
    unwritten.add(member);
  }

  void drain(AsyncContext context) {
    while (!unwritten.isEmpty()) unwritten.remove().store.write(context);
  }

  private void await(AsyncContext context, Lanes waiter, int leftPending, boolean readsOnly) {
    AsyncChecker checker = context.asyncChecker();
    while (isDue(unread, leftPending)) {
      PendingCopy store = unread.remove().store;
      store.read();
      if (checker != null) checker.complete(store.reading(), waiter);
    }
    while (!readsOnly && isDue(unwritten, leftPending)) {
      PendingCopy store = unwritten.remove().store;
      store.write(context);
      if (checker != null) checker.complete(store.writing(), waiter);
    }
  }

  private boolean isDue(Queue<Member> members, int leftPending) {
    return !members.isEmpty() && members.element().group < committed - leftPending;
  }

  /** {@code cp.async.bulk.commit_group}. */
  public static final class Commit extends AsyncStep {
    @Override
    void run(AsyncContext context, AsyncState block, Lanes lanes) {
      for (int lane = lanes.first(); lane >= 0; lane = lanes.after(lane))
        block.bulkGroupsOf(lane).committed++;
    }
  }

  /** {@code cp.async.bulk.wait_group}. */
  public static final class Await extends AsyncStep {
    private final int leftPending;
    private final boolean readsOnly;

    public Await(int leftPending, boolean readsOnly) {
      this.leftPending = leftPending;
      this.readsOnly = readsOnly;
    }

    @Override
    void run(AsyncContext context, AsyncState block, Lanes lanes) {
      for (int lane = lanes.first(); lane >= 0; lane = lanes.after(lane))
        block.bulkGroupsOf(lane).await(context, lanes.within(lane, 1), leftPending, readsOnly);
    }
  }
}
