package dev.jptx.processor.report;

import static java.util.stream.Collectors.joining;

import dev.jptx.compiler.Compilation;
import dev.jptx.ir.Remark;
import dev.jptx.ir.Site;
import dev.jptx.processor.resources.KernelOutput;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The optimization report: when each entry runs, what it costs, and what became of each line. */
public final class OptimizationReport {
  /** The block that occupancy is given for if the launch chooses. */
  private static final int USUAL_THREADS = 256;

  private static final Comparator<Remark> BY_LINE =
      Comparator.comparing((Remark remark) -> outermost(remark.site()).line())
          .thenComparing(remark -> remark.site().file())
          .thenComparing(remark -> remark.site().line());

  private OptimizationReport() {}

  /** Describes a kernel, with the figures of {@code ptxas} if that is on the path. */
  public static String of(KernelOutput kernel, Architecture architecture) {
    StringBuilder text = new StringBuilder("kernel " + kernel.name() + "\n");
    Map<String, Ptxas.Usage> usages = Map.of();
    try {
      usages = Ptxas.measure(kernel.compiled().modules().values(), architecture);
    } catch (IOException e) {
      text.append("  registers, stack and occupancy are unknown: " + e.getMessage() + "\n");
    }
    List<Compilation.Entry> entries = kernel.compiled().entries();
    for (Compilation.Entry entry : entries) {
      text.append("  entry " + entry.name() + "\n");
      if (entry.requires().isEmpty()) {
        text.append(entries.size() == 1 ? "    runs always\n" : "    runs otherwise\n");
      }
      entry.requires().forEach(condition -> text.append("    requires: " + condition + "\n"));
      Ptxas.Usage usage = usages.get(entry.name());
      if (usage != null) {
        int threads = entry.block().stream().reduce((a, b) -> a * b).orElse(USUAL_THREADS);
        text.append("    " + figures(usage, architecture, threads) + "\n");
      }
      lines(entry.remarks()).forEach(line -> text.append("    " + line + "\n"));
    }
    return text.toString();
  }

  private static String figures(Ptxas.Usage usage, Architecture architecture, int threads) {
    return ("%s: %s registers, %s bytes of stack (%s spilled), %s bytes shared;"
            + " occupancy %s%% with %s threads a block")
        .formatted(
            architecture,
            usage.registers(),
            usage.stackBytes(),
            usage.spilledBytes(),
            usage.sharedBytes(),
            Math.round(
                100 * architecture.occupancy(threads, usage.registers(), usage.sharedBytes())),
            threads);
  }

  private static Stream<String> lines(List<Remark> remarks) {
    return remarks.stream().sorted(BY_LINE).map(r -> place(r.site()) + r.text()).distinct();
  }

  /** Such as {@code "Vec3.java:9, from Scene.java:40: "}. */
  private static String place(Site site) {
    String place =
        Stream.of(site, outermost(site))
            .filter(frame -> frame.line() != 0)
            .map(frame -> frame.file() + ":" + frame.line())
            .distinct()
            .collect(joining(", from "));
    return place.isEmpty() ? "" : place + ": ";
  }

  private static Site outermost(Site site) {
    List<Site> frames = site.frames();
    return frames.get(frames.size() - 1);
  }
}
