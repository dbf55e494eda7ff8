/** A matrix product and attention, on the tensor cores of Hopper GPUs. */
@NullMarked
package dev.jptx.examples.hopper;

import org.jspecify.annotations.NullMarked;
