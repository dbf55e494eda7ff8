package dev.jptx.processor;

import com.google.auto.service.AutoService;
import dev.jptx.compiler.KernelCompiler;
import dev.jptx.processor.errors.ElementError;
import dev.jptx.processor.errors.ProcessorProblem;
import dev.jptx.processor.javac.JavacEnvironment;
import dev.jptx.processor.javac.Options;
import dev.jptx.processor.javac.PtxStage;
import dev.jptx.processor.launchers.LauncherWriter;
import dev.jptx.processor.signatures.KernelClass;
import dev.jptx.processor.signatures.RuntimeNames;
import dev.jptx.processor.signatures.SignatureCheck;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.FilerException;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.annotation.processing.SupportedOptions;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * Checks the signatures of {@code @Kernel} methods, writes their launchers, and compiles them to
 * PTX once javac has written their classes.
 *
 * <p>{@code -Ajptx.dump=saxpy} writes a kernel's form after each stage of the compiler. {@code
 * -Ajptx.report} prints the optimization report, for the GPU that {@code -Ajptx.arch} names.
 */
@AutoService(Processor.class)
@SupportedAnnotationTypes({RuntimeNames.KERNEL, RuntimeNames.BITS, RuntimeNames.SPECIALIZE})
@SupportedOptions({Options.DUMP, Options.REPORT, Options.NO_WARNINGS, Options.ARCHITECTURE})
public final class KernelProcessor extends AbstractProcessor {
  /** Elements do not outlive their round, so a class that must wait is kept by name. */
  private record ClassKey(@Nullable String module, String name) {
    static ClassKey of(TypeElement type, Elements elements) {
      ModuleElement module = elements.getModuleOf(type);
      return new ClassKey(
          module == null ? null : module.getQualifiedName().toString(),
          type.getQualifiedName().toString());
    }

    TypeElement find(Elements elements) {
      return module == null
          ? elements.getTypeElement(name)
          : elements.getTypeElement(elements.getModuleElement(module), name);
    }
  }

  private record ClassError(ClassKey type, String message) {}

  private final PtxStage.CompilerFactory compilers;
  private final Set<ClassKey> waiting = new LinkedHashSet<>();
  private final Set<ClassKey> faulty = new LinkedHashSet<>();
  private final List<ClassError> unwritten = new ArrayList<>();
  private @Nullable PtxStage ptxStage;

  /** For the compiler's service loader. */
  public KernelProcessor() {
    this(classes -> new KernelCompiler(classes)::compile);
  }

  KernelProcessor(PtxStage.CompilerFactory compilers) {
    this.compilers = compilers;
  }

  @Override
  public SourceVersion getSupportedSourceVersion() {
    return SourceVersion.latestSupported();
  }

  @Override
  public synchronized void init(ProcessingEnvironment env) {
    super.init(env);
    ptxStage =
        JavacEnvironment.behind(env).map(javac -> PtxStage.attach(javac, compilers)).orElse(null);
  }

  @Override
  @SuppressWarnings("DoNotClaimAnnotations") // -Xlint:processing warns of unclaimed annotations
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    Elements elements = processingEnv.getElementUtils();
    for (TypeElement annotation : annotations) {
      if (annotation.getQualifiedName().contentEquals(RuntimeNames.KERNEL)) {
        if (ptxStage != null) {
          ptxStage.prepare();
        }
        for (Element method : ElementFilter.methodsIn(round.getElementsAnnotatedWith(annotation))) {
          if (method.getEnclosingElement() instanceof TypeElement owner) {
            enqueue(method, owner);
          }
        }
      }
    }
    for (ClassKey key : List.copyOf(waiting)) {
      KernelClass type = check(key);
      if (!type.errors().isEmpty()) {
        faulty.add(key);
      }
      if (!type.unresolved()) {
        waiting.remove(key);
        accept(key, type);
      } else if (round.processingOver() && ptxStage != null) {
        ptxStage.abandon(type.element());
      }
    }
    if (round.processingOver()) {
      reportErrors(elements);
    }
    return true;
  }

  private void enqueue(Element kernel, TypeElement owner) {
    Elements elements = processingEnv.getElementUtils();
    Element outermost = owner;
    while (outermost.getEnclosingElement() instanceof TypeElement outer) {
      outermost = outer;
    }
    // The class of a compact source file is the only one that its name does not find.
    if (ClassKey.of((TypeElement) outermost, elements).find(elements) == null) {
      String message = ProcessorProblem.COMPACT_SOURCE.describe(kernel.getSimpleName());
      processingEnv.getMessager().printMessage(Diagnostic.Kind.ERROR, message, kernel);
    } else {
      waiting.add(ClassKey.of(owner, elements));
    }
  }

  private KernelClass check(ClassKey key) {
    Elements elements = processingEnv.getElementUtils();
    return SignatureCheck.run(elements, processingEnv.getTypeUtils(), key.find(elements));
  }

  private void accept(ClassKey key, KernelClass type) {
    TypeElement element = type.element();
    try {
      new LauncherWriter(type, processingEnv.getElementUtils()).writeTo(processingEnv.getFiler());
    } catch (FilerException e) {
      String message = ProcessorProblem.LAUNCHER_CLASS_CLASH.describe(element, type.launcher());
      unwritten.add(new ClassError(key, message));
    } catch (IOException e) {
      unwritten.add(new ClassError(key, ProcessorProblem.FILE_ERROR.describe(element, e)));
    }
    if (ptxStage != null) {
      ptxStage.add(type);
    } else {
      String message = ProcessorProblem.NOT_JAVAC.describe(element);
      processingEnv.getMessager().printMessage(Diagnostic.Kind.WARNING, message, element);
    }
  }

  /**
   * Errors wait for the last round. An earlier one would end processing before javac had read the
   * launchers, and it would then report each mention of one as an unknown symbol.
   */
  private void reportErrors(Elements elements) {
    List<ElementError> errors = new ArrayList<>();
    for (ClassKey key : faulty) {
      KernelClass type = check(key);
      for (ElementError error : type.errors()) {
        if (ptxStage == null || !ptxStage.postpone(error, type.element())) {
          errors.add(error);
        }
      }
    }
    for (ClassError error : unwritten) {
      errors.add(new ElementError(error.message(), error.type().find(elements), null, null));
    }
    errors.forEach(error -> error.report(processingEnv.getMessager()));
  }
}
