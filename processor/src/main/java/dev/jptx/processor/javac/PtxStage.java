package dev.jptx.processor.javac;

import static dev.jptx.processor.errors.ProcessorProblem.FILE_ERROR;
import static dev.jptx.processor.errors.ProcessorProblem.INTERNAL_ERROR;
import static dev.jptx.processor.errors.ProcessorProblem.NO_CLASS_OUTPUT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import dev.jptx.compiler.Compilation;
import dev.jptx.format.RangeKeys;
import dev.jptx.frontend.ClassSource;
import dev.jptx.frontend.KernelSpec;
import dev.jptx.ir.PassListener;
import dev.jptx.ir.Site;
import dev.jptx.processor.errors.ElementError;
import dev.jptx.processor.errors.ProcessorProblem;
import dev.jptx.processor.ranges.ClassRanges;
import dev.jptx.processor.ranges.RangeApi;
import dev.jptx.processor.ranges.RangeError;
import dev.jptx.processor.ranges.RangeKernel;
import dev.jptx.processor.report.OptimizationReport;
import dev.jptx.processor.resources.Fingerprints;
import dev.jptx.processor.resources.KernelOutput;
import dev.jptx.processor.signatures.KernelClass;
import dev.jptx.processor.signatures.KernelMethod;
import dev.jptx.processor.warmup.WarmUp;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * Follows javac to its end, then compiles the kernels from the class files. A kernel ends up with
 * fresh PTX, or with neither PTX nor class, so that a failed build fails again when repeated.
 */
public final class PtxStage implements TaskListener {
  public interface Compiler {
    Compilation compile(KernelSpec spec, PassListener trace);
  }

  public interface CompilerFactory {
    Compiler create(ClassSource classes);
  }

  private record Postponed(String message, String owner, Caret caret) {}

  private record Job(
      KernelSpec spec,
      String resource,
      Caret declaration,
      boolean warns,
      @Nullable RangeKernel chain) {}

  /** Each thread parses the classes again, and the JIT needs cores too. */
  private static final int MOST_THREADS = 4;

  private final ProcessingEnvironment env;
  private final CompilerFactory compilers;
  private final Trees trees;
  private final BuildFiles files;
  private final SourceFiles sources;
  private final KernelErrors errors;
  private final MissedKernels missed;
  private final RangeUses rangeUses;
  private final Options options;
  private final ImplicitFiles implicitFiles = new ImplicitFiles();
  private final Fingerprints fingerprints = new Fingerprints(this::readClass);
  private final List<Postponed> postponed = new ArrayList<>();
  private final List<Job> jobs = new ArrayList<>();

  /** Filled only once javac has written its classes. */
  private final Map<String, Optional<byte[]>> classFiles = new HashMap<>();

  /** The classes with ranges, as the compiler sees them: with a kernel for each chain. */
  private final Map<String, byte[]> withChains = new HashMap<>();

  private PtxStage(ProcessingEnvironment env, CompilerFactory compilers) {
    this.env = env;
    this.compilers = compilers;
    this.trees = Trees.instance(env);
    this.files = new BuildFiles(env);
    this.options = new Options(env);
    this.sources = new SourceFiles(trees);
    this.missed = new MissedKernels(trees);
    this.rangeUses = new RangeUses(trees);
    this.errors = new KernelErrors(trees, sources);
  }

  public static PtxStage attach(ProcessingEnvironment javac, CompilerFactory compilers) {
    PtxStage stage = new PtxStage(javac, compilers);
    JavacTask task = JavacTask.instance(javac);
    task.addTaskListener(stage.implicitFiles);
    task.addTaskListener(stage);
    return stage;
  }

  /** Warms the compiler up, once kernels are known to be coming. */
  public void prepare() {
    WarmUp.start(this::readClassFile);
  }

  public void add(KernelClass type) {
    Map<Element, Caret> declarations = Caret.ofMethods(type.element(), trees);
    for (KernelMethod kernel : type.kernels()) {
      Caret source = declarations.get(kernel.element());
      // javac can also be given the names of compiled classes, which it does not write again.
      if (source != null) {
        missed.accept(kernel.element());
        boolean warns =
            !options.selects(Options.NO_WARNINGS, kernel.spec())
                && !suppressesWarnings(kernel.element());
        jobs.add(new Job(kernel.spec(), kernel.resource(), source, warns, null));
      }
    }
  }

