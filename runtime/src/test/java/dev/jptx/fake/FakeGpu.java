package dev.jptx.fake;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.Pointer;
import dev.jptx.simulator.Dim3;
import dev.jptx.simulator.Simulator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * The two GPUs behind the test libcuda. Like real ones they run work late, hand out dirty memory,
 * and stay broken after a crash. Closing asserts that they were used properly and nothing leaked.
 */
public final class FakeGpu implements FakeLibCuda.Host, AutoCloseable {
  public static final int SUCCESS = 0;
  public static final int INVALID_VALUE = 1;
  public static final int OUT_OF_MEMORY = 2;
  public static final int NO_DEVICE = 100;
  public static final int INVALID_PTX = 218;
  public static final int JIT_COMPILER_NOT_FOUND = 221;
  public static final int UNSUPPORTED_PTX_VERSION = 222;
  public static final int NOT_FOUND = 500;
  public static final int NOT_READY = 600;
  public static final int ILLEGAL_ADDRESS = 700;
  public static final int SYSTEM_DRIVER_MISMATCH = 803;

  /** The calls of cleaning up, which a driver fails only when the context is lost. */
  private static final Set<String> RELIABLE =
      Set.of(
          "cuStreamSynchronize",
          "cuStreamDestroy_v2",
          "cuStreamEndCapture",
          "cuGraphDestroy",
          "cuGraphExecDestroy",
          "cuEventDestroy_v2",
          "cuMemFree_v2",
          "cuMemFreeHost",
          "cuMemHostUnregister",
          "cuModuleUnload",
          "cuDevicePrimaryCtxRelease_v2");

  private final Simulator simulator = new Simulator();
  private final FakeContext[] contexts = {newContext(0), newContext(1)};
  private final Map<String, Integer> injected = new HashMap<>();
  private final Map<String, Integer> calls = new HashMap<>();
  private final List<Throwable> misuses = new ArrayList<>();
  private final SplittableRandom random = new SplittableRandom(1);
  private long nextHandle = 1L << 50;
  private int waiting;
  public volatile long capacity = Long.MAX_VALUE;
  public volatile int mostThreads = 1024;

  /** The chance that a call fails, and that a stream runs ahead of need. */
  public volatile double chaos;

  public FakeGpu() {
    FakeLibCuda.attach(this);
  }

  private FakeContext newContext(int ordinal) {
    return new FakeContext(this, simulator, (ordinal == 0 ? 227 : 64) << 10);
  }

  public synchronized void failNext(String call, int error) {
    injected.put(call, error);
  }

  public synchronized int calls(String call) {
    return calls.getOrDefault(call, 0);
  }

  public synchronized int allCalls() {
    return calls.values().stream().mapToInt(count -> count).sum();
  }

  public synchronized long allocatedBytes() {
    return contexts[0].allocatedBytes + contexts[1].allocatedBytes;
  }

  /** How many allocations, streams, events, modules and graphs there are. */
  public synchronized int things() {
    return contexts[0].things() + contexts[1].things();
  }

  /** Stops a stream of the first GPU, as a long kernel would, or lets it go on. */
  public synchronized void hold(long stream, boolean held) {
    contexts[0].stream(stream).held = held;
    notifyAll();
  }

  /** Returns once a thread is blocked on a stream that is held. */
  public synchronized void awaitWaiter() throws InterruptedException {
    while (waiting == 0) {
      wait();
    }
  }

  /** Runs the queued work, as a GPU may at any time. */
  public synchronized void catchUp() {
    for (FakeContext context : contexts) {
      context.streams.values().forEach(stream -> stream.end().reach());
    }
  }

  FakeContext context(long ordinal) {
    return contexts[(int) ordinal];
  }

  long newHandle(Pointer result) {
    result.setLong(0, nextHandle);
    return nextHandle++;
  }

  void await(FakeStream.Point point) throws InterruptedException {
    if (!point.reach()) {
      waiting++;
      notifyAll();
      while (!point.reach()) {
        wait();
      }
      waiting--;
    }
  }

  @Override
  public synchronized int invoke(String call, Pointer arguments) {
    calls.merge(call, 1, Integer::sum);
    Integer error = injected.remove(call);
    if (error != null) {
      contexts[(int) arguments.getLong(0)].graphs.invalidateCaptures();
      return error;
    }
    if (random.nextDouble() < chaos && call.startsWith("cu") && !RELIABLE.contains(call)) {
      catchUp();
      return call.equals("cuMemAlloc_v2") ? OUT_OF_MEMORY : INVALID_VALUE;
    }
    boolean interrupted = Thread.interrupted();
    try {
      return perform(call, (int) arguments.getLong(0), new Words(arguments));
    } catch (RuntimeException | InterruptedException | AssertionError e) {
      misuses.add(new AssertionError(call, e));
      return INVALID_VALUE;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private int perform(String call, int ordinal, Words in) throws InterruptedException {
    FakeContext context = contexts[ordinal];
    if (call.equals("cuInit")) {
      return SUCCESS;
    } else if (call.equals("cuDevicePrimaryCtxRelease_v2")) {
      contexts[ordinal] = newContext(ordinal);
      assertThat(context.crashed ? 0 : context.things()).as("things that leaked").isZero();
      return SUCCESS;
    }
    int result = context.crashed ? ILLEGAL_ADDRESS : context.perform(call, in);
    return context.crashed ? ILLEGAL_ADDRESS : result;
  }

  /** Asserts that no rule has been broken since the last time. */
  synchronized void verify() {
    List<Throwable> found = List.copyOf(misuses);
    misuses.clear();
    if (!found.isEmpty()) {
      throw new AssertionError("the driver was misused " + found.size() + " times", found.get(0));
    }
  }

  @Override
  public synchronized void close() {
    FakeLibCuda.attach(null);
    simulator.close();
    verify();
    assertThat(FakeLibCuda.retainedContexts()).as("retained contexts").isZero();
  }

  /** A call's arguments, which follow the GPU's ordinal. */
  record Words(Pointer words) {
    long at(int index) {
      return words.getLong(8L * (index + 1));
    }

    Pointer pointer(int index) {
      return new Pointer(at(index));
    }

    Dim3 dimensions(int index) {
      return new Dim3((int) at(index), (int) at(index + 1), (int) at(index + 2));
    }
  }
}
