package dev.jptx.frontend;

import dev.jptx.format.Dependency;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Special;
import dev.jptx.ir.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What the frontend makes of a kernel. The IR is of no use if there are findings.
 *
 * @param inputs one for each leaf of the kernel's parameters, in their order
 * @param initializers the classes to initialize before a launch, in order
 * @param specialsRead what the Java code reads, even if the optimizer will find no use for it
 * @param hasUserPtx whether it calls a {@code @Ptx} method that is not jptx's own
 * @param hasNativePtx whether it calls one that has no Java body
 * @param dependencies the parts of the user's classes that the IR rests on
 * @param calls the call behind each instruction that {@link BlockRules} applies to, and behind the
 *     user's inline PTX
 */
public record Translation(
    IrKernel kernel,
    List<Input> inputs,
    List<Initializer> initializers,
    Set<Special> specialsRead,
    boolean hasUserPtx,
    boolean hasNativePtx,
    Map<Value, SourceLocation> calls,
    List<Dependency> dependencies,
    List<Finding> findings) {
  /**
   * A class, by its binary name.
   *
   * @param failed the flag that tells the kernel of a failure; without one, the launch fails at
   *     once
   */
  public record Initializer(String className, Optional<KernelParameter> failed) {}
}
