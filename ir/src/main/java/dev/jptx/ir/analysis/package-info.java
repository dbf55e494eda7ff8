/** What can be derived from a kernel. An analysis changes nothing. */
@NullMarked
package dev.jptx.ir.analysis;

import org.jspecify.annotations.NullMarked;
