package dev.jptx.processor.classfiles;

import static javax.tools.StandardLocation.CLASS_PATH;

import com.sun.source.util.JavacTask;
import dev.jptx.compiler.Compilation;
import dev.jptx.compiler.KernelCompiler;
import dev.jptx.frontend.KernelSpec;
import dev.jptx.ir.PassListener;
import dev.jptx.processor.errors.Messages;
import dev.jptx.processor.errors.ProcessorProblem;
import dev.jptx.processor.ranges.ClassRanges;
import dev.jptx.processor.ranges.RangeError;
import dev.jptx.processor.ranges.RangeKernel;
import dev.jptx.processor.resources.Fingerprints;
import dev.jptx.processor.resources.KernelOutput;
import dev.jptx.processor.signatures.KernelClass;
import dev.jptx.processor.signatures.KernelMethod;
import dev.jptx.processor.signatures.SignatureCheck;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import javax.lang.model.element.TypeElement;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/**
 * Compiles the kernels of finished class files, for the command line. javac reads the declarations,
 * so they pass the same checks, and get the same files, as in a build.
 */
public final class ClassFileCompiler implements Closeable {
  private final StandardJavaFileManager files;
  private final JavacTask declarations;
  private final Consumer<String> errors;
  private final KernelCompiler compiler = new KernelCompiler(this::readClass);
  private final Fingerprints fingerprints = new Fingerprints(this::readClass);

  /** Reads classes from {@code classPath}, and tells {@code errors} of each kernel it refuses. */
  public ClassFileCompiler(List<Path> classPath, Consumer<String> errors) throws IOException {
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    this.errors = errors;
    files = javac.getStandardFileManager(null, null, null);
    files.setLocationFromPaths(CLASS_PATH, classPath);
    files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of());
    // With -parameters, javac keeps the names that it finds in class files.
    List<String> options = List.of("-proc:none", "-parameters");
    declarations = (JavacTask) javac.getTask(null, files, ignored -> {}, options, null, null);
  }

  /**
   * What a class compiles to.
   *
   * @param kernels those of its selected kernels that compile, its ranges' included
   * @param classes the class that lists its ranges, if it has any, by the file's name
   * @param isComplete whether all its kernels are there
   */
  public record Output(
      List<KernelOutput> kernels, Map<String, byte[]> classes, boolean isComplete) {}

  public Output compile(
      ClassFile file, Predicate<KernelSpec> selection, Function<KernelSpec, PassListener> traces) {
    List<KernelOutput> compiled = new ArrayList<>();
    for (KernelMethod kernel : file.kernels().isEmpty() ? List.<KernelMethod>of() : check(file)) {
      compile(compiler, kernel.spec(), selection, traces)
          .ifPresent(done -> compiled.add(output(kernel.spec(), kernel.resource(), done)));
    }
    if (!file.hasRanges()) {
      return new Output(compiled, Map.of(), compiled.size() == file.kernels().size());
    }
    ClassRanges ranges = new ClassRanges(readClass(file.name()).orElseThrow(), this::readClass);
    if (!ranges.errors().isEmpty()) {
      // Without the refused chains, the others would get new numbers, and so their files.
      ranges.errors().forEach(error -> errors.accept(error.describe()));
      return new Output(compiled, Map.of(), false);
    }
    Optional<byte[]> withKernels = Optional.of(ranges.withKernels());
    KernelCompiler ofChains =
        new KernelCompiler(name -> name.equals(file.name()) ? withKernels : readClass(name));
    List<KernelOutput> chains = new ArrayList<>();
    for (RangeKernel chain : ranges.kernels()) {
      compile(ofChains, chain.spec(), selection, traces)
          .filter(done -> isIndependentOfThreads(chain, done))
          .map(chain::withRealDependencies)
          .ifPresent(done -> chains.add(output(chain.spec(), chain.resource(), done)));
    }
    if (chains.size()
        < ranges.kernels().stream().map(RangeKernel::spec).filter(selection).count()) {
      // The new list would lead a refused chain to the old files of another.
      return new Output(compiled, Map.of(), false);
    }
    compiled.addAll(chains);
    boolean isComplete = compiled.size() == file.kernels().size() + ranges.kernels().size();
    return new Output(compiled, Map.of(ranges.stubFile(), ranges.stubClass()), isComplete);
  }

  private Optional<Compilation.Compiled> compile(
      KernelCompiler chosen,
      KernelSpec spec,
      Predicate<KernelSpec> selection,
      Function<KernelSpec, PassListener> traces) {
    if (!selection.test(spec)) {
      return Optional.empty();
    }
    Compilation result = chosen.compile(spec, traces.apply(spec));
    if (result instanceof Compilation.Compiled done) {
      return Optional.of(done);
    }
    ((Compilation.Refused) result)
        .findings()
        .forEach(finding -> errors.accept(Messages.describe(finding, false)));
    return Optional.empty();
  }

  private boolean isIndependentOfThreads(RangeKernel chain, Compilation.Compiled compiled) {
    List<RangeError> uses = chain.threadUses(compiled, this::readClass);
    uses.forEach(error -> errors.accept(error.describe()));
    return uses.isEmpty();
  }

  private KernelOutput output(KernelSpec spec, String resource, Compilation.Compiled compiled) {
    return new KernelOutput(
        spec, resource, compiled, fingerprints.describe(spec.owner(), compiled));
  }

  private List<KernelMethod> check(ClassFile file) {
    String name = file.name().replace('/', '.');
    if (file.canonicalName().isEmpty()) {
      errors.accept(ProcessorProblem.LOCAL_CLASS.describe(name + "." + file.kernels().get(0)));
      return List.of();
    }
    if (file.release() > Runtime.version().feature()) {
      errors.accept(ProcessorProblem.CLASS_TOO_NEW.describe(name, file.release()));
      return List.of();
    }
    KernelClass checked = readDeclarations(file.canonicalName().get());
    if (checked == null || checked.unresolved()) {
      errors.accept(ProcessorProblem.MISSING_TYPE.describe(name));
      return List.of();
    }
    checked.errors().forEach(error -> errors.accept(name + ": " + error.message()));
    return checked.kernels();
  }

  /** Null if a class is missing or damaged. */
  private @Nullable KernelClass readDeclarations(String name) {
    try {
      TypeElement type = declarations.getElements().getTypeElement(name);
      return type == null
          ? null
          : SignatureCheck.run(declarations.getElements(), declarations.getTypes(), type);
    } catch (RuntimeException | AssertionError damaged) {
      // javac trusts class files, and fails on damaged ones in any number of ways.
      return null;
    }
  }

  private Optional<byte[]> readClass(String name) {
    try {
      JavaFileObject file = files.getJavaFileForInput(CLASS_PATH, name, JavaFileObject.Kind.CLASS);
      if (file == null) {
        return Optional.empty();
      }
      try (InputStream in = file.openInputStream()) {
        return Optional.of(in.readAllBytes());
      } catch (IOException e) {
        throw new IOException("cannot read " + file.getName() + ": " + e.getMessage(), e);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    files.close();
  }
}
