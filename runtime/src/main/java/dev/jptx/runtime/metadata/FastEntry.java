package dev.jptx.runtime.metadata;

import dev.jptx.format.Keys;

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
    boolean infallible) {
  static FastEntry parse(Section item) {
    return new FastEntry(
        item.text(Keys.ENTRY),
        new Precondition(item.text(Keys.TEST), item.parameterBytes()),
        item.text(Keys.REASONS, ""),
        new IdCoverage(
            Math.max(1, item.number(Keys.IDS, 1)),
            Math.max(1, item.number(Keys.IDS_Y, 1)),
            item.block()),
        item.flag(Keys.INFALLIBLE));
  }
}
