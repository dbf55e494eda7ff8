/** What a launcher knows and a compiler does not: reasoning that ends in a test at each launch. */
@NullMarked
package dev.jptx.ir.launch;

import org.jspecify.annotations.NullMarked;
