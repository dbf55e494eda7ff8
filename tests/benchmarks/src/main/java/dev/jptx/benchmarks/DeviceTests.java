package dev.jptx.benchmarks;

import static org.junit.platform.engine.discovery.DiscoverySelectors.selectPackage;
import static org.junit.platform.engine.discovery.PackageNameFilter.excludePackageNames;
import static org.junit.platform.engine.discovery.PackageNameFilter.includePackageNames;
import static org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder.request;

import dev.jptx.Device;
import java.util.List;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.discovery.PackageNameFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Runs tests of the conformance module's test-jar, which must be on the class path. */
final class DeviceTests {
  private static final String ROOT = "dev.jptx.conformance";
  private static final int FAILURES_SHOWN = 20;
  private static final int LINES_SHOWN = 80;

  /** Those of {@code LibrariesTest} that use Commons Codec, which the folder holds. */
  private static final String LIBRARY_CALLS = "Murmur128,XxHash,Crc32C,Blake3Hash,Base64Decode";

  private final boolean onGpu;

  /** For the GPU or the simulator, whichever that is. */
  DeviceTests(Device device) {
    onGpu = device.gpu().isPresent();
  }

  boolean passIn(List<String> packages) {
    return pass(includePackageNames(inFull(packages)), "!hopper");
  }

  boolean passOutside(List<String> packages) {
    return pass(excludePackageNames(inFull(packages)), "!hopper");
  }

  boolean passOnHopper() {
    return pass(includePackageNames(ROOT), "hopper");
  }

  /** These compile their kernels as they run. */
  boolean passSnippets() {
    System.setProperty("jptx.test.calls", LIBRARY_CALLS);
    return passClasses("language.RecursionTest", "language.EverydayTest", "language.LibrariesTest");
  }

  boolean passRandomPrograms(int count) {
    System.setProperty("jptx.test.programs", String.valueOf(count));
    System.setProperty("jptx.test.gpu", String.valueOf(onGpu));
    System.setProperty("jptx.test.ptxas", "none");
    return passClasses("random.RandomProgramsTest");
  }

  private boolean passClasses(String... names) {
    return pass(
        request()
            .selectors(
                inFull(List.of(names)).stream().map(DiscoverySelectors::selectClass).toList()));
  }

  private static List<String> inFull(List<String> names) {
    return names.stream().map(name -> ROOT + "." + name).toList();
  }

  private boolean pass(PackageNameFilter packages, String tags) {
    return pass(
        request()
            .selectors(selectPackage(ROOT))
            .filters(
                packages,
                TagFilter.includeTags(tags),
                TagFilter.excludeTags(onGpu ? "toolchain" : "toolchain | slow")));
  }

  private boolean pass(LauncherDiscoveryRequestBuilder tests) {
    System.setProperty("jptx.test.devices", onGpu ? "cuda" : "simulator");
    SummaryGeneratingListener counter = new SummaryGeneratingListener();
    LauncherFactory.create().execute(tests.build(), counter, new Progress());
    TestExecutionSummary summary = counter.getSummary();
    System.out.printf(
        "Tests: %d passed, %d failed, %d skipped%n",
        summary.getTestsSucceededCount(),
        summary.getTotalFailureCount(),
        summary.getTestsSkippedCount() + summary.getTestsAbortedCount());
    return summary.getTestsSucceededCount() > 0 && summary.getTotalFailureCount() == 0;
  }

  /** Prints each failure at once, since a later test may hang. */
  private static final class Progress implements TestExecutionListener {
    private int failures;

    @Override
    public void executionStarted(TestIdentifier test) {
      System.out.println(Supervisor.STEP + nameOf(test));
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
      if (result.getStatus() == TestExecutionResult.Status.FAILED && failures++ < FAILURES_SHOWN) {
        System.out.println("FAILED  " + nameOf(test));
        result.getThrowable().stream()
            .flatMap(thrown -> thrown.toString().lines().limit(LINES_SHOWN))
            .forEach(line -> System.out.println("    " + line));
      }
    }

    private static String nameOf(TestIdentifier test) {
      String owner =
          test.getUniqueIdObject().getSegments().stream()
              .skip(1) // The engine.
              .findFirst()
              .map(segment -> segment.getValue().replace(ROOT + ".", ""))
              .orElse("");
      return owner + " " + test.getDisplayName();
    }
  }
}
