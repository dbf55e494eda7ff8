package dev.jptx.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.algorithms.Algorithms;
import dev.jptx.benchmarks.measure.Listing;
import dev.jptx.benchmarks.measure.Yardstick;
import dev.jptx.benchmarks.measure.Yardstick.Assembled;
import dev.jptx.conformance.Ptx;
import dev.jptx.conformance.Ptxas;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AlgorithmSassTest {
  @TempDir Path folder;

  /** Unoptimized, which checks as much in a tenth of the time. */
  @Test
  void ptxasAssemblesEveryKernelAndOnlyTensorCoresNeedMoreThanSm70() throws Exception {
    Tools.yardstickWith("ptxas");
    for (Ptx ptx : allKernels()) {
      boolean tensor = ptx.name().contains("TensorGemm");
      assertThat(ptx.find("^\\.target (\\w+)"))
          .as(ptx.name())
          .containsExactly(tensor ? "sm_80" : "sm_70");
      String arch = tensor ? "-arch=sm_80" : "-arch=sm_75";
      assertThat(Yardstick.run("ptxas", "-O0", arch, write(ptx), "-o", folder.resolve("cubin")))
          .isEmpty();
    }
  }

  /** More registers would leave room for fewer blocks on a multiprocessor. */
  @ParameterizedTest
  @CsvSource({
    "ArraySum.sumInts, wide, 32",
    "PrefixSum.scanInts, wide, 80",
    "RadixSort.moveInts, fast, 80",
    "RadixSort.moveLongs, fast, 80",
    "Sgemm.tile, wide, 128"
  })
  void theUsualEntriesLiveInFewRegisters(String kernel, String entry, int most) throws Exception {
    assemble(kernel, entry, most);
  }

  @Test
  void theLoopOfATensorProductUsesTensorCoresAndAsynchronousCopies() throws Exception {
    Listing listing = assemble("TensorGemm.halves", "wide", 128).listing();
    assertThat(
            listing
                .trips(line -> line.is("HMMA") || line.is("LDGSTS") ? 1 : 0)
                .flatMap(List::stream))
        .anyMatch(line -> line.is("HMMA.16816.F32"))
        .anyMatch(line -> line.is("LDSM"))
        .anyMatch(line -> line.is("LDGSTS"));
  }

  /** With its checks, SGEMM fits one block on a multiprocessor instead of two. */
  @ParameterizedTest
  @ValueSource(strings = {"Sgemm.tile", "TensorGemm.halves", "TensorGemm.bfloat16s"})
  void theWideEntryOfAMatrixProductKeepsNoCheck(String kernel) throws Exception {
    assertThat(ptxOf(kernel).find("(?s)(\\.entry \\w+_wide\\(.*?^})"))
        .singleElement()
        .asString()
        .doesNotContain("$fault");
  }

  private Assembled assemble(String kernel, String kind, int mostRegisters) throws Exception {
    Ptx ptx = ptxOf(kernel);
    String entry = ptx.find("\\.entry (\\w+_" + kind + ")\\(").get(0);
    Assembled code = Tools.yardstickWith("ptxas", "nvdisasm").assemble(write(ptx), entry);
    assertThat(code.stack()).isZero();
    assertThat(code.registers()).isLessThanOrEqualTo(mostRegisters);
    return code;
  }

  private Path write(Ptx ptx) throws IOException {
    return Files.writeString(folder.resolve("kernel.ptx"), ptx.text());
  }

  private static Ptx ptxOf(String kernel) throws ClassNotFoundException {
    String[] names = kernel.split("\\.", -1);
    return Ptx.of(Class.forName(Algorithms.class.getPackageName() + "." + names[0]), names[1]);
  }

  /** Maven hands over a folder of classes or, once it has packaged them, a jar. */
  private static List<Ptx> allKernels() throws IOException, URISyntaxException {
    Path source =
        Path.of(Algorithms.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    if (Files.isDirectory(source)) {
      return Ptxas.filesUnder(source);
    }
    try (FileSystem jar = FileSystems.newFileSystem(source)) {
      return Ptxas.filesUnder(jar.getPath("/"));
    }
  }
}
