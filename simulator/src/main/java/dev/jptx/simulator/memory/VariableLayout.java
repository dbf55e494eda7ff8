package dev.jptx.simulator.memory;

import dev.jptx.simulator.syntax.BadPtx;
import dev.jptx.simulator.syntax.Routine;
import dev.jptx.simulator.syntax.Space;
import dev.jptx.simulator.syntax.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The addresses of a program's shared, local and parameter variables. Each has a slot of addresses
 * to itself, so that an access past its end is caught, and lies as far into the slot as it would
 * lie into its space on a GPU, so that it is no better aligned.
 *
 * <p>In a cluster, the highest four bits of a shared address are one more than the rank of its
 * block, or zero for the thread's own.
 */
public final class VariableLayout {
  public static final int MAX_SHARED_BYTES = 227 << 10;

  /** Where the rank lies in a shared address. */
  public static final int RANK_SHIFT = 28;

  private static final int SLOT_BITS = 20;
  private static final int DYNAMIC_ALIGNMENT = 16;
  private static final int MAX_STATIC_SHARED = 48 << 10;
  private static final int MAX_LOCAL = 512 << 10;

  /** The size of the slot that all {@code .extern .shared} arrays name. */
  public static final int DYNAMIC = -1;

  public record Slot(String name, Space space, int index, int offset, int size) {
    public long address() {
      return ((index + 1L) << SLOT_BITS) + offset;
    }
  }

  private final List<Slot> slots = new ArrayList<>();
  private final Map<Integer, Slot> byVariable = new HashMap<>();
  private final int parameterBytes;
  private final long rankBits;
  private @Nullable Slot dynamic;
  private int dynamicAlignment = 1;
  private int sharedBytes;
  private int localBytes;

  public VariableLayout(Routine entry) {
    rankBits = entry.cluster() == null ? 0 : 0xfL << RANK_SHIFT;
    int[] offsets = entry.parameterOffsets();
    for (int i = 0; i < entry.parameters().size(); i++) {
      Variable variable = entry.parameters().get(i);
      byVariable.put(variable.id(), add(variable, Space.PARAM, offsets[i], (int) variable.bytes()));
    }
    parameterBytes = offsets[entry.parameters().size()];
  }

  public int parameterBytes() {
    return parameterBytes;
  }

  public List<Slot> slots() {
    return slots;
  }

  /** With the padding that the declared alignment of dynamic memory needs, as ptxas counts. */
  public int staticSharedBytes() {
    return (sharedBytes + dynamicAlignment - 1) & -dynamicAlignment;
  }

  /** Places dynamic shared memory after all static variables, and gives its address. */
  public long placeDynamic() {
    Slot slot = Objects.requireNonNull(dynamic);
    int offset = (staticSharedBytes() + DYNAMIC_ALIGNMENT - 1) & -DYNAMIC_ALIGNMENT;
    dynamic = new Slot(slot.name, slot.space, slot.index, offset, slot.size);
    slots.set(slot.index, dynamic);
    return dynamic.address();
  }

  /** How far into its block's shared memory an address lies. */
  public static int offsetInShared(long address) {
    return (int) address & ~(-1 << SLOT_BITS);
  }

  /** The address of an offset in shared memory, which is all that a matrix descriptor holds. */
  public long sharedAddress(int offset) {
    Slot found = null;
    for (Slot slot : slots) {
      if (slot.space == Space.SHARED
          && slot.offset <= offset
          && (found == null || slot.offset >= found.offset)) found = slot;
    }
    return found == null ? offset : found.address() - found.offset + offset;
  }

  /** The bits of a shared address that name a block; none without a cluster. */
  public long rankBits() {
    return rankBits;
  }

  /** The rank that a shared address names, or {@link Page#OWN}. */
  public int rankAt(long address) {
    return (int) ((address & rankBits) >>> RANK_SHIFT) - 1;
  }

  /** The same place in a block of the cluster. */
  public long inBlock(long address, int rank) {
    return (address & ~rankBits) | ((rank + 1L) << RANK_SHIFT & rankBits);
  }

  public boolean usesShared() {
    return sharedBytes > 0 || dynamic != null;
  }

  /** The index of the slot that an address falls in, if there is one. */
  public int indexAt(long address) {
    return (int) ((address & ~rankBits) >>> SLOT_BITS) - 1;
  }

  /** The slot that an address falls in, or null. */
  public @Nullable Slot slotAt(long address) {
    int index = indexAt(address);
    return index >= 0 && index < slots.size() ? slots.get(index) : null;
  }

  /** The variable's slot, made at its first use. The parameters of calls are local. */
  public Slot slotOf(Variable variable) {
    Slot slot = byVariable.get(variable.id());
    if (slot == null) {
      slot = place(variable);
      byVariable.put(variable.id(), slot);
    }
    return slot;
  }

  private Slot place(Variable variable) {
    if (variable.space() != Space.SHARED) {
      localBytes = end(variable, localBytes, MAX_LOCAL);
      return add(
          variable, Space.LOCAL, localBytes - (int) variable.bytes(), (int) variable.bytes());
    }
    if (variable.external() && variable.bytes() == 0) {
      if (dynamic == null) dynamic = add(variable, Space.SHARED, 0, DYNAMIC);
      dynamicAlignment = Math.max(dynamicAlignment, Math.min(variable.alignment(), 1 << 18));
      return dynamic;
    }
    sharedBytes = end(variable, sharedBytes, MAX_STATIC_SHARED);
    return add(
        variable, Space.SHARED, sharedBytes - (int) variable.bytes(), (int) variable.bytes());
  }

  private static int end(Variable variable, int used, int limit) {
    long end = variable.alignedFrom(used) + variable.bytes();
    if (end > limit) {
      throw new BadPtx(
          variable.token().line(),
          variable.name()
              + " takes "
              + variable.space()
              + " memory past its limit of "
              + limit
              + " bytes");
    }
    return (int) end;
  }

  private Slot add(Variable variable, Space space, int offset, int size) {
    int most = (1 << ((rankBits == 0 ? 31 : RANK_SHIFT) - SLOT_BITS)) - 1;
    if (slots.size() == most) {
      throw new BadPtx(
          variable.token().line(),
          "more than " + most + " variables in one kernel are not supported");
    }
    Slot slot = new Slot(variable.name(), space, slots.size(), offset, size);
    slots.add(slot);
    return slot;
  }
}
