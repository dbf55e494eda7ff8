package dev.jptx.ptx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.jptx.ir.Op;
import dev.jptx.ir.analysis.Usage;
import dev.jptx.ir.analysis.Verifier;
import dev.jptx.ir.launch.KernelEntry;
import dev.jptx.ir.text.IrParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Each file in {@code selection/} has kernels in the IR's text form. They go to PTX unoptimized,
 * and run on the simulator as their comments say:
 *
 * <ul>
 *   <li>{@code ; run: 7, [1 2] -> 9, 0.5f} gives the arguments, and the values that it must print.
 *       Several prints, all of the same types, have {@code |} between them and come in any order;
 *   <li>{@code ; run: 7 -> fault 1 in thread 3: 7} expects the second check to fail with a 7;
 *   <li>{@code ; grid: 2 x 32} gives the blocks and their threads, if there is more than one.
 * </ul>
 */
class SelectionFilesTest {
  private static final String RUN = "; run:";

  private static List<String> kernels() throws IOException {
    List<String> kernels = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of("src/test/resources/selection"))) {
      for (Path file : files.sorted().toList()) {
        Stream.of(Files.readString(file).split("\n(?=kernel )")).skip(1).forEach(kernels::add);
      }
    }
    return kernels;
  }

  @TestFactory
  Stream<DynamicTest> files() throws IOException {
    return kernels().stream()
        .map(source -> dynamicTest(source.substring(0, source.indexOf('(')), () -> check(source)));
  }

  /** Constants and block parameters are no instructions, and the others are lowered before. */
  @Test
  void theFilesHaveEveryOperation() throws IOException {
    List<Usage> usages = kernels().stream().map(IrParser::parse).map(Usage::of).toList();
    assertThat(Stream.of(Op.values()).filter(op -> usages.stream().noneMatch(used -> used.has(op))))
        .containsOnly(Op.CONSTANT, Op.BLOCK_PARAMETER, Op.ELEMENT, Op.RARE, Op.OUTLINED);
  }

  private static void check(String source) throws InterruptedException {
    KernelEntry entry = IrParser.parseEntry(source);
    Verifier.check(entry.kernel());
    EmittedModule module = PtxBackend.emit(List.of(entry), entry.kernel().parameters(), "test");
    String grid = comments(source, "; grid:").findFirst().orElse("1 x 1");
    List<String> runs = comments(source, RUN).toList();
    assertThat(runs).isNotEmpty();
    for (String ptx :
        Stream.concat(Stream.of(module.text()), module.ampereText().stream()).toList()) {
      for (String run : runs) {
        String[] sides = run.split("->", 2);
        try (SimulatedLaunch launch = new SimulatedLaunch(module, run + " in\n" + ptx)) {
          launch.pass(entry.kernel().parameters(), sides[0]);
          launch.run(ptx, grid);
          launch.assertReports(sides[1].strip());
        }
      }
    }
  }

  private static Stream<String> comments(String source, String start) {
    return source
        .lines()
        .filter(line -> line.startsWith(start))
        .map(line -> line.substring(start.length()).strip());
  }
}
