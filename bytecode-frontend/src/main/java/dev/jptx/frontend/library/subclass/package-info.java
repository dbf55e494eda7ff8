/**
 * Subclasses that a kernel makes in place of classes of the JDK's which link nodes or call native
 * code. A method that they inherit, and that needs more than those here, is a compile error.
 */
@NullMarked
package dev.jptx.frontend.library.subclass;

import org.jspecify.annotations.NullMarked;
