package dev.jptx.conformance.instructions;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.Device;
import dev.jptx.PtxModule;
import dev.jptx.conformance.Ptx;
import dev.jptx.conformance.Tags;
import dev.jptx.conformance.Tool;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** CUDA C that nvcc has compiled gives on the simulator what gcc's build of it gives on the CPU. */
@Tag(Tags.TOOLCHAIN)
class AgainstGccTest {
  /** CUDA C has no way to ask for these but inline PTX. Only a GPU checks them. */
  private static final List<String> BEYOND_C =
      List.of(
          "atom.acq_rel.add.u32",
          "barrier.red.popc.u32",
          "cp.async.wait_all",
          "dp4a.u32.s32",
          "exit",
          "ldmatrix.sync.aligned.m8n8.x2.b16",
          "ldmatrix.sync.aligned.m8n8.x2.trans.b16",
          "ldmatrix.sync.aligned.m8n8.x4.b16",
          "ldmatrix.sync.aligned.m8n8.x4.trans.b16",
          "mad.hi.s32",
          "mad.hi.s64",
          "mad.hi.u32",
          "mad.hi.u64",
          "max.NaN.f32",
          "min.NaN.f32",
          "prefetch.L2",
          "mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e4m3.f32",
          "mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e5m2.f32",
          "mma.sync.aligned.m16n8k32.row.col.f32.e5m2.e4m3.f32",
          "mma.sync.aligned.m16n8k32.row.col.f32.e5m2.e5m2.f32",
          "mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32",
          "mma.sync.aligned.m16n8k32.row.col.s32.s8.u8.s32",
          "mma.sync.aligned.m16n8k32.row.col.s32.u8.s8.s32",
          "mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32",
          "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32",
          "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32");

  @TempDir static Path folder;
  private static String ptx;

  @BeforeAll
  static void compile() throws IOException {
    String source =
        Table.resource("device.h")
            + Table.CUDA_C.stream().map(AgainstGccTest::kernel).collect(joining());
    Files.writeString(folder.resolve("host.h"), Table.resource("host.h"));
    Files.writeString(folder.resolve("forms.cu"), source);
    Files.writeString(folder.resolve("forms.cpp"), source);
    Tool.run(
        folder,
        "nvcc",
        "-ptx",
        "-arch=compute_89",
        "-prec-div=false",
        "-prec-sqrt=false",
        "forms.cu");
    // nvcc only passes a .cpp file on to gcc, with the folder of its headers.
    Tool.run(
        folder,
        "nvcc",
        "--cudart=none",
        "--no-device-link",
        "--compiler-options=-rdynamic,-frounding-math,-ffp-contract=off",
        "forms.cpp",
        "-o",
        "host");
    ptx = Files.readString(folder.resolve("forms.ptx"));
  }

  private static String kernel(Form form) {
    return "KERNEL(%s) { %s %s %s %s }%n"
        .formatted(
            form.entry(),
            PtxProbes.each(
                form.operands(),
                (kind, i) ->
                    "OPERAND(%s, %s, %s, %s);"
                        .formatted(type(kind), Form.OPERANDS.charAt(i), i, form.stride())),
            PtxProbes.each(
                form.results(),
                (kind, i) -> "%s %s;".formatted(type(kind), Form.RESULTS.charAt(i))),
            form.code(),
            PtxProbes.each(
                form.results(),
                (kind, i) ->
                    "RESULT(%s, %s, %s);"
                        .formatted(Form.RESULTS.charAt(i), i, form.results().size())));
  }

  private static String type(Kind kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }

  @Test
  void everyProgramGivesTheSame() throws IOException {
    List<String> differences = new ArrayList<>();
    try (Device simulator = Device.fastSimulator()) {
      PtxModule module = simulator.loadPtx(ptx);
      for (Form form : Table.CUDA_C) {
        Probe probe = new Probe(form);
        Comparison comparison = new Comparison(probe, probe.run(simulator, module), onHost(probe));
        if (!comparison.agrees()) {
          differences.add(comparison.differences());
        }
      }
    }
    assertThat(String.join("\n", differences)).isEmpty();
  }

  private static long[] onHost(Probe probe) throws IOException {
    long[] operands = probe.operands();
    long[] results = new long[probe.rows * probe.form.results().size()];
    ByteBuffer input =
        ByteBuffer.allocate(Long.BYTES * operands.length).order(ByteOrder.LITTLE_ENDIAN);
    input.asLongBuffer().put(operands);
    Files.write(folder.resolve("input"), input.array());
    Tool.run(
        folder, folder.resolve("host").toString(), probe.form.entry(), String.valueOf(probe.rows));
    ByteBuffer.wrap(Files.readAllBytes(folder.resolve("output")))
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer()
        .get(results);
    return results;
  }

  @Test
  void theProgramsUseEveryFamilyThatJptxEmits() throws Exception {
    // NVIDIA's headers put several instructions on a line.
    String lines = ptx.replaceAll("\\{\\s*(?=[a-z]+\\.)|;", "$0\n ");
    Set<String> used =
        new Ptx("forms.ptx", lines)
            .mnemonics().stream().map(AgainstGccTest::family).collect(Collectors.toSet());
    assertThat(
            Emitted.mnemonics().stream()
                .map(AgainstGccTest::family)
                .distinct()
                .filter(family -> !used.contains(family)))
        .containsExactlyInAnyOrderElementsOf(BEYOND_C);
  }

  /** Leaves out where data lie, and what makes no difference to the bits that come out. */
  private static String family(String mnemonic) {
    return mnemonic
        .replaceAll("\\.(global|shared|local|param|const|nc|gpu|cta|sys|uni)\\b", "")
        .replaceFirst("^((?:ld|st|mov|selp)\\b.*)\\.[bsuf](32|64)$", "$1.b$2")
        .replaceFirst("^((sin|cos|sqrt)\\.approx)\\.ftz", "$1")
        .replaceFirst("^(st|add|sub|mul\\.lo|setp\\.eq|setp\\.ne)\\.[su]", "$1.b");
  }
}