  private static boolean suppressesWarnings(Element kernel) {
    return Stream.iterate(kernel, Objects::nonNull, Element::getEnclosingElement)
        .map(element -> element.getAnnotation(SuppressWarnings.class))
        .anyMatch(names -> names != null && List.of(names.value()).contains("jptx"));
  }

  /**
   * Holds back an error at a declaration. It would stop javac before there are class files, and
   * hide the errors in all kernels' bodies. False if it has no place in the source.
   */
  public boolean postpone(ElementError error, TypeElement owner) {
    TreePath place = trees.getPath(error.element(), error.annotation(), error.value());
    if (place != null) {
      missed.skip(owner);
      postponed.add(new Postponed(error.message(), internalName(owner), Caret.at(place)));
    }
    return place != null;
  }

  /** Says that a class's declarations never resolved, which javac will report. */
  public void abandon(TypeElement owner) {
    missed.skip(owner);
  }

  @Override
  public void finished(TaskEvent event) {
    try {
      switch (event.getKind()) {
        case ANALYZE -> analysed(event.getTypeElement());
        case GENERATE ->
            sources.generated(internalName(event.getTypeElement()), event.getCompilationUnit());
        case COMPILATION -> {
          postponed.forEach(error -> error.caret().error(trees, error.message()));
          finish();
          postponed.forEach(error -> discard(error.owner(), error.caret()));
        }
        default -> {}
      }
    } catch (RuntimeException | Error e) {
      // An exception that escapes a listener crashes javac.
      String message = INTERNAL_ERROR.describe(event, KernelErrors.summary(e));
      env.getMessager().printMessage(Diagnostic.Kind.ERROR, message);
    }
  }

  private void analysed(TypeElement type) {
    TreePath tree = trees.getPath(type);
    if (tree == null) {
      return; // package-info or module-info
    }
    missed.scan(tree, null);
    rangeUses.scan(tree, null);
    if (!rangeUses.isEmpty()) {
      prepare();
    }
    if (!jobs.isEmpty() || !postponed.isEmpty() || !rangeUses.isEmpty()) {
      sources.analysed(internalName(type), tree, implicitFiles.contains(tree.getCompilationUnit()));
    }
  }

  private void finish() {
    List<Caret> refused = new ArrayList<>();
    List<ClassRanges> ranges = new ArrayList<>();
    boolean complete = sources.allGenerated();
    for (Caret file : rangeUses.files()) {
      if (!complete || !addChains(file, ranges)) {
        refused.add(file);
      }
    }
    compileJobs(ranges);
    for (Caret file : refused) {
      sources.classesOf(file.unit()).forEach(name -> discard(name, file));
    }
  }

  /** Adds a job for each chain in a source file. False if one is refused. */
  private boolean addChains(Caret file, List<ClassRanges> found) {
    boolean accepted = true;
    for (String name : sources.classesOf(file.unit())) {
      byte[] bytes = readClass(name).orElse(null);
      if (bytes == null) {
        file.error(trees, NO_CLASS_OUTPUT.describe(name.replace('/', '.')));
        return false;
      }
      if (RangeApi.isMentionedIn(bytes)) {
        ClassRanges ranges = new ClassRanges(bytes, this::readClass);
        accepted &= report(ranges.errors(), file);
        for (RangeKernel chain : ranges.kernels()) {
          Caret place = sources.find(chain.place(), chain.construct()).orElse(file);
          jobs.add(new Job(chain.spec(), chain.resource(), place, false, chain));
        }
        if (!ranges.kernels().isEmpty()) {
          withChains.put(name, ranges.withKernels());
          found.add(ranges);
        }
      }
    }
    return accepted;
  }

  /** False if there are any. */
  private boolean report(List<RangeError> found, Caret otherwise) {
    for (RangeError error : found) {
      sources.find(error.site(), error.construct()).orElse(otherwise).error(trees, error.message());
    }
    return found.isEmpty();
  }

