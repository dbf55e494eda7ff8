package dev.jptx.runtime.cpu;

/**
 * Numbered slots for values of one type, and an operator on them. Loops over them need no boxes.
 */
public interface Combinable {
  void combine(int target, int earlier, int later);

  void move(int target, int source);
}
