package dev.jptx.runtime.device;

import dev.jptx.runtime.element.Primitive;

/**
 * Loaded PTX or a graph as an allocation, so that the heap unloads it after the launches that use
 * it.
 */
public final class ModuleMemory extends Memory {
  private final Runnable unload;

  public ModuleMemory(Runnable unload) {
    super(Primitive.BYTE, 0);
    this.unload = unload;
  }

  @Override
  public void read(long index, Object array, int from, int count) {}

  @Override
  public void write(long index, Object array, int from, int count) {}

  @Override
  public void free(boolean reuse) {
    unload.run();
  }
}
