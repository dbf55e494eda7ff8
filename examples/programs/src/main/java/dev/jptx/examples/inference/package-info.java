/** Inference for a language model with quantized weights. Start at {@code Decoder}. */
@NullMarked
package dev.jptx.examples.inference;

import org.jspecify.annotations.NullMarked;
