package dev.jptx.runtime.metadata;

/**
 * A faster entry of a kernel's, for the launches that meet its precondition.
 *
 * @param infallible whether it has no check left
 */
public record FastEntry(
    String entry, Precondition precondition, IdCoverage coverage, boolean infallible) {}
