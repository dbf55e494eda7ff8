package dev.jptx.ptx;

import dev.jptx.ir.Kernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Usage;
import java.util.stream.Collectors;

/** Writes an optimized kernel as a PTX module with one entry. */
public final class PtxBackend {
  static final String DYNAMIC_SHARED = "dynamic_shared";

  private PtxBackend() {}

  /** The title is for a comment. */
  public static PtxModule emit(Kernel kernel, String title) {
    Usage usage = Usage.of(kernel);
    Layout layout = layOut(kernel, usage);
    Assembly out = new Assembly();
    Reports reports = new Reports(out, layout);
    new ControlSelection(
            new ControlFlow(kernel),
            out,
            new InstructionSelection(kernel, usage, out, layout, reports))
        .emitAll();
    reports.finish(usage.axes());

    Target target = Target.of(usage);
    String entry = "jptx_" + Syntax.identifier(kernel.name());
    String text =
        """
        // %s

        .version %s
        .target sm_%s
        .address_size 64

        %s
        .visible .entry %s(%s
        )
        %s{
        %s}
        """
            .formatted(
                Syntax.text(title),
                target.version() / 10 + "." + target.version() % 10,
                target.capability(),
                out.fileDirectives()
                    + (usage.has(Op.DYNAMIC_SHARED)
                        ? "\n.extern .shared .align 16 .b8 " + DYNAMIC_SHARED + "[];\n"
                        : ""),
                entry,
                layout.declarations().stream()
                    .map(line -> "\n  " + line)
                    .collect(Collectors.joining(",")),
                blockDirective(kernel),
                out.body());
    return new PtxModule(text, entry, target, layout, reports.faults(), reports.prints());
  }

  private static Layout layOut(Kernel kernel, Usage usage) {
    Layout layout = new Layout();
    kernel.parameters().forEach(layout::add);
    if (usage.faults()) {
      layout.add(Reports.STATUS);
    }
    if (usage.prints()) {
      layout.add(Reports.OUTPUT);
    }
    if (usage.faults() || usage.prints()) {
      layout.add(Reports.TAG);
    }
    return layout;
  }

  private static String blockDirective(Kernel kernel) {
    return kernel.block().isEmpty()
        ? ""
        : kernel.block().stream()
            .map(String::valueOf)
            .collect(Collectors.joining(", ", ".reqntid ", "\n"));
  }
}
