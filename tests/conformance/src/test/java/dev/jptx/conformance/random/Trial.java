package dev.jptx.conformance.random;

import dev.jptx.Device;
import dev.jptx.GpuGraph;
import dev.jptx.KernelException;
import dev.jptx.conformance.DeviceKind;
import dev.jptx.conformance.random.Launch.Plan;
import dev.jptx.conformance.random.Reference.Outcome;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Launches one compiled program, and throws an {@link AssertionError} if a device disagrees. */
final class Trial {

  private static final int CHEAP_THREADS = 64;

  private final Program program;
  private final Devices devices;
  private final Tally tally;
  private final Method kernel;
  private final Method launcher;
  private final String ptx;
  private final Object onChosen;
  private final Object onSmall;
  private final Object onGeneral;

  /**
   * The reference, a device that chooses entries, one that does so as if a few threads filled it,
   * one that takes the general entry, and the CPU for ranges.
   */
  record Devices(Reference reference, Device choosing, Device small, Device general, Device cpu)
      implements AutoCloseable {
    static boolean onGpu() {
      return Boolean.getBoolean("jptx.test.gpu");
    }

    static Devices open() {
      DeviceKind kind = onGpu() ? DeviceKind.CUDA : DeviceKind.SIMULATOR;
      return new Devices(
          new Reference(),
          kind.open(),
          openWith(kind, "jptx.residentThreads", "32"),
          openWith(kind, "jptx.variants", "false"),
          Device.cpu());
    }

    private static Device openWith(DeviceKind kind, String property, String value) {
      String before = System.setProperty(property, value);
      try {
        return kind.open();
      } finally {
        System.getProperties().compute(property, (key, now) -> before);
      }
    }

    @Override
    public void close() {
      reference.close();
      choosing.close();
      small.close();
      general.close();
      cpu.close();
    }
  }

  Trial(Program program, Class<?> owner, String ptx, Devices devices, Tally tally)
      throws ReflectiveOperationException {
    this.program = program;
    this.ptx = ptx;
    this.devices = devices;
    this.tally = tally;
    Class<?> launchers = owner.getClassLoader().loadClass(owner.getName() + "Launcher");
    kernel = runMethods(owner).findFirst().orElseThrow();
    launcher =
        runMethods(launchers)
            .filter(method -> Stream.of(method.getParameterTypes()).noneMatch(Class::isArray))
            .findFirst()
            .orElseThrow();
    Constructor<?> constructor = launchers.getDeclaredConstructor(Device.class);
    kernel.setAccessible(true);
    launcher.setAccessible(true);
    constructor.setAccessible(true);
    onChosen = constructor.newInstance(devices.choosing);
    onSmall = constructor.newInstance(devices.small);
    onGeneral = constructor.newInstance(devices.general);
  }

  static Stream<Method> runMethods(Class<?> type) {
    return Stream.of(type.getDeclaredMethods()).filter(method -> method.getName().equals("run"));
  }

  void run() {
    List<Parameter> parameters = program.parameters();
    for (int number = 0; number < Plan.countFor(program.family()); number++) {
      Launch launch = Launch.of(program, parameters, number);
      Plan plan = Plan.of(number);
      if (check(launch, plan, plan != Plan.LARGE)) {
        arraysToShorten(launch, number).forEach(array -> checkEdge(launch, plan, array));
      }
    }
  }

  /** Some of those that overlap no other. */
  private Stream<Parameter> arraysToShorten(Launch launch, int number) {
    return launch.arguments().keySet().stream()
        .filter(array -> array.isArray() && launch.view(array).owner().equals(array.name()))
        .sorted(Parameter.shuffled(program.seed() + number))
        .limit(isCheap(launch) ? 3 : 1);
  }

  /** Finds a length that is just enough, where a loose precondition would let one less through. */
  private void checkEdge(Launch launch, Plan plan, Parameter array) {
    int tooShort = -1;
    int enough = launch.view(array).length();
    while (enough - tooShort > 1) {
      int middle = (tooShort + enough) / 2;
      if (onJvm(launch.withLength(array, middle), false).succeeds()) {
        enough = middle;
      } else {
        tooShort = middle;
      }
    }
    check(launch.withLength(array, enough), plan, false);
    if (tooShort >= 0 && plan != Plan.LARGE) {
      check(launch.withLength(array, tooShort), plan, false);
    }
    if (tooShort > 0 && isCheap(launch)) {
      check(
          launch.withLength(array, enough * 2 / 3),
          plan,
          false); // In the middle of an unrolled run.
    }
  }

