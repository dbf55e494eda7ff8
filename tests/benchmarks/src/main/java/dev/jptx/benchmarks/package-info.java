/** Measures the twins against their CUDA C, and runs the GPU check. */
@NullMarked
package dev.jptx.benchmarks;

import org.jspecify.annotations.NullMarked;
