/** Whole programs in natural Java beside their CUDA C, each at a round and at an odd size. */
@NullMarked
package dev.jptx.benchmarks.suites;

import org.jspecify.annotations.NullMarked;
