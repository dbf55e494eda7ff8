package dev.jptx.simulator;

import java.util.List;

/** Parsed PTX text. Immutable, and usable with any number of simulators. */
public final class PtxModule {
  private PtxModule() {}

  /** Parses the text, or throws {@link PtxException}. Instructions are checked at first launch. */
  public static PtxModule parse(String text) {
    throw new UnsupportedOperationException("being written");
  }

  /** The names of the entries, in the order of the text. */
  public List<String> entryNames() {
    throw new UnsupportedOperationException("being written");
  }

  /** The entry of that name, or {@link IllegalArgumentException}. */
  public Entry entry(String name) {
    throw new UnsupportedOperationException("being written");
  }
}
