package dev.jptx;

import dev.jptx.driver.Driver;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** PTX that {@link Device#loadPtx} has loaded. Thread-safe. */
public final class PtxModule {
  private final GpuStream stream;
  private final Driver.Code code;
  private final Map<String, PtxSignature> entries;

  PtxModule(GpuStream stream, Driver.Code code, String text) {
    this.stream = stream;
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
    Driver.Entry entry = stream.queue.backend.call(() -> code.entry(name));
    List<String> parameters =
        IntStream.range(0, signature.slots().size()).mapToObj(i -> "argument " + i).toList();
    return new PtxKernel(stream, signature, new Program(entry, name, parameters, null, 1));
  }
}
