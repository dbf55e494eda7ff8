package dev.jptx.simulator.execution;

import dev.jptx.simulator.SimulationException.Kind;
import dev.jptx.simulator.memory.Allocation;
import dev.jptx.simulator.memory.Page;
import dev.jptx.simulator.memory.VariableLayout;
import dev.jptx.simulator.steps.Access;
import dev.jptx.simulator.steps.LaneFault;
import dev.jptx.simulator.syntax.Space;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All the memory that a worker's threads can address. It refuses every undefined access. */
final class AddressSpaces {
  /** What shared memory holds before it is written: not zero, which could pass for a real value. */
  private static final byte JUNK = (byte) 0xcd;

  private final GridRun launch;
  private final VariableLayout layout;

  /** For each slot, its page; for a local one, each lane's, made at its first use. */
  private final @Nullable Page[][] pages;

  /** The allocation that each access last touched. */
  private final @Nullable Allocation[] recent;

  /** The memory of each block of the cluster, by rank. */
  private final List<AddressSpaces> cluster;

  /** Joins {@code cluster}, at the next rank. */
  AddressSpaces(GridRun launch, int lanes, List<AddressSpaces> cluster) {
    this.cluster = cluster;
    this.launch = launch;
    layout = launch.program.layout();
    pages = new Page[layout.slots().size()][];
    for (VariableLayout.Slot slot : layout.slots())
      pages[slot.index()] = new Page[slot.space() == Space.LOCAL ? lanes : 1];
    recent = new Allocation[launch.program.accesses()];
    cluster.add(this);
  }

  /** Forgets what earlier threads wrote. */
  void reset() {
    for (@Nullable Page[] slot : pages) {
      for (Page page : slot) {
        if (page == null) continue;
        if (page.written != null) page.written.clear();
        if (page.space == Space.SHARED) Arrays.fill(page.array(), JUNK);
      }
    }
  }

  Page resolve(Access.Target access, long address, int lane, boolean writing) {
    Space space = access.space() == Space.GENERIC ? Space.ofGeneric(address) : access.space();
    Page page =
        space.isWindowed()
            ? variable(access, space, address & 0xffff_ffffL, lane)
            : allocated(access, address, lane, writing);
    if ((address & (access.alignment() - 1)) != 0)
      throw fault(access, address, lane, "misaligned", "not a multiple of " + access.alignment());
    if (writing && (page.space == Space.CONST || page.space == Space.PARAM))
      throw fault(access, address, lane, "read-only", "in " + page.space + " memory");
    return page;
  }

  private Page allocated(Access.Target access, long address, int lane, boolean writing) {
    Allocation allocation = recent[access.id()];
    if (allocation == null || !allocation.holds(address, access.bytes())) {
      allocation = launch.find(address, access.bytes());
      if (allocation == null)
        throw fault(access, address, lane, "stray", launch.heap.describe(address));
      if (access.space() != Space.GENERIC && access.space() != allocation.space) {
        throw fault(access, address, lane, "stray", "in " + allocation.space + " memory");
      }
      recent[access.id()] = allocation;
    }
    // An ordered access locks its page, so it needs the real one.
    return allocation.page(address, writing || access.ordered());
  }

  private Page variable(Access.Target access, Space space, long address, int lane) {
    VariableLayout.Slot slot = layout.slotAt(address);
    if (slot == null || slot.space() != (space == Space.CLUSTER ? Space.SHARED : space))
      throw fault(access, address, lane, "stray", "in no " + space + " variable");
    long named = address & layout.rankBits();
    int size = slot.size() == VariableLayout.DYNAMIC ? launch.shape.sharedBytes() : slot.size();
    long offset = address - named - slot.address();
    if (offset < 0 || offset + access.bytes() > size) {
      throw fault(
          access,
          address,
          lane,
          "stray",
          "at offset " + offset + " of " + slot.name() + ", which has " + size + " bytes");
    }
    return named == 0 ? page(slot, size, lane) : inCluster(access, slot, size, address, lane);
  }

  /** A view of a variable in the block that an address names. */
  private Page inCluster(
      Access.Target access, VariableLayout.Slot slot, int size, long address, int lane) {
    int rank = layout.rankAt(address);
    if (slot.space() != Space.SHARED || rank >= cluster.size())
      throw fault(access, address, lane, "stray", "in no block of the cluster");
    AddressSpaces owner = cluster.get(rank);
    if (access.space() == Space.SHARED && !equals(owner))
      throw fault(access, address, lane, "stray", "in another block, and needs .shared::cluster");
    return new Page(
        Space.SHARED,
        layout.inBlock(slot.address(), rank),
        owner.page(slot, size, lane).bytes,
        equals(owner) ? Page.OWN : rank);
  }

  private Page page(VariableLayout.Slot slot, int size, int lane) {
    Space space = slot.space();
    int owner = space == Space.LOCAL ? lane : 0;
    Page page = pages[slot.index()][owner];
    if (page == null) {
      page = new Page(space, slot.address(), Page.zeros(size));
      if (space == Space.PARAM) page.bytes.put(0, launch.parameters, slot.offset(), size);
      if (space == Space.SHARED) Arrays.fill(page.array(), JUNK);
      pages[slot.index()][owner] = page;
    }
    return page;
  }

  private static LaneFault fault(
      Access.Target access, long address, int lane, String kind, String detail) {
    return new LaneFault(
        Kind.BAD_ADDRESS,
        lane,
        String.format(
            "%s address: the %s-byte %s access at 0x%x is %s",
            kind, access.bytes(), access.space(), address, detail));
  }
}
