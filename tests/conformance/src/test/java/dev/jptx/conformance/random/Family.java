package dev.jptx.conformance.random;

import dev.jptx.Dim3;
import java.util.List;
import java.util.stream.IntStream;

/** A shape of kernel, most of them aimed at some of the optimizer's passes. */
enum Family {
  /** One element for each thread, which the wide entry turns into several. */
  STREAM(6, 2, 1, "stream"),
  /** Reads only the element that it writes, so an input may be the output. */
  IN_PLACE(2, 2, 1, "inPlace", "stream"),
  /** Several elements side by side for each thread. */
  RECORDS(2, 1, 1, "records", "stream"),
  /** Branches on ids and on data, which grouped threads take together or one by one. */
  FORKS(3, 1, 2, "forks", "stream"),
  /** Loops that all threads make alike, over neighbouring elements. */
  SWEEPS(3, 1, 2, "sweeps", "stream"),
  /** Long loops along each thread's own row or column. */
  WALKS(2, 1, 2, "walks", "stream"),
  /** The same for several matrices, in a grid of three dimensions. */
  BATCH_WALKS(1, 1, 2, "batchWalks", "volume", "walks", "plane", "stream"),
  PLANE(2, 2, 1, "plane", "stream"),
  /** Sums over neighbours, which are clamped or wrapped at the edges. */
  STENCILS(3, 1, 1, "stencils", "plane", "stream"),
  VOLUME(1, 1, 1, "volume", "stencils", "plane", "stream"),
  /** Loops that load some elements by the row and others by the column, which tiles share. */
  PRODUCTS(2, 1, 1, "products", "plane", "stream"),
  BATCH_PRODUCTS(1, 1, 1, "volume", "products", "plane", "stream"),
  STRIDED(3, 2, 1, "strided", "stream"),
  LOOPS(5, 2, 3, "loops"),
  SOLO(6, 2, 3, "solo", "loops"),
  /** Every construct, nested. */
  MIXED(3, 3, 4),
  TANGLED(2, 4, 4, "tangled"),
  COOPERATIVE(2, 2, 3, "cooperative"),
  /** No kernel, but a chain on a range. */
  RANGES(5, 1, 3, "ranges", "stream");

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

  /** Whether its kernels may get entries with groups, or with blocks of their own. */
  boolean mayBeReshaped() {
    return scopes.contains("stream") && this != STRIDED && this != RANGES;
  }

  /** The blocks that it is launched in. */
  List<Dim3> blocks() {
    if (scopes.contains("volume")) {
      return List.of(new Dim3(8, 2, 2), new Dim3(32, 1, 1), new Dim3(5, 3, 2), new Dim3(4, 1, 3));
    }
    if (scopes.contains("plane")) {
      return List.of(
          new Dim3(16, 16, 1),
          new Dim3(32, 4, 1),
          new Dim3(8, 3, 1),
          new Dim3(64, 1, 1),
          new Dim3(1, 7, 1));
    }
    IntStream widths =
        switch (this) {
          case SOLO -> IntStream.of(1);
          case COOPERATIVE -> IntStream.of(32, 32, 64);
          case STREAM, IN_PLACE, RECORDS, FORKS, SWEEPS -> IntStream.of(32, 64, 128, 256, 48, 30);
          default -> IntStream.of(4, 7, 32);
        };
    return widths.mapToObj(width -> new Dim3(width, 1, 1)).toList();
  }
}
