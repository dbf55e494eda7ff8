package dev.jptx.compiler;

import dev.jptx.format.Format;
import dev.jptx.format.Keys;
import dev.jptx.frontend.BlockRules;
import dev.jptx.frontend.ClassSource;
import dev.jptx.frontend.Finding;
import dev.jptx.frontend.Frontend;
import dev.jptx.frontend.Input;
import dev.jptx.frontend.KernelSpec;
import dev.jptx.frontend.Problem;
import dev.jptx.frontend.Translation;
import dev.jptx.frontend.constants.StaticValues;
import dev.jptx.frontend.interpreter.BytecodeFrontend;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.PassListener;
import dev.jptx.ir.Site;
import dev.jptx.ir.analysis.IdGuard;
import dev.jptx.ir.analysis.RepeatedUpdate;
import dev.jptx.ir.analysis.Usage;
import dev.jptx.ir.analysis.Verifier;
import dev.jptx.ir.launch.EntryGeometry;
import dev.jptx.ir.launch.Expectation;
import dev.jptx.ir.launch.KernelEntry;
import dev.jptx.ir.pipeline.Entries;
import dev.jptx.ir.pipeline.Entries.Specialization;
import dev.jptx.ir.pipeline.Pass;
import dev.jptx.ir.pipeline.Pipeline;
import dev.jptx.ptx.EmittedModule;
import dev.jptx.ptx.ParameterLayout;
import dev.jptx.ptx.PtxBackend;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.CRC32;

/**
 * The compiler proper: from a method and class bytes to PTX or findings. Knows nothing of javac.
 */
public final class KernelCompiler {
  /**
   * Far more than the deepest inlining that the frontend allows. Only touched pages cost memory.
   */
  private static final long STACK_BYTES = 512L << 20;

  private final Frontend frontend;
  private final StaticValues staticValues;

  /** Classes are read once, so use one compiler for all kernels of a build. */
  public KernelCompiler(ClassSource classes) {
    frontend = new BytecodeFrontend(classes);
    staticValues = new StaticValues(classes);
  }

  public Compilation compile(KernelSpec spec, PassListener trace) {
    return CompletableFuture.supplyAsync(
            () -> runOrExplain(spec, trace),
            task -> new Thread(null, task, "jptx", STACK_BYTES).start())
        .join();
  }

  private Compilation runOrExplain(KernelSpec spec, PassListener trace) {
    try {
      return run(spec, trace);
    } catch (RuntimeException | AssertionError crash) {
      Optional<Finding> damage = frontend.findDamage(spec);
      if (damage.isEmpty()) {
        throw crash;
      }
      return new Compilation.Refused(List.of(damage.get()));
    }
  }

  private Compilation run(KernelSpec spec, PassListener trace) {
    ConstantParameters.Choice choice = ConstantParameters.translate(frontend, spec);
    Translation translation = choice.translation();
    if (!translation.findings().isEmpty()) {
      return new Compilation.Refused(translation.findings());
    }
    IrKernel kernel = translation.kernel();
    Pipeline pipeline = new Pipeline(trace, skippedPasses());
    pipeline.prepare(kernel);
    List<Finding> findings = BlockRules.check(translation);
    if (!findings.isEmpty()) {
      return new Compilation.Refused(findings);
    }
    Usage asWritten = Usage.of(kernel);
    Optional<Site> repeatedUpdate = RepeatedUpdate.in(kernel);
    List<IdGuard> guards = new ArrayList<>(IdGuard.allOf(kernel));
    List<Expectation> expectations = staticValues.of(inputsRead(translation, asWritten));
    List<KernelEntry> entries =
        Entries.of(
            kernel, specializations(spec, kernel, choice.constants()), expectations, pipeline);
    if (Boolean.getBoolean("jptx.timePasses")) {
      System.err.println(
          "nanoseconds in the passes of " + spec.name() + ": " + pipeline.nanoseconds());
    }
    entries.forEach(entry -> Verifier.check(entry.kernel()));

    List<Input> inputs = new ArrayList<>(translation.inputs());
    List<KernelParameter> parameters = new ArrayList<>(kernel.parameters());
    List<Expectation> folded =
        expectations.stream()
            .filter(one -> entries.stream().anyMatch(entry -> one.isFoldedIn(entry)))
            .toList();
    dropUnreadHostData(inputs, parameters, entries, folded);
    folded.forEach(table -> parameters.add(table.flag()));
    for (KernelParameter hidden : List.of(EntryGeometry.GROUPS, EntryGeometry.LAUNCHED)) {
      if (entries.stream().anyMatch(entry -> entry.geometry().parameters().contains(hidden))) {
        parameters.add(hidden);
      }
    }
    EmittedModule module =
        PtxBackend.emit(entries, parameters, spec.owner() + "." + spec.name() + spec.descriptor());
    if (module.layout().size() > ParameterLayout.MOST_BYTES) {
      String limit =
          ParameterLayout.MOST_BYTES + " bytes of parameters, the fields that it reads included";
      return new Compilation.Refused(List.of(Finding.aboutWhole(spec, Problem.TOO_LARGE, limit)));
    }

    List<Finding> rejected =
        translation.hasUserPtx() ? InlinePtxCheck.run(spec, translation, module) : List.of();
    if (!rejected.isEmpty()) {
      return new Compilation.Refused(rejected);
    }
    guards.removeIf(
        guard ->
            parameters.stream().noneMatch(p -> p.leaves().contains(guard.bound().parameter())));
    MetadataWriter metadata = new MetadataWriter(module.layout(), asWritten);
    metadata.describeKernel(spec, translation.specialsRead(), module);
    inputs.forEach(input -> metadata.describe(spec, input));
    metadata.describeExpectations(expectations, inputs);
    metadata.describeInitializers(translation.initializers());
    metadata.describeFastEntries(entries, module);
    metadata.describeTensorMaps(parameters, inputs);
    metadata.describeJavaMethod(translation, guards, entries.get(entries.size() - 1));
    metadata.describeReports(module);
    return assemble(module, metadata.text(), translation, entries, repeatedUpdate);
  }

