package dev.jptx.processor.javac;

import static dev.jptx.processor.errors.ProcessorProblem.FILE_ERROR;
import static dev.jptx.processor.errors.ProcessorProblem.INTERNAL_ERROR;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.sun.source.util.Trees;
import dev.jptx.frontend.Finding;
import dev.jptx.frontend.KernelSpec;
import dev.jptx.frontend.Problem;
import dev.jptx.ir.Site;
import dev.jptx.processor.errors.Messages;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;

/** Turns the compiler's findings and failures into javac's errors. */
final class KernelErrors {
  /** Kernels that share a faulty helper meet the same error by different calls. */
  private record Reported(Caret caret, Problem problem, List<String> details) {}

  private static final int CRASH_FRAMES = 8;
  private static final String UNWRITTEN_CLASS =
      "; if javac found its source, correct that file's errors, or leave out -implicit:none";

  private final Trees trees;
  private final SourceFiles sources;
  private final Set<Reported> reported = new HashSet<>();

  KernelErrors(Trees trees, SourceFiles sources) {
    this.trees = trees;
    this.sources = sources;
  }

  /** Points at the innermost frame that has source here: for a fault in a jar, the user's call. */
  void report(Finding finding, Caret declaration) {
    List<Site> frames = finding.site().frames();
    for (int i = 0; i < frames.size(); i++) {
      Optional<Caret> caret = sources.find(frames.get(i), finding.constructs().get(i));
      if (caret.isPresent()) {
        reportOnce(
            finding,
            caret.get(),
            i == 0 ? Messages.describe(finding, true) : Messages.describeInLibrary(finding));
        return;
      }
    }
    reportOnce(finding, declaration, Messages.describe(finding, false));
  }

  private void reportOnce(Finding finding, Caret caret, String message) {
    if (reported.add(new Reported(caret, finding.problem(), finding.details()))) {
      boolean unwritten =
          finding.problem() == Problem.UNREADABLE_CLASS && !sources.allImplicitGenerated();
      caret.error(trees, unwritten ? message + UNWRITTEN_CLASS : message);
    }
  }

  void reportFailure(KernelSpec spec, Caret declaration, Throwable failure) {
    // The compiler works on a thread of its own, whose exceptions arrive wrapped.
    if (failure instanceof CompletionException && failure.getCause() != null) {
      reportFailure(spec, declaration, failure.getCause());
      return;
    }
    String kernel = "kernel " + spec.name();
    String message =
        failure instanceof UncheckedIOException
            ? FILE_ERROR.describe(kernel, requireNonNull(failure.getCause()))
            : INTERNAL_ERROR.describe(kernel, summary(failure));
    declaration.error(trees, message);
  }

  static String summary(Throwable crash) {
    String frames =
        Arrays.stream(crash.getStackTrace())
            .limit(CRASH_FRAMES)
            .map(frame -> "\n  at " + frame)
            .collect(joining());
    return crash
        + frames
        + (crash.getCause() == null ? "" : "\ncaused by " + summary(crash.getCause()));
  }
}
