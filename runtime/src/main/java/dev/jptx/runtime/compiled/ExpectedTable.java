package dev.jptx.runtime.compiled;

import dev.jptx.format.TableContents;
import dev.jptx.runtime.element.Element;
import dev.jptx.runtime.metadata.Metadata;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells a kernel whether a static table holds what some of its entries have as constants. Each copy
 * of the table is compared once. Thread-safe.
 */
final class ExpectedTable {
  private record Verdict(Table.Copy copy, boolean isAsExpected) {}

  private final Metadata.Expected expected;
  private volatile @Nullable Verdict last;

  ExpectedTable(Metadata.Expected expected) {
    this.expected = expected;
  }

  /** There is no copy if the table is null, or if the launch may write a part of it. */
  void pack(Table.@Nullable Copy copy, ParameterBuffer buffer) {
    buffer.put(expected.offset(), 1, copy != null && isAsExpected(copy) ? 1 : 0);
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean isAsExpected(Table.Copy copy) {
    Verdict verdict = last;
    if (verdict == null || verdict.copy != copy) {
      verdict = new Verdict(copy, expected.contents().equals(contentsOf(copy)));
      last = verdict;
    }
    return verdict.isAsExpected;
  }

  private @Nullable List<Long> contentsOf(Table.Copy copy) {
    Element element = copy.type().element();
    return TableContents.of(
        copy.snapshot(),
        copy.type().depth(),
        element,
        (records, bytes) -> {
          element.pack(records, 0, records.length, bytes);
          return true;
        },
        expected.contents().size());
  }
}
