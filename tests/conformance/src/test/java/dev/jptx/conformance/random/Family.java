package dev.jptx.conformance.random;

import java.util.List;

/** A shape of kernel, most of them aimed at some of the optimizer's passes. */
enum Family {
  /** One element for each thread, which the wide entry turns into several. */
  STREAM(4, 2, 1, "stream"),
  /** Reads only the element that it writes, so an input may be the output. */
  IN_PLACE(1, 2, 1, "inPlace", "stream"),
  /** Several elements side by side for each thread. */
  RECORDS(1, 1, 1, "records", "stream"),
  /** Branches on ids and on data, which grouped threads take together or one by one. */
  FORKS(2, 1, 2, "forks", "stream"),
  /** Loops that all threads make alike, over neighbouring elements. */
  SWEEPS(2, 1, 2, "sweeps", "stream"),
  /** Long loops along each thread's own row or column. */
  WALKS(1, 1, 2, "walks", "stream"),
  PLANE(2, 2, 1, "plane", "stream"),
  /** Loops that load some elements by the row and others by the column, which tiles share. */
  PRODUCTS(1, 1, 1, "products", "plane", "stream"),
  STRIDED(2, 2, 1, "strided", "stream"),
  LOOPS(3, 2, 3, "loops"),
  SOLO(4, 2, 3, "solo", "loops"),
  /** Every construct, nested. */
  MIXED(2, 3, 4),
  TANGLED(1, 4, 4, "tangled"),
  COOPERATIVE(1, 2, 3, "cooperative");

  final int weight;
  final int valueDepth;
  final int blockDepth;

  /** Whose rules replace the common ones; the first that has a rule wins. */
  @SuppressWarnings("ImmutableEnumChecker") // List.of
  final List<String> scopes;

  Family(int weight, int valueDepth, int blockDepth, String... scopes) {
    this.weight = weight;
    this.valueDepth = valueDepth;
    this.blockDepth = blockDepth;
    this.scopes = List.of(scopes);
  }
}
