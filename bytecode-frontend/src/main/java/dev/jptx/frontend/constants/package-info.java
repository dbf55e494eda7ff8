/**
 * Predicts the values of static final fields from their initializers' bytecode. No class of the
 * user's is loaded or run, and a launch tests each prediction, so a wrong one costs only speed.
 */
@NullMarked
package dev.jptx.frontend.constants;

import org.jspecify.annotations.NullMarked;
