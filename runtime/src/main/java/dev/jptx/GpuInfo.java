package dev.jptx;

/**
 * A GPU's properties.
 *
 * @param ordinal its number for {@link Device#cuda(int)}
 * @param model such as {@code NVIDIA H100}
 * @param capability its compute capability, such as 90 for {@code sm_90}
 * @param memoryBytes all its memory, used or not
 * @param multiprocessors how many it has
 * @param residentThreads the most threads that they keep in flight, all together
 * @param sharedBytes the most shared memory of a block, static and dynamic together
 */
public record GpuInfo(
    int ordinal,
    String model,
    int capability,
    long memoryBytes,
    int multiprocessors,
    int residentThreads,
    int sharedBytes) {
  /** Such as {@code cuda:0 (NVIDIA H100, sm_90)}. */
  @Override
  public String toString() {
    return "cuda:%s (%s, sm_%s)".formatted(ordinal, model, capability);
  }
}
