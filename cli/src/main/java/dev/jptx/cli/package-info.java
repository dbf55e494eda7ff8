/** The command line, which {@code docs/cli.md} describes. */
@NullMarked
package dev.jptx.cli;

import org.jspecify.annotations.NullMarked;
