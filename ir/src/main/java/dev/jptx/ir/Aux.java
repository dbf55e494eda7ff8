package dev.jptx.ir;

/** What an operation needs to know besides its operands. */
public sealed interface Aux
    permits Aux.None,
        Aux.Literal,
        Aux.Bytes,
        Aux.Code,
        Cell,
        Inline,
        Inline.Result,
        KernelParameter.Part,
        RecipeText,
        Special,
        Vector {
  Aux NONE = None.NONE;

  enum None implements Aux {
    NONE
  }

  /** A constant, in the form that {@link Type#wrap} gives. */
  record Literal(Type type, long bits) implements Aux {}

  /** The size of an element, or of an allocation. */
  record Bytes(int count) implements Aux {}

  /**
   * Pure code that always ends, as the text of a kernel. The parameters of its second block are the
   * operands, and those of the block that returns are the results.
   */
  record Code(String text) implements Aux {}
}
