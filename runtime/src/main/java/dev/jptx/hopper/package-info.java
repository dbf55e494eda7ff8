/**
 * The tensor cores, copy engine and clusters of Hopper GPUs, for use in kernels. Start at {@link
 * dev.jptx.hopper.WarpGroup}. The methods have no meaning on the JVM, so {@code jvm()} and {@code
 * cpu()} run a kernel that calls them on the simulator.
 */
@NullMarked
package dev.jptx.hopper;

import org.jspecify.annotations.NullMarked;
