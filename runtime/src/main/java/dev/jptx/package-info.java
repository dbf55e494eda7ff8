/** Runs Java methods tagged {@link dev.jptx.Kernel} on a {@link dev.jptx.Device}. */
@NullMarked
package dev.jptx;

import org.jspecify.annotations.NullMarked;
