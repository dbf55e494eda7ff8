package dev.jptx.simulator.memory;

import dev.jptx.simulator.numeric.PtxType;
import dev.jptx.simulator.syntax.BadPtx;
import dev.jptx.simulator.syntax.ParsedModule;
import dev.jptx.simulator.syntax.Space;
import dev.jptx.simulator.syntax.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The allocations of a simulator, and the variables of the modules that it has run. */
public final class GlobalMemory {
  static final long MAX_ALLOCATION = 1L << 40;
  private static final int ALIGNMENT = 256;
  private static final long FIRST_ADDRESS = 0x7f00_0000_0000L;

  /** Over 4 GiB and no round number, so that an index with wrong upper bits lands in a gap. */
  private static final long GAP = 0x1_2345_6700L;

  private final TreeMap<Long, Allocation> allocations = new TreeMap<>();
  private final Map<ParsedModule, Map<Integer, Allocation>> variables = new HashMap<>();
  private final long endOfAddresses;
  private long next = FIRST_ADDRESS;
  private boolean closed;

  public GlobalMemory() {
    this(1L << 62);
  }

  GlobalMemory(long addressBytes) {
    endOfAddresses = FIRST_ADDRESS + addressBytes;
  }

  public synchronized Allocation allocate(Space space, long bytes, int alignment) {
    requireOpen();
    if (bytes < 0 || bytes > MAX_ALLOCATION)
      throw new IllegalArgumentException("cannot allocate " + bytes + " bytes: the limit is 1 TiB");
    Allocation allocation =
        new Allocation(space, claim(bytes, Math.max(alignment, ALIGNMENT)), bytes);
    allocations.put(allocation.start, allocation);
    return allocation;
  }

  /**
   * Addresses rise, so that a use after free is caught. They last for about a billion allocations,
   * and then start again, between those that still live.
   */
  private long claim(long bytes, long alignment) {
    while (true) {
      if (next + bytes > endOfAddresses) next = FIRST_ADDRESS;
      long start = (next + alignment - 1) & -alignment;
      next = start + bytes + GAP;
      Map.Entry<Long, Allocation> below = allocations.lowerEntry(next);
      long clear = below == null ? start : below.getKey() + below.getValue().size + GAP;
      if (clear <= start) return start;
      next = clear;
    }
  }

  public synchronized void free(long address) {
    requireOpen();
    if (allocations.remove(address) == null)
      throw new IllegalArgumentException("no allocation starts at 0x" + Long.toHexString(address));
  }

  /** The allocation that holds all these bytes, or null. */
  public synchronized @Nullable Allocation find(long address, long bytes) {
    requireOpen();
    Map.Entry<Long, Allocation> below = allocations.floorEntry(address);
    return below != null && below.getValue().holds(address, bytes) ? below.getValue() : null;
  }

  /** The allocation that an address is in or not far from, or null. */
  public synchronized @Nullable Allocation near(long address) {
    Map.Entry<Long, Allocation> below = allocations.floorEntry(address + GAP / 2);
    return below == null || address - below.getKey() > below.getValue().size + GAP / 2
        ? null
        : below.getValue();
  }

  /** Says where a stray address lies, for a message. */
  public String describe(long address) {
    Allocation near = near(address);
    if (near == null) return "in no allocation";
    return "at offset " + (address - near.start) + " of an allocation of " + near.size + " bytes";
  }

  /** The address of a module's variable, which is made and initialized at its first use. */
  public synchronized long addressOf(ParsedModule module, Variable variable) {
    List<Variable> fresh = new ArrayList<>();
    try {
      long address = place(module, variable, fresh).start;
      // An initializer adds those whose addresses it holds.
      for (int i = 0; i < fresh.size(); i++)
        VariableInitializer.run(this, module, fresh.get(i), fresh);
      return address;
    } catch (BadPtx | IllegalArgumentException failed) {
      for (Variable unfinished : fresh)
        free(Objects.requireNonNull(variablesOf(module).remove(unfinished.id())).start);
      throw failed;
    }
  }

  /**
   * A variable's memory. If that is new, it is still zero, and the variable is added to {@code
   * fresh}.
   */
  synchronized Allocation place(ParsedModule module, Variable variable, List<Variable> fresh) {
    Allocation allocation = variablesOf(module).get(variable.id());
    if (allocation != null) return allocation;
    if (variable.external() || variable.type().kind == PtxType.Kind.OPAQUE) {
      throw new BadPtx(
          variable.token().line(),
          variable.name() + " is external or a texture, which is not supported");
    }
    allocation = allocate(variable.space(), variable.bytes(), variable.alignment());
    variablesOf(module).put(variable.id(), allocation);
    fresh.add(variable);
    return allocation;
  }

  private Map<Integer, Allocation> variablesOf(ParsedModule module) {
    variables.putIfAbsent(module, new HashMap<>());
    return Objects.requireNonNull(variables.get(module));
  }

  public synchronized void unload(ParsedModule module) {
    Map<Integer, Allocation> made = variables.remove(module);
    if (made == null) return;
    for (Allocation allocation : made.values()) allocations.remove(allocation.start);
  }

  public synchronized void close() {
    closed = true;
    allocations.clear();
    variables.clear();
  }

  public synchronized void requireOpen() {
    if (closed) throw new IllegalStateException("the simulator is closed");
  }
}
