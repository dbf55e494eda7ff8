package dev.jptx.ir;

import org.jspecify.annotations.Nullable;

/**
 * The exception that Java throws where a check fails.
 *
 * @param exception its class's binary name
 * @param message a template for the check's values, as {@code docs/formats.md} describes
 */
public record Fault(String exception, @Nullable String message) implements Aux {}
