package dev.jptx.ir;

/**
 * Two or four words that one instruction loads or stores. Their address is a multiple of their
 * size.
 */
public record Vector(Type word, int count) implements Aux {
  public int bytes() {
    return count * word.width() / 8;
  }

  @Override
  public String toString() {
    return count + " " + word;
  }
}
