/**
 * The functions of {@link StrictMath} that are native in JDK 17. It specifies the algorithms of
 * fdlibm 5.3, the Freely Distributable Math Library of Sun Microsystems, to whose authors they are
 * due. So their thresholds, constants and order of operations are fdlibm's; the code is not.
 */
@NullMarked
package dev.jptx.frontend.library.strict;

import org.jspecify.annotations.NullMarked;
