package dev.jptx.benchmarks.suites;

import static java.util.Objects.requireNonNull;

import dev.jptx.Profile;
import dev.jptx.benchmarks.measure.CountedWork;
import dev.jptx.benchmarks.measure.CountedWork.Pass;
import dev.jptx.benchmarks.measure.Yardstick;
import dev.jptx.benchmarks.measure.Yardstick.Assembled;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The figures that stand in for a GPU, for one build of a program.
 *
 * @param entries those that the counted kernels' first launches took
 * @param passes their hot paths in SASS
 * @param total what all launches executed on the simulator
 * @param registers the most of a counted kernel
 */
record ProgramCounts(List<String> entries, List<Pass> passes, Profile.Line total, int registers) {
  interface PtxFiles {
    Path of(String kernel) throws IOException;
  }

  static ProgramCounts of(
      Program program, int n, Contender contender, PtxFiles ptx, Yardstick yardstick)
      throws IOException {
    try (Plan plan = new Plan(program, n, contender.device())) {
      Profile profile = contender.device().profile(contender.bind(plan));
      Map<String, String> entries = new LinkedHashMap<>();
      for (int i = 0; i < plan.launches.size(); i++) {
        entries.putIfAbsent(plan.launches.get(i).kernel(), profile.entries().get(i));
      }
      entries.keySet().retainAll(program.work().keySet());
      List<Pass> passes = new ArrayList<>();
      int registers = 0;
      for (Map.Entry<String, String> entry : entries.entrySet()) {
        Assembled code = yardstick.assemble(ptx.of(entry.getKey()), entry.getValue());
        CountedWork work = requireNonNull(program.work().get(entry.getKey()));
        passes.addAll(work.passesIn(code.listing()));
        registers = Math.max(registers, code.registers());
      }
      return new ProgramCounts(List.copyOf(entries.values()), passes, profile.total(), registers);
    }
  }

  /** For an element, summed over the passes. */
  double sass() {
    return passes.stream().mapToDouble(Pass::instructionsPerElement).sum();
  }

  double globalInstructions() {
    return (double) (total.globalLoads() + total.globalStores());
  }

  double sectors() {
    return (double) total.sectors();
  }
}
