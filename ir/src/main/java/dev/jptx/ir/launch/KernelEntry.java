package dev.jptx.ir.launch;

import dev.jptx.ir.Builder;
import dev.jptx.ir.Copier;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Remark;
import dev.jptx.ir.Site;
import dev.jptx.ir.analysis.Aliasing;
import dev.jptx.ir.analysis.ControlFlow;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** One version of a kernel, and the launches for which it is right. Each becomes a PTX entry. */
public final class KernelEntry {
  private String name;
  private final Preconditions preconditions;
  private final Set<Remark> remarks = new LinkedHashSet<>();
  private IrKernel kernel;
  private Aliasing aliasing = Aliasing.UNKNOWN;
  private EntryGeometry geometry = EntryGeometry.AS_LAUNCHED;
  private boolean improved;

  /** The one that is right for all launches. */
  public KernelEntry(IrKernel kernel) {
    this("", kernel, new Preconditions(kernel.block()));
    remarks.addAll(kernel.remarks());
  }

  private KernelEntry(String name, IrKernel kernel, Preconditions preconditions) {
    this.name = name;
    this.kernel = kernel;
    this.preconditions = preconditions;
  }

  public KernelEntry copy(String newName) {
    IrKernel copy = kernel.emptyTwin();
    new Copier(new Builder(copy)).copyRegion(ControlFlow.of(kernel).blocks());

    KernelEntry entry = new KernelEntry(newName, copy, preconditions.copy());
    entry.remarks.addAll(remarks);
    entry.aliasing = aliasing;
    entry.geometry = geometry;
    entry.improved = improved;
    return entry;
  }

  /**
   * Replaces the code by some that covers the user's ids in another way. Preconditions stay about
   * the user's grid, so no later pass may derive one from a thread's position.
   */
  public void reshape(IrKernel reshaped, EntryGeometry newGeometry) {
    describe(reshaped, newGeometry);
    if (geometry.hasOwnBlock()) {
      geometry.require(preconditions);
    }
  }

  /** As {@link #reshape}, where the preconditions come from elsewhere. */
  public void describe(IrKernel reshaped, EntryGeometry newGeometry) {
    kernel = reshaped;
    geometry = newGeometry;
    if (geometry.hasOwnBlock()) {
      kernel.fixBlock(geometry.block());
    }
    kernel.parameters().removeAll(geometry.parameters());
    kernel.parameters().addAll(geometry.parameters());
    improve();
  }

  public void rename(String newName) {
    name = newName;
  }

  /** Empty for the general one. */
  public String name() {
    return name;
  }

  public boolean isGeneral() {
    return name.isEmpty();
  }

  public IrKernel kernel() {
    return kernel;
  }

  public Preconditions preconditions() {
    return preconditions;
  }

  public Aliasing aliasing() {
    return aliasing;
  }

  public EntryGeometry geometry() {
    return geometry;
  }

  public List<Remark> remarks() {
    return List.copyOf(remarks);
  }

  public void remark(Site site, String text) {
    remark(new Remark(site, text));
  }

  public void remark(Remark remark) {
    remarks.add(remark);
  }

  /** Removes and returns all but the first so many. */
  public List<Remark> takeRemarksAfter(int count) {
    List<Remark> later = remarks.stream().skip(count).toList();
    later.forEach(remarks::remove);
    return later;
  }

  public void assume(Aliasing promised) {
    aliasing = promised;
  }

  /** Notes a gain that the entry it was copied from cannot have. */
  public void improve() {
    improved = true;
  }

  public boolean isImproved() {
    return improved;
  }
}
