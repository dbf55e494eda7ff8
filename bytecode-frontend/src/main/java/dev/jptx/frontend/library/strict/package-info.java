/**
 * The functions of {@link StrictMath} that are native in JDK 17. It specifies fdlibm's algorithms,
 * so their thresholds, constants and order of operations are fixed.
 */
@NullMarked
package dev.jptx.frontend.library.strict;

import org.jspecify.annotations.NullMarked;
