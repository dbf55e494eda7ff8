package dev.jptx;

/**
 * A faster entry of a kernel's, for the launches that meet its precondition.
 *
 * @param ids how many of the user's threads along x each of its threads stands for
 */
record Variant(String entry, Precondition precondition, int ids) {}
