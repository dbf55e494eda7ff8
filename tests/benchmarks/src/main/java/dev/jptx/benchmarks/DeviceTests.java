package dev.jptx.benchmarks;

import static org.junit.platform.engine.discovery.DiscoverySelectors.selectPackage;

import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;
import org.junit.platform.launcher.listeners.TestExecutionSummary.Failure;

/** Runs the tests of the conformance module's test-jar, which must be on the class path. */
final class DeviceTests {
  private static final int FAILURES_SHOWN = 20;

  private DeviceTests() {}

  /**
   * Runs them on {@code cuda} or {@code simulator}, if they match the tags, and says how it went.
   */
  static boolean passOn(String device, String tags) {
    System.setProperty("jptx.test.devices", device);
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(selectPackage("dev.jptx.conformance"))
                .filters(
                    TagFilter.includeTags(tags),
                    TagFilter.excludeTags(device.equals("cuda") ? "toolchain" : "toolchain | slow"))
                .build(),
            listener);
    TestExecutionSummary summary = listener.getSummary();
    System.out.printf(
        "Device tests on %s, against the JVM: %d passed, %d failed, %d skipped%n",
        device,
        summary.getTestsSucceededCount(),
        summary.getTotalFailureCount(),
        summary.getTestsSkippedCount() + summary.getTestsAbortedCount());
    for (Failure failure : summary.getFailures().stream().limit(FAILURES_SHOWN).toList()) {
      System.out.println("  " + failure.getTestIdentifier().getUniqueId());
      failure
          .getException()
          .toString()
          .lines()
          .limit(8)
          .forEach(line -> System.out.println("    " + line));
    }
    return summary.getTestsSucceededCount() > 0 && summary.getTotalFailureCount() == 0;
  }
}
