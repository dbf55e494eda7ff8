package dev.jptx.frontend;

import dev.jptx.ir.BlockResources;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/**
 * A kernel method and what its annotations say. The caller has checked the signature.
 *
 * @param owner the internal name of the method's class
 * @param block one to three extents, or none if the launch chooses
 * @param constants the indices of the parameters that may have only their specialized values
 */
public record KernelSpec(
    String owner,
    String name,
    String descriptor,
    List<ParameterSpec> parameters,
    List<Integer> block,
    boolean fastMath,
    boolean boundsChecks,
    int stackBytes,
    BlockResources resources,
    Set<Integer> constants) {
  /** As in {@code @Kernel}. */
  public static final int DEFAULT_STACK_BYTES = 8192;

  /** CUDA gives a thread 512 KiB of local memory, and spilled registers need some of it. */
  public static final int MOST_LOCAL_BYTES = 508 * 1024;

  public KernelSpec(
      String owner,
      String name,
      String descriptor,
      List<ParameterSpec> parameters,
      List<Integer> block,
      boolean fastMath,
      boolean boundsChecks) {
    this(
        owner,
        name,
        descriptor,
        parameters,
        block,
        fastMath,
        boundsChecks,
        DEFAULT_STACK_BYTES,
        BlockResources.DEFAULT,
        Set.of());
  }

  public KernelSpec withConstants(Set<Integer> indices) {
    return new KernelSpec(
        owner,
        name,
        descriptor,
        parameters,
        block,
        fastMath,
        boundsChecks,
        stackBytes,
        resources,
        indices);
  }

  /**
   * A parameter's name, its {@code @Bits}, and the values of its {@code @Specialize}.
   *
   * @param lambda the instruction that makes every argument, if they are all one lambda
   * @param isCaptured whether it is any reference that Java allows, so that it is host data
   */
  public record ParameterSpec(
      String name,
      OptionalInt bits,
      List<Integer> specialized,
      Optional<InvokeDynamicInsnNode> lambda,
      boolean isCaptured) {
    public ParameterSpec(String name, OptionalInt bits, List<Integer> specialized) {
      this(name, bits, specialized, Optional.empty(), false);
    }
  }
}
