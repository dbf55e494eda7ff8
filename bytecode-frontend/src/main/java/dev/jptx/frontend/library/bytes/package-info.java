/** What the JDK's buffers and views of byte arrays get from {@code Unsafe} and the JVM. */
@NullMarked
package dev.jptx.frontend.library.bytes;

import org.jspecify.annotations.NullMarked;
