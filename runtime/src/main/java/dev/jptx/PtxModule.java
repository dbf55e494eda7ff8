package dev.jptx;

import java.util.Map;

/** PTX that {@link Device#loadPtx} has loaded. Thread-safe. */
public final class PtxModule {
  private final PtxBackend backend;
  private final Driver.Code code;
  private final Map<String, PtxSignature> entries;

  PtxModule(PtxBackend backend, Driver.Code code, String text) {
    this.backend = backend;
    this.code = code;
    this.entries = PtxSignature.parseAll(text);
  }

  /**
   * The kernel whose {@code .entry} has that name.
   *
   * @throws IllegalArgumentException if there is none
   */
  public PtxKernel kernel(String name) {
    PtxSignature signature = entries.get(name);
    if (signature == null) {
      throw new IllegalArgumentException(
          "the PTX has no entry named " + name + "; it has " + entries.keySet());
    }
    synchronized (backend) {
      backend.requireOpen();
      return new PtxKernel(backend, name, signature, code.entry(name));
    }
  }
}
