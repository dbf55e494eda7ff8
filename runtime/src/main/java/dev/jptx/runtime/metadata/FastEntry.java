package dev.jptx.runtime.metadata;

/**
 * A faster entry of a kernel's, for the launches that meet its precondition.
 *
 * @param reasons the stored reasons for the precondition's tests; empty in older files
 * @param infallible whether it has no check left
 */
public record FastEntry(
    String entry,
    Precondition precondition,
    String reasons,
    IdCoverage coverage,
    boolean infallible) {}
