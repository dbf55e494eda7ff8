/**
 * Work that outlives its instruction, and the waits for it: mbarriers, bulk copies, warpgroup
 * products and the barrier of a cluster. Each is completed only by a wait that needs it.
 */
@NullMarked
package dev.jptx.simulator.async;

import org.jspecify.annotations.NullMarked;
