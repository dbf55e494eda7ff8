/** Typed SSA with block parameters. {@code docs/ir.md} specifies it. */
@NullMarked
package dev.jptx.ir;

import org.jspecify.annotations.NullMarked;
