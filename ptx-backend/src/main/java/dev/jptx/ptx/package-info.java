/** SSA to legal PTX. Start at {@link dev.jptx.ptx.PtxBackend}. */
@NullMarked
package dev.jptx.ptx;

import org.jspecify.annotations.NullMarked;
