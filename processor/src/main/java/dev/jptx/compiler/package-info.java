/** The compiler proper: joins frontend, optimizer and backend. */
@NullMarked
package dev.jptx.compiler;

import org.jspecify.annotations.NullMarked;
