/** The passes for numbers that are packed in bytes: unaligned accesses, and dot products. */
@NullMarked
package dev.jptx.ir.packed;

import org.jspecify.annotations.NullMarked;
