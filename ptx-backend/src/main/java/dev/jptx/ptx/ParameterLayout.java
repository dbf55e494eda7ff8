package dev.jptx.ptx;

import dev.jptx.ir.Cell;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Where each parameter lies in the launch's buffer. The declarations, the loads and the launcher's
 * metadata all come from here, so they cannot disagree.
 */
public final class ParameterLayout {
  /** The most that every driver accepts. */
  public static final int MOST_BYTES = 4096;

  /** Larger alignments give different offsets on different GPUs. */
  private static final int WIDE_ALIGNMENT = 16;

  /** A tensor map must have this alignment all the same, so the driver has to place it. */
  private static final Member TENSOR_MAP = new Member("", "b8", 128, 64);

  /**
   * One value in the buffer.
   *
   * @param type its PTX type; {@code b8} if it is wider than 64 bits
   * @param declaration the {@code .param} that holds it, {@code within} bytes from the start
   */
  public record Slot(int offset, int size, String type, String declaration, int within) {}

  private record Member(String suffix, String type, int size, int alignment) {
    static Member of(String suffix, String type, int size) {
      return new Member(suffix, type, size, size);
    }
  }

  private final List<String> declarations = new ArrayList<>();
  private final Map<KernelParameter, List<Slot>> slots = new HashMap<>();
  private final Set<String> names = new HashSet<>();
  private int size;

  /** Adds a parameter after those that are there. */
  void add(KernelParameter parameter) {
    if (parameter.shape() instanceof KernelParameter.Struct) {
      addStruct(parameter);
      return;
    }
    for (Member member : members(parameter)) {
      String name = uniqueName(parameter.name() + member.suffix);
      size = roundUp(size, member.alignment);
      if (member.size > Long.BYTES) {
        declareBytes(name, member.alignment, member.size);
      } else {
        declarations.add(".param ." + member.type + " " + name);
      }
      place(parameter, member, name, size);
    }
  }

  /** Its leaves lie in order, each at its own alignment, in one array of bytes. */
  private void addStruct(KernelParameter struct) {
    List<KernelParameter> leaves = struct.leaves();
    int alignment =
        leaves.stream()
            .flatMap(leaf -> members(leaf).stream())
            .mapToInt(Member::alignment)
            .max()
            .orElse(0);
    if (alignment == 0) {
      return; // PTX has no empty arrays
    }
    String name = uniqueName(struct.name());
    int start = roundUp(size, alignment);
    size = start;
    for (KernelParameter leaf : leaves) {
      members(leaf).forEach(member -> place(leaf, member, name, start));
    }
    size = roundUp(size, alignment);
    declareBytes(name, alignment, size - start);
  }

  private void declareBytes(String name, int alignment, int count) {
    declarations.add(".param .align " + alignment + " .b8 " + name + "[" + count + "]");
  }

  private void place(KernelParameter leaf, Member member, String declaration, int start) {
    size = roundUp(size, member.alignment);
    slots
        .computeIfAbsent(leaf, unused -> new ArrayList<>())
        .add(new Slot(size, member.size, member.type, declaration, size - start));
    size += member.size;
  }

  private static List<Member> members(KernelParameter leaf) {
    if (leaf.shape() instanceof KernelParameter.Scalar scalar) {
      Cell cell = scalar.cell();
      return List.of(Member.of("", Syntax.of(cell), cell.bytes()));
    }
    if (leaf.shape() instanceof KernelParameter.EncodedMap) {
      return List.of(TENSOR_MAP);
    }
    if (leaf.shape() instanceof KernelParameter.Array array) {
      Type index = array.index();
      return List.of(
          Member.of("", "u64", Long.BYTES),
          Member.of("_length", "u" + index.width(), index.width() / 8));
    }
    int bytes = (((KernelParameter.Unsigned) leaf.shape()).bits() + 7) / 8;
    if (bytes > Long.BYTES) {
      return List.of(new Member("", "b8", bytes, WIDE_ALIGNMENT));
    }
    int legal = Integer.highestOneBit(2 * bytes - 1);
    return List.of(Member.of("", "u" + 8 * legal, legal));
  }

  private String uniqueName(String wanted) {
    String stem = "p_" + Syntax.identifier(wanted);
    String name = stem;
    for (int n = 2; !names.add(name); n++) {
      name = stem + "_" + n;
    }
    return name;
  }

  private static int roundUp(int offset, int alignment) {
    return (offset + alignment - 1) & -alignment;
  }

  List<String> declarations() {
    return declarations;
  }

  /** A leaf's value; for an array, its address and then its length. */
  public List<Slot> slots(KernelParameter leaf) {
    return Objects.requireNonNull(slots.get(leaf));
  }

  /** The up to eight bytes that hold one part. */
  public Slot wordOf(KernelParameter.Part part) {
    List<Slot> all = slots(part.parameter());
    Slot first = all.get(0);
    if (first.size <= Long.BYTES) {
      return all.get(part.index());
    }
    int start = part.index() * Long.BYTES;
    return new Slot(
        first.offset + start,
        Math.min(Long.BYTES, first.size - start),
        first.type,
        first.declaration,
        first.within + start);
  }

  public boolean has(KernelParameter leaf) {
    return slots.containsKey(leaf);
  }

  public int size() {
    return size;
  }
}
