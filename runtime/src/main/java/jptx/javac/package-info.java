/**
 * A javac plugin, which programs do not use. It is outside {@code dev.jptx} so that shading leaves
 * it where its service file says: a dangling entry would fail every javac that sees the shaded jar.
 */
@NullMarked
package jptx.javac;

import org.jspecify.annotations.NullMarked;