  /** On the JVM, a barrier takes a Java thread for each of the block's. Walks are long. */
  private boolean isCheap(Launch launch) {
    return launch.threads() <= CHEAP_THREADS
        && program.family() != Family.COOPERATIVE
        && !program.family().scopes.contains("walks");
  }

  private Outcome onJvm(Launch launch, boolean toTheEnd) {
    return devices.reference.run(kernel, program.style().dialect(), launch, toTheEnd);
  }

  /** Tells whether the launch succeeds. */
  private boolean check(Launch launch, Plan plan, boolean onBoth) {
    Outcome expected = onJvm(launch, true);
    if (expected.tooLong()) {
      tally.count(program.family(), Tally.Column.TOO_LONG);
      return false;
    }
    String entry =
        plan == Plan.ANY
            ? compare(devices.choosing, onChosen, launch, expected)
            : compare(devices.small, onSmall, launch, expected);
    Tally.Column column = Tally.Column.of(entry, ptx);
    if (onBoth && (column != Tally.Column.GENERAL || Devices.onGpu())) {
      compare(devices.general, onGeneral, launch, expected);
    }
    tally.count(program.family(), Tally.Column.LAUNCHES);
    tally.count(program.family(), column);
    if (isReplayed(launch)) {
      tally.count(program.family(), Tally.Column.REPLAYED);
    }
    if (!expected.succeeds()) {
      tally.count(program.family(), Tally.Column.THROWING);
    }
    return expected.succeeds();
  }

  /** Returns the entry that ran. */
  private String compare(Device device, Object target, Launch launch, Outcome expected) {
    try (Memory memory = new Memory(device, launch, Dialect.DEVICE_ARRAYS)) {
      List<KernelException> failed = new ArrayList<>();
      Object[] arguments = prepend(launch.grid(), memory.arguments());
      Runnable call = () -> call(target, arguments);
      Runnable work = isReplayed(launch) ? () -> replay(device, call) : call;
      List<String> entries =
          entriesOf(device, () -> failureOf(device, work).ifPresent(failed::add));
      Optional<String> difference =
          failed.isEmpty() ? difference(expected, memory) : difference(expected, failed.get(0));
      if (difference.isPresent()) {
        throw new AssertionError(difference.get() + "\nin " + entries + " on " + launch);
      }
      return String.join("", entries);
    }
  }

  private static List<String> entriesOf(Device device, Runnable launch) {
    if (!Devices.onGpu()) {
      return device.profile(launch).entries();
    }
    launch.run();
    return List.of(); // Only the simulator tells.
  }

  /** A third of the launches go through a graph, which cannot hold the host's arrays. */
  private boolean isReplayed(Launch launch) {
    return (program.seed() + launch.threads()) % 3 == 0
        && !launch.arguments().containsKey(Parameter.HOST);
  }

  private static void replay(Device device, Runnable launch) {
    try (GpuGraph graph = device.defaultStream().capture(launch)) {
      graph.launch();
    }
  }

  private static Optional<KernelException> failureOf(Device device, Runnable work) {
    try {
      work.run();
      device.synchronize();
      return Optional.empty();
    } catch (KernelException e) {
      return Optional.of(e);
    }
  }

  static Object[] prepend(Object first, Object[] others) {
    return Stream.concat(Stream.of(first), Stream.of(others)).toArray();
  }

  private void call(Object target, Object[] arguments) {
    try {
      launcher.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof KernelException failure) {
        throw failure;
      }
      throw new AssertionError("the launch was refused: " + e.getCause(), e);
    } catch (IllegalAccessException e) {
      throw new LinkageError(launcher.toString(), e);
    }
  }

  private static Optional<String> difference(Outcome expected, Memory memory) {
    return expected.succeeds()
        ? Memory.difference(expected.results(), memory.results())
        : Optional.of("missed exception: " + expected.thrown().entrySet().iterator().next());
  }

  private static Optional<String> difference(Outcome expected, KernelException failure) {
    Throwable java =
        failure
            .block()
            .flatMap(block -> failure.thread().map(thread -> List.of(block, thread)))
            .map(expected.thrown()::get)
            .orElse(null);
    return isSame(java, failure.getCause())
        ? Optional.empty()
        : Optional.of("wrong exception: " + failure.getMessage() + "\nwhere Java threw " + java);
  }

  /** HotSpot adds details to a null's message, and drops that of an exception it throws often. */
  static boolean isSame(Throwable java, Throwable actual) {
    return java != null
        && actual != null
        && java.getClass() == actual.getClass()
        && (java.getMessage() == null
            || java instanceof NullPointerException
            || java.getMessage().equals(actual.getMessage()));
  }
}
