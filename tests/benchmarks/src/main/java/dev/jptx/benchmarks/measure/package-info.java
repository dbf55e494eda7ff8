/** What every benchmark measures with: inputs, results, timed turns, SASS and targets. */
@NullMarked
package dev.jptx.benchmarks.measure;

import org.jspecify.annotations.NullMarked;
