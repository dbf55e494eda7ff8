package dev.jptx.fake;

import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Puts the test libcuda behind {@code Device.cuda()} for a whole run of another module's tests. It
 * needs only these classes on the class path, and JUnit's detection of extensions.
 */
public final class OnFakeGpu implements AfterEachCallback {
  private static final FakeGpu GPU = new FakeGpu();

  @Override
  public void afterEach(ExtensionContext context) {
    GPU.verify();
  }
}