  /** For finding the pass that is at fault; see {@code docs/ir.md}. */
  private static Set<Pass> skippedPasses() {
    return Arrays.stream(System.getProperty("jptx.skipPasses", "").split(","))
        .filter(name -> !name.isEmpty())
        .map(Pass::named)
        .collect(Collectors.toSet());
  }

  private static List<Specialization> specializations(
      KernelSpec spec, IrKernel kernel, Set<Integer> constants) {
    return IntStream.range(0, spec.parameters().size())
        .mapToObj(
            i ->
                new Specialization(
                    kernel.parameters().get(i),
                    spec.parameters().get(i).specialized(),
                    constants.contains(i)))
        .filter(specialization -> !specialization.values().isEmpty())
        .toList();
  }

  private static List<Input> inputsRead(Translation translation, Usage usage) {
    Set<KernelParameter> used = usage.used();
    return translation.inputs().stream().filter(input -> used.contains(input.leaf())).toList();
  }

  /** The frontend makes a parameter of every field of a static object, read or not. */
  private static void dropUnreadHostData(
      List<Input> inputs,
      List<KernelParameter> parameters,
      List<KernelEntry> entries,
      List<Expectation> folded) {
    if (inputs.stream().allMatch(Input::isRequired)) {
      return;
    }
    Set<KernelParameter> used = new HashSet<>();
    folded.forEach(table -> used.add(table.parameter()));
    for (KernelEntry entry : entries) {
      used.addAll(Usage.of(entry.kernel()).used());
      used.addAll(entry.preconditions().parameters());
    }
    inputs.removeIf(
        input ->
            !input.isRequired() && !used.contains(input.leaf()) && parameters.remove(input.leaf()));
  }

  /** Marks each resource with the format, and with an id that shows them to belong together. */
  private static Compilation assemble(
      EmittedModule module,
      String metadata,
      Translation translation,
      List<KernelEntry> entries,
      Optional<Site> repeatedUpdate) {
    CRC32 checksum = new CRC32();
    checksum.update(module.text().getBytes(StandardCharsets.US_ASCII));
    checksum.update(metadata.getBytes(StandardCharsets.US_ASCII));
    String build = HexFormat.of().toHexDigits((int) checksum.getValue());
    String stamp = Format.header(Format.VERSION, build) + "\n";
    Map<String, String> modules =
        new LinkedHashMap<>(Map.of(Format.PTX_SUFFIX, stamp + module.text()));
    module.ampereText().ifPresent(text -> modules.put(Format.SM80_PTX_SUFFIX, stamp + text));
    List<Compilation.Entry> described = new ArrayList<>();
    for (KernelEntry entry : entries) {
      described.add(
          new Compilation.Entry(
              module.entries().get(described.size()),
              entry.preconditions().reasons(),
              entry.kernel().block(),
              entry.remarks()));
    }
    return new Compilation.Compiled(
        modules,
        Keys.FORMAT + "=" + Format.VERSION + "\n" + Keys.BUILD + "=" + build + "\n" + metadata,
        translation.dependencies(),
        described,
        repeatedUpdate);
  }
}
