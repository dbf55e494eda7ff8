package dev.jptx.simulator;

import java.util.List;

/** A kernel of a {@link PtxModule}. */
public final class Entry {
  private Entry() {}

  /** The name that follows {@code .entry}. */
  public String name() {
    throw new UnsupportedOperationException("being written");
  }

  /** The parameters in order, each at its own alignment. */
  public List<Parameter> parameters() {
    throw new UnsupportedOperationException("being written");
  }

  /** The size of the parameter buffer, which has no tail padding. */
  public int parameterBytes() {
    throw new UnsupportedOperationException("being written");
  }
}
