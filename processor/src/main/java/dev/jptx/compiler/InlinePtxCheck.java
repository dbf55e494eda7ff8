package dev.jptx.compiler;

import dev.jptx.frontend.Finding;
import dev.jptx.frontend.KernelSpec;
import dev.jptx.frontend.Problem;
import dev.jptx.frontend.SourceLocation;
import dev.jptx.frontend.Translation;
import dev.jptx.ir.GpuTarget;
import dev.jptx.ir.Inline;
import dev.jptx.ir.Site;
import dev.jptx.ptx.EmittedModule;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Has ptxas, if it is installed, judge a kernel that has the user's own inline PTX. */
final class InlinePtxCheck {
  /** The oldest GPU that current versions of ptxas compile for. */
  private static final GpuTarget OLDEST = GpuTarget.from(75);

  /** Its groups are the line, if there is one, and the message. */
  private static final Pattern ERROR =
      Pattern.compile("(?m)^ptxas (?:.*, line (\\d+); )?(?:error|fatal) *: (.*)$");

  /** What says only that ptxas is older than the kernel's target, and the summary. */
  private static final Pattern NOT_ABOUT_THE_CODE =
      Pattern.compile("Unsupported \\.(version|target)|option 'gpu-name'|assembly aborted");

  private static final Pattern LOCATION = Pattern.compile(" *\\.loc (\\d+) (\\d+) 0");

  private final KernelSpec spec;
  private final Translation translation;
  private final List<String> lines;

  private InlinePtxCheck(KernelSpec spec, Translation translation, String ptx) {
    this.spec = spec;
    this.translation = translation;
    this.lines = ptx.lines().toList();
  }

  static List<Finding> run(KernelSpec spec, Translation translation, EmittedModule module) {
    GpuTarget gpus = module.target().gpus().and(OLDEST).orElse(OLDEST);
    Assembler ptxas;
    try {
      ptxas = Assembler.run(module.text(), "sm_" + gpus, "-O0");
    } catch (IOException notInstalled) {
      return List.of();
    }
    List<MatchResult> errors = ERROR.matcher(ptxas.said()).results().toList();
    InlinePtxCheck check = new InlinePtxCheck(spec, translation, module.text());
    return errors.stream()
        .takeWhile(error -> !NOT_ABOUT_THE_CODE.matcher(error.group(2)).find())
        .map(check::finding)
        .distinct()
        .toList();
  }

  private Finding finding(MatchResult error) {
    String message = error.group(2).strip();
    return Optional.ofNullable(error.group(1))
        .flatMap(line -> callAt(Math.min(Integer.parseInt(line), lines.size())))
        .map(call -> call.finding(Problem.PTXAS, message))
        .orElseGet(() -> Finding.aboutWhole(spec, Problem.PTXAS, message));
  }

  /** The call of inline PTX on the Java line that the last {@code .loc} names. */
  private Optional<SourceLocation> callAt(int line) {
    return lines.subList(0, line).stream()
        .flatMap(text -> LOCATION.matcher(text).results())
        .reduce((earlier, later) -> later)
        .flatMap(
            location ->
                translation.calls().entrySet().stream()
                    .filter(call -> call.getKey().aux() instanceof Inline)
                    .filter(call -> isAt(call.getValue().site(), location))
                    .min(Comparator.comparingInt(call -> call.getKey().id()))
                    .map(Map.Entry::getValue));
  }

  private boolean isAt(Site site, MatchResult location) {
    String file = ".file " + location.group(1) + " ";
    return site.line() == Integer.parseInt(location.group(2))
        && lines.stream()
            .anyMatch(text -> text.startsWith(file) && text.endsWith(site.file() + '"'));
  }
}
