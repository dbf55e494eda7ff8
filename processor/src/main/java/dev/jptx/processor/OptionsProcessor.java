package dev.jptx.processor;

import com.google.auto.service.AutoService;
import dev.jptx.processor.javac.Options;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.annotation.processing.SupportedOptions;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;

/**
 * Accepts jptx's options in a build that has ranges but no kernel. javac warns of an option unless
 * a processor that it has run supports it, and it runs {@link KernelProcessor} only for kernels.
 */
@AutoService(Processor.class)
@SupportedAnnotationTypes("*")
@SupportedOptions({Options.DUMP, Options.REPORT, Options.NO_WARNINGS, Options.ARCHITECTURE})
public final class OptionsProcessor extends AbstractProcessor {
  /** For the compiler's service loader. */
  public OptionsProcessor() {}

  @Override
  public SourceVersion getSupportedSourceVersion() {
    return SourceVersion.latestSupported();
  }

  @Override
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    return false;
  }
}
