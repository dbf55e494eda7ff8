/**
 * Parses PTX from any compiler and runs it on the CPU. What hardware leaves undefined is an error.
 */
@NullMarked
package dev.jptx.simulator;

import org.jspecify.annotations.NullMarked;
