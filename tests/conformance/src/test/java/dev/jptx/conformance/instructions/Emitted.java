package dev.jptx.conformance.instructions;

import static java.util.stream.Collectors.toCollection;

import dev.jptx.Device;
import dev.jptx.conformance.Ptx;
import dev.jptx.conformance.Ptxas;
import dev.jptx.format.Format;
import dev.jptx.ir.Aux;
import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Exit;
import dev.jptx.ir.InvalidIrException;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.launch.KernelEntry;
import dev.jptx.ptx.EmittedModule;
import dev.jptx.ptx.PtxBackend;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;

/**
 * Finds the instructions that jptx can emit: in this module's kernels, in the runtime's inline PTX,
 * and for each operation of the IR on each type, whether or not a kernel here uses it.
 */
final class Emitted {
  private static final List<Type> TYPES =
      List.of(Type.BOOL, Type.I32, Type.I64, Type.F32, Type.F64);

  /** One thread cannot try these. {@code HopperTest} runs them on a GPU, in whole kernels. */
  private static final String HOPPER =
      "(wgmma|stmatrix|setmaxnreg|elect|barrier\\.cluster|cp\\.async\\.bulk|cvta\\.param"
          + "|fence\\.mbarrier_init)\\..*";

  private Emitted() {}

  static Set<String> mnemonics() throws IOException, URISyntaxException {
    List<String> texts = new ArrayList<>();
    Ptxas.filesUnder(origin(Ptx.class)).stream()
        .map(Ptx::text)
        .filter(text -> text.startsWith(Format.HEADER_START))
        .forEach(texts::add);
    texts.addAll(inlinePtx(origin(Device.class)));
    for (Op op : Op.values()) {
      for (Type type : TYPES) {
        operandTypes(type).flatMap(types -> selected(op, types)).forEach(texts::add);
      }
    }
    return texts.stream()
        .flatMap(text -> new Ptx("", text).mnemonics().stream())
        .filter(mnemonic -> !mnemonic.matches(HOPPER))
        .collect(toCollection(TreeSet::new));
  }

  private static Path origin(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  private static List<String> inlinePtx(Path classes) throws IOException {
    if (Files.isRegularFile(classes)) {
      try (FileSystem jar = FileSystems.newFileSystem(classes)) {
        return inlinePtx(jar.getPath("/"));
      }
    }
    List<String> texts = new ArrayList<>();
    try (Stream<Path> files = Files.walk(classes.resolve("dev/jptx"))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        ClassNode owner = new ClassNode();
        new ClassReader(Files.readAllBytes(file)).accept(owner, ClassReader.SKIP_CODE);
        owner.methods.stream()
            .flatMap(method -> Stream.ofNullable(method.invisibleAnnotations).flatMap(List::stream))
            .filter(annotation -> annotation.desc.equals("Ldev/jptx/Ptx;"))
            .flatMap(Emitted::inEachSpace)
            .forEach(texts::add);
      }
    }
    return texts;
  }

  private static Stream<String> inEachSpace(AnnotationNode ptx) {
    String text = (String) ptx.values.get(ptx.values.indexOf("value") + 1);
    return Stream.of("global", "shared")
        .map(
            space ->
                text.replaceAll("%space\\d", space)
                    .replaceAll("%(global|shared)\\d", "$1")
                    .indent(2));
  }

  private static Stream<List<Type>> operandTypes(Type type) {
    return Stream.of(
        List.of(type),
        List.of(type, type),
        List.of(type, type, type),
        List.of(type, Type.I32),
        List.of(Type.BOOL, type, type));
  }

  /** The PTX of the operation and, for a condition, of its negation; none if it is ill-typed. */
  private static Stream<String> selected(Op op, List<Type> types) {
    IrKernel kernel = new IrKernel("probe", List.of());
    List<Value> operands =
        types.stream().map(type -> kernel.addParameter(kernel.entry(), type)).toList();
    try {
      if (op == Op.RARE || op.resultType(Aux.NONE, operands) == Type.VOID) {
        return Stream.of();
      }
    } catch (InvalidIrException illTyped) {
      return Stream.of();
    }
    Builder builder = new Builder(kernel);
    Value result = builder.emit(op, Aux.NONE, operands);
    List<Value> used =
        result.type() == Type.BOOL ? List.of(result, builder.not(result)) : List.of(result);
    BasicBlock end = kernel.newBlock();
    used.forEach(value -> kernel.addParameter(end, value.type()));
    builder.jump(end, used);
    end.exitBy(new Exit.Return());
    EmittedModule module = PtxBackend.emit(List.of(new KernelEntry(kernel)), List.of(), "");
    return Stream.concat(Stream.of(module.text()), module.ampereText().stream());
  }
}
