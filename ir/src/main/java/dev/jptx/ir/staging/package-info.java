/** Entries for threads that each walk a row or a column of a matrix, in blocks of one warp. */
@NullMarked
package dev.jptx.ir.staging;

import org.jspecify.annotations.NullMarked;
