/** Loads the compiler ahead of its first use, by compiling a sample. */
@NullMarked
package dev.jptx.processor.warmup;

import org.jspecify.annotations.NullMarked;
