/** The optimizer. {@link dev.jptx.ir.passes.Pipeline} lists its passes. */
@NullMarked
package dev.jptx.ir.passes;

import org.jspecify.annotations.NullMarked;
