package dev.jptx;

import dev.jptx.runtime.compiled.DriverBackend;
import dev.jptx.runtime.compiled.LoadedEntry;
import dev.jptx.runtime.device.ModuleMemory;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.driver.Driver;
import dev.jptx.runtime.driver.PtxSignature;
import dev.jptx.runtime.metadata.IdCoverage;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** PTX that {@link Device#loadPtx} has loaded. Thread-safe. */
public final class PtxModule implements AutoCloseable {
  private final GpuStream stream;
  private final Driver.Code code;
  private final Region lifetime;
  private final Map<String, PtxSignature> entries;

  PtxModule(GpuStream stream, DriverBackend backend, String text) {
    this.stream = stream;
    this.code = backend.driver.load(text);
    this.lifetime = backend.heap.adopt(new ModuleMemory(code::unload));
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
    Driver.Entry entry = entry(name);
    List<String> parameters =
        IntStream.range(0, signature.slots().size()).mapToObj(i -> "argument " + i).toList();
    return new PtxKernel(
        stream,
        lifetime,
        signature,
        new LoadedEntry(entry, name, parameters, null, IdCoverage.AS_LAUNCHED));
  }

  private Driver.Entry entry(String name) {
    Driver.Entry[] entry = new Driver.Entry[1];
    lifetime.access(() -> entry[0] = code.entry(name));
    return entry[0];
  }

  /**
   * Makes its kernels unusable, and unloads it. Launches that are already queued are unaffected.
   * Closing again does nothing.
   */
  @Override
  public void close() {
    lifetime.close();
  }
}