  private void compileJobs(List<ClassRanges> ranges) {
    List<Job> generated =
        jobs.stream().filter(job -> sources.isGenerated(job.spec().owner())).toList();
    if (generated.isEmpty()) {
      return;
    }
    if (!sources.allGenerated()) {
      // javac has its own error to report, and a helper's class may be missing or stale.
      generated.forEach(this::discard);
      return;
    }
    // A dump writes files through javac, which is not thread-safe.
    int threads =
        options.has(Options.DUMP)
            ? 1
            : Math.min(MOST_THREADS, Runtime.getRuntime().availableProcessors());
    List<CompletableFuture<Compilation>> results =
        Workers.run(
            threads,
            () ->
                compilers.create(
                    name -> Optional.ofNullable(withChains.get(name)).or(() -> readClass(name))),
            generated,
            (compiler, job) -> compiler.compile(job.spec(), trace(job)));
    List<Job> failed = new ArrayList<>();
    for (int i = 0; i < generated.size(); i++) {
      if (!deliver(generated.get(i), results.get(i))) {
        failed.add(generated.get(i));
      }
    }
    for (ClassRanges type : ranges) {
      files.writeResource(type.owner(), type.stubFile(), type.stubClass());
    }
    // After all are written, since one kernel's class may hold another's helper.
    failed.forEach(this::discard);
  }

  /** javac is not thread-safe, and its own thread waits while the workers call this. */
  private synchronized Optional<byte[]> readClass(String name) {
    return classFiles.computeIfAbsent(name, this::readClassFile);
  }

  private Optional<byte[]> readClassFile(String name) {
    String path = name + ".class";
    return sources.isGenerated(name) ? files.readOutput(path) : files.readInput(path);
  }

  private boolean deliver(Job job, CompletableFuture<Compilation> outcome) {
    String owner = job.spec().owner();
    try {
      if (readClass(owner).isEmpty()) {
        job.declaration().error(trees, NO_CLASS_OUTPUT.describe(owner.replace('/', '.')));
        return false;
      }
      Compilation result = outcome.join();
      if (result instanceof Compilation.Compiled done) {
        done.repeatedUpdate().filter(site -> job.warns()).ifPresent(site -> warn(job, site));
        if (job.chain != null
            && !report(job.chain.threadUses(done, this::readClass), job.declaration)) {
          return false;
        }
        Compilation.Compiled compiled =
            job.chain == null ? done : job.chain.withRealDependencies(done);
        String prints = fingerprints.describe(owner, compiled);
        write(new KernelOutput(job.spec(), job.resource(), compiled, prints));
        return true;
      }
      ((Compilation.Refused) result)
          .findings()
          .forEach(finding -> errors.report(finding, job.declaration()));
    } catch (RuntimeException | Error e) {
      errors.reportFailure(job.spec(), job.declaration(), e);
    }
    return false;
  }

  private void write(KernelOutput kernel) {
    String owner = kernel.spec().owner();
    kernel.files().forEach((name, text) -> files.writeResource(owner, name, text.getBytes(UTF_8)));
    if (options.selects(Options.REPORT, kernel.spec())) {
      note(OptimizationReport.of(kernel, options.architecture()).stripTrailing());
    }
  }

  private void warn(Job job, Site update) {
    String place = update.line() > 0 ? update.file() + ":" + update.line() : update.method();
    job.declaration()
        .warning(trees, ProcessorProblem.REPEATED_UPDATE.describe(job.spec().name(), place));
  }

  private void note(String text) {
    env.getMessager().printMessage(Diagnostic.Kind.NOTE, text);
  }

  private PassListener trace(Job job) {
    if (!options.selects(Options.DUMP, job.spec())) {
      return PassListener.NONE;
    }
    return new StageDump(files, job.spec().owner(), job.resource(), this::note);
  }

  private void discard(Job job) {
    discard(job.spec().owner(), job.declaration());
  }

  private void discard(String owner, Caret place) {
    List<String> names = new ArrayList<>();
    for (String name : sources.classesOf(place.unit())) {
      names.add(BuildFiles.nameOf(name) + ".class");
      names.add(BuildFiles.nameOf(name) + RangeKeys.STUB_SUFFIX + ".class");
    }
    try {
      files.deleteResources(owner, names);
    } catch (UncheckedIOException e) {
      place.error(
          trees, FILE_ERROR.describe(owner.replace('/', '.'), requireNonNull(e.getCause())));
    }
  }

  private String internalName(TypeElement type) {
    return env.getElementUtils().getBinaryName(type).toString().replace('.', '/');
  }
}
