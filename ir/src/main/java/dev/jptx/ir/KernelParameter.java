package dev.jptx.ir;

import java.util.List;

/** One of a kernel's inputs. The kernel reads it in parts, each of one scalar type. */
public record KernelParameter(String name, Shape shape) {
  /** No device has more memory, and the bound lets index arithmetic be proved free of overflow. */
  private static final long LONGEST_ARRAY = 1L << 56;

  public sealed interface Shape {}

  /** A primitive. */
  public record Scalar(Cell cell) implements Shape {}

  /** An unsigned integer of 1 to 128 bits. Above 64 it has two parts, the low one first. */
  public record Unsigned(int bits) implements Shape {}

  /** Two parts: an address, then a length of the index's type. */
  public record Array(int elementBytes, Type index) implements Shape {}

  /** A record, passed by value. It is read through its leaves, whose names must be unique too. */
  public record Struct(List<KernelParameter> fields) implements Shape {}

  /**
   * The tensor map for copies of boxes with so many rows, which the launch encodes. Its one part is
   * its generic address.
   *
   * @param array the name of the leaf that holds the tensor's elements
   */
  public record EncodedMap(String array, int boxRows) implements Shape {}

  public record Part(KernelParameter parameter, int index, Type type, Range range) implements Aux {
    /** In a user's words. */
    public String description() {
      return (index > 0 ? "the length of " : "") + parameter.name;
    }
  }

  /** This parameter or, for a struct, all that it holds. */
  public List<KernelParameter> leaves() {
    return shape instanceof Struct struct
        ? struct.fields.stream().flatMap(field -> field.leaves().stream()).toList()
        : List.of(this);
  }

  /** A leaf's parts. */
  public List<Part> parts() {
    if (shape instanceof Scalar scalar) {
      return List.of(new Part(this, 0, scalar.cell.type(), scalar.cell.range()));
    }
    if (shape instanceof EncodedMap) {
      return List.of(new Part(this, 0, Type.I64, Range.of(Type.I64)));
    }
    if (shape instanceof Array array) {
      long longest = Math.min(Range.of(array.index).max(), LONGEST_ARRAY);
      return List.of(
          new Part(this, 0, Type.GLOBAL, Range.of(Type.GLOBAL)),
          new Part(this, 1, array.index, new Range(0, longest)));
    }
    int bits = ((Unsigned) shape).bits;
    Type type = bits <= 32 ? Type.I32 : Type.I64;
    Part low = new Part(this, 0, type, Range.unsigned(bits, type));
    return bits <= 64
        ? List.of(low)
        : List.of(low, new Part(this, 1, type, Range.unsigned(bits - 64, type)));
  }
}
