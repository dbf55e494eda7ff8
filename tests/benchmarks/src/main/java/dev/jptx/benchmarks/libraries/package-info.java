/** Checks algorithms, ranges, graphs and Hopper's kernels, and times them beside NVIDIA's own. */
@NullMarked
package dev.jptx.benchmarks.libraries;

import org.jspecify.annotations.NullMarked;
