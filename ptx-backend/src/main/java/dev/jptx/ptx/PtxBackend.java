package dev.jptx.ptx;

import static java.util.stream.Collectors.joining;

import dev.jptx.ir.BlockResources;
import dev.jptx.ir.Inline;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Usage;
import dev.jptx.ir.launch.KernelEntry;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes a kernel's entries as a PTX module. All take the same parameters. */
public final class PtxBackend {
  static final String DYNAMIC_SHARED = "dynamic_shared";

  /** Hopper swizzles by address, in patterns of so many bytes. */
  private static final int SWIZZLE_ALIGNMENT = 1024;

  private final List<KernelEntry> entries;
  private final List<Usage> usages;
  private final ParameterLayout layout = new ParameterLayout();
  private final Map<Reports.Report, Integer> faults = new LinkedHashMap<>();
  private final Map<Reports.Report, Integer> prints = new LinkedHashMap<>();
  private boolean hasOpaqueValues;

  private PtxBackend(List<KernelEntry> entries, List<KernelParameter> parameters) {
    this.entries = entries;
    this.usages = entries.stream().map(entry -> Usage.of(entry.kernel())).toList();
    parameters.forEach(layout::add);
    if (anyHas(Op.CHECK)) {
      layout.add(Reports.STATUS);
    }
    if (anyHas(Op.PRINT)) {
      layout.add(Reports.OUTPUT);
    }
    if (anyHas(Op.CHECK) || anyHas(Op.PRINT)) {
      layout.add(Reports.TAG);
    }
  }

  /** The title is for a comment. */
  public static EmittedModule emit(
      List<KernelEntry> entries, List<KernelParameter> parameters, String title) {
    PtxBackend backend = new PtxBackend(entries, parameters);
    List<Inline> inlinePtx =
        backend.usages.stream().flatMap(usage -> usage.inlinePtx().stream()).toList();
    PtxTarget target = PtxTarget.of(inlinePtx, PtxTarget.BASELINE);
    String text = backend.module(title, target);
    boolean gains =
        target.capability() < PtxTarget.AMPERE
            && backend.usages.stream()
                .anyMatch(usage -> usage.has(ArithmeticSelection::isBetterOnAmpere));
    return new EmittedModule(
        text,
        gains
            ? Optional.of(backend.module(title, PtxTarget.of(inlinePtx, PtxTarget.AMPERE)))
            : Optional.empty(),
        entries.stream().map(backend::nameOf).toList(),
        target,
        backend.layout,
        List.copyOf(backend.faults.keySet()),
        List.copyOf(backend.prints.keySet()));
  }

  private boolean anyHas(Op op) {
    return usages.stream().anyMatch(usage -> usage.has(op));
  }

  private String nameOf(KernelEntry entry) {
    String name = "jptx_" + Syntax.identifier(entry.kernel().name());
    return entry == entries.get(entries.size() - 1) ? name : name + "_" + entry.name();
  }

  /** The general entry comes first, for the reader. */
  private String module(String title, PtxTarget target) {
    Map<String, Integer> files = new LinkedHashMap<>();
    List<String> texts = new ArrayList<>();
    for (int i = entries.size() - 1; i >= 0; i--) {
      texts.add(textOf(entries.get(i), usages.get(i), files, target));
    }
    StringBuilder text = new StringBuilder("// " + Syntax.text(title) + "\n\n");
    text.append(".version " + target.version() / 10 + "." + target.version() % 10 + "\n");
    text.append(".target sm_" + target.gpus() + "\n.address_size 64\n\n");
    files.forEach(
        (path, number) -> text.append(".file " + number + " \"" + Syntax.text(path) + "\"\n"));
    if (anyHas(Op.DYNAMIC_SHARED)) {
      int alignment = target.capability() < PtxTarget.HOPPER ? 16 : SWIZZLE_ALIGNMENT;
      text.append("\n.extern .shared .align " + alignment + " .b8 " + DYNAMIC_SHARED + "[];\n");
    }
    if (hasOpaqueValues) {
      text.append("\n" + Workarounds.DECLARATION + "\n");
    }
    texts.forEach(entry -> text.append('\n').append(entry));
    return text.toString();
  }

  private String textOf(
      KernelEntry entry, Usage usage, Map<String, Integer> files, PtxTarget target) {
    IrKernel kernel = entry.kernel();
    Assembly out = new Assembly(files);
    ThreadExit threadExit = new ThreadExit(kernel, usage, out);
    Reports reports = new Reports(out, threadExit, layout, faults, prints);
    ControlFlow flow = ControlFlow.of(kernel);
    Workarounds workarounds = new Workarounds(flow, out);
    ArithmeticSelection arithmetic = new ArithmeticSelection(out, workarounds, target.capability());
    TiedRegisters tied = new TiedRegisters(flow, out.registers());
    InstructionSelection instructions =
        new InstructionSelection(entry, usage, out, layout, reports, arithmetic, tied, threadExit);
    threadExit.prepare();
    new ControlSelection(flow, out, instructions, workarounds, tied, threadExit).emitAll();
    hasOpaqueValues |= workarounds.needsDeclaration();
    reports.finish(usage.axes(), entry.geometry());
    threadExit.finish();

    return entry.preconditions().reasons().stream()
            .map(reason -> "// Only if " + Syntax.text(reason) + ".\n")
            .collect(joining())
        + ".visible .entry "
        + nameOf(entry)
        + layout.declarations().stream()
            .map(line -> "\n  " + line)
            .collect(joining(",", "(", "\n)\n"))
        + directives(kernel)
        // Such an entry has few warps, and ptxas would trade its loads in flight for occupancy.
        + (entry.geometry().hasOwnBlock() ? ".minnctapersm 1\n" : "")
        + "{\n"
        + out.body()
        + "}\n";
  }

  private static String directives(IrKernel kernel) {
    StringBuilder text = new StringBuilder();
    if (!kernel.block().isEmpty()) {
      text.append(
          kernel.block().stream().map(String::valueOf).collect(joining(", ", ".reqntid ", "\n")));
    }
    BlockResources resources = kernel.resources();
    if (resources.hasClusters()) {
      text.append(".explicitcluster\n.reqnctapercluster " + resources.cluster() + ", 1, 1\n");
    }
    if (resources.registers() > 0) {
      text.append(".maxnreg " + resources.registers() + "\n");
    }
    return text.toString();
  }
}
