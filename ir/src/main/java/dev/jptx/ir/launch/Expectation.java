package dev.jptx.ir.launch;

import dev.jptx.ir.KernelParameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What nearly every launch gives for a parameter. An entry may rely on it only under a
 * precondition.
 *
 * @param number a scalar's bits, or an array's length
 */
public record Expectation(KernelParameter parameter, long number, Optional<Contents> contents) {
  /**
   * What an array holds.
   *
   * @param depth how many levels of rows lie above the elements
   * @param numbers its length, and then its elements' bits, or the same for each row. An element
   *     has a number for each 8 of its bytes.
   */
  public record Contents(int depth, int elementBytes, List<Long> numbers) {
    public int length() {
      return Math.toIntExact(numbers.get(0));
    }

    /** The bits of an element, from that byte of it on. */
    public long bitsAt(int index, int offset) {
      return numbers.get(1 + index * words() + offset / Long.BYTES)
          >> (Byte.SIZE * (offset % Long.BYTES));
    }

    private int words() {
      return (elementBytes + Long.BYTES - 1) / Long.BYTES;
    }

    public List<Contents> rows() {
      List<Contents> rows = new ArrayList<>();
      for (int start = 1; start < numbers.size(); ) {
        int end = endOf(start, depth - 1);
        rows.add(new Contents(depth - 1, elementBytes, numbers.subList(start, end)));
        start = end;
      }
      return rows;
    }

    private int endOf(int start, int levels) {
      int end = start + 1;
      for (long i = 0; i < numbers.get(start); i++) {
        end = levels == 0 ? end + words() : endOf(end, levels - 1);
      }
      return end;
    }
  }

  /** The part of the parameter that {@link #number} is for. */
  public KernelParameter.Part part() {
    return parameter.parts().get(parameter.shape() instanceof KernelParameter.Array ? 1 : 0);
  }

  /**
   * The hidden parameter that a launch sets to 1 if the array has the contents, and if nothing that
   * the kernel writes is a part of it.
   */
  public KernelParameter flag() {
    return new KernelParameter(parameter.name() + ".asExpected", new KernelParameter.Unsigned(1));
  }

  /** Whether the entry relies on the contents. */
  public boolean isFoldedIn(KernelEntry entry) {
    return entry.kernel().parameters().contains(flag());
  }

  public Expectation withoutContents() {
    return new Expectation(parameter, number, Optional.empty());
  }
}
