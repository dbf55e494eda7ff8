/** The IR's text form, for dumps and tests. */
@NullMarked
package dev.jptx.ir.text;

import org.jspecify.annotations.NullMarked;
