/**
 * Recursion that needs a stack. Each such method is translated once, as a subroutine, and its calls
 * and returns become jumps through one loop, so that the IR still has no calls.
 */
@NullMarked
package dev.jptx.frontend.recursion;

import org.jspecify.annotations.NullMarked;
