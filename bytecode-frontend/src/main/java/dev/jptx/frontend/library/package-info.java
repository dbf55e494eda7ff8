/**
 * The library that kernels link against. The compiler never reads the JDK's bytecode: it redirects
 * a call of {@code Foo.bar} to the static method of {@code FooSubstitute} with the same name and
 * descriptor, and inlines that. So a kernel's PTX does not depend on the JDK that built it.
 *
 * <p>Everything here must itself compile to PTX: no tables, no recursion, and no strings outside an
 * exception's message. Rare cases sit behind a single branch.
 */
@NullMarked
package dev.jptx.frontend.library;

import org.jspecify.annotations.NullMarked;
