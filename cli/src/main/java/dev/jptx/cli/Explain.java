package dev.jptx.cli;

import dev.jptx.frontend.KernelSpec;
import dev.jptx.ir.PassListener;
import dev.jptx.processor.classfiles.ClassFileCompiler;
import dev.jptx.processor.report.Architecture;
import dev.jptx.processor.report.KernelFilter;
import dev.jptx.processor.report.OptimizationReport;
import dev.jptx.processor.resources.KernelOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "explain",
    description =
        "Shows kernels' IR, their PTX beside the Java lines, and the optimization report.")
final class Explain extends KernelCommand {
  enum Part {
    IR,
    PTX,
    REPORT
  }

  @Option(
      names = {"-k", "--kernel"},
      paramLabel = "NAME",
      description = "Only this kernel: saxpy, Blas.saxpy or com.example.Blas.saxpy.")
  KernelFilter selection = KernelFilter.ALL;

  @Option(
      names = "--show",
      split = ",",
      paramLabel = "PART",
      description = "Which of ir, ptx and report to show. Default: all.")
  List<Part> parts = List.of();

  @Option(
      names = "--source-path",
      paramLabel = "PATH",
      description = "Folders of Java sources. Default: src/main/java, src/test/java, src and .")
  String sourcePath = "";

  @Option(
      names = "--arch",
      paramLabel = "GPU",
      description = "What the report is for: ${COMPLETION-CANDIDATES}. Default: ${DEFAULT-VALUE}.")
  Architecture architecture = Architecture.DEFAULT;

  @Override
  void run(List<InputClasses.Located> classes, ClassFileCompiler compiler) throws IOException {
    AnnotatedPtx listing = new AnnotatedPtx(existing(sourcePath));
    Set<String> names = new LinkedHashSet<>();
    Predicate<KernelSpec> selected =
        spec -> {
          names.add(spec.owner().replace('/', '.') + "." + spec.name());
          return selection.test(spec);
        };
    boolean found = false;
    for (InputClasses.Located type : classes) {
      Map<KernelSpec, FinalIr> traces = new HashMap<>();
      Function<KernelSpec, PassListener> trace =
          spec ->
              shows(Part.IR)
                  ? traces.computeIfAbsent(spec, key -> new FinalIr())
                  : PassListener.NONE;
      for (KernelOutput kernel : compiler.compile(type.file(), selected, trace).kernels()) {
        found = true;
        show(kernel, traces.get(kernel.spec()), listing);
      }
    }
    if (!found && !failed()) {
      error("no kernel is named " + selection.text() + "; there are " + String.join(", ", names));
    }
  }

  private void show(KernelOutput kernel, @Nullable FinalIr ir, AnnotatedPtx listing)
      throws IOException {
    if (ir != null) {
      ir.of(kernel.compiled().entries())
          .forEach((entry, text) -> section("IR of " + kernel.name() + ", " + entry, text));
    }
    if (shows(Part.PTX)) {
      for (Map.Entry<String, String> module :
          new TreeMap<>(kernel.compiled().modules()).entrySet()) {
        section(kernel.resource() + module.getKey(), listing.of(module.getValue()));
      }
    }
    if (shows(Part.REPORT)) {
      section("Report", OptimizationReport.of(kernel, architecture));
    }
  }

  private boolean shows(Part part) {
    return parts.isEmpty() || parts.contains(part);
  }

  private void section(String title, String text) {
    out().println("== " + title);
    text.lines().forEach(out()::println);
    out().println();
  }
}
