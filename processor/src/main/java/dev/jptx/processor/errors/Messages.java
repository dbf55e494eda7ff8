package dev.jptx.processor.errors;

import dev.jptx.frontend.Finding;
import dev.jptx.frontend.Problem;
import dev.jptx.frontend.classfile.Classes;
import dev.jptx.ir.Site;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The one format of all errors: what is wrong, by which calls, and how to fix it. */
public final class Messages {
  /** A longer chain of calls shows this many frames from each of its ends. */
  private static final int FRAMES_AT_EACH_END = 6;

  private static final Set<Problem> FIXED_BY_THE_CALLER =
      Set.of(
          Problem.UNREADABLE_CLASS,
          Problem.CRYPTOGRAPHY,
          Problem.STACK_TOO_SMALL,
          Problem.DIVERGENT_BARRIER,
          Problem.SHARED_PLACEMENT,
          Problem.TOO_LARGE);

  /** What a caller can do about a library's code, where there is more than to avoid the call. */
  private static final Map<Problem, String> WAYS_AROUND =
      Map.of(
          Problem.HOST_STORE,
          "this method changes its object, if only a cache in it; make that object with new inside the kernel",
          Problem.UNKNOWN_CLASS,
          "make that object inside the kernel, or pass the numbers that it holds",
          Problem.REFLECTION,
          "make the object with the constructor of its class, in place of a factory",
          Problem.STORED_OBJECT,
          "give the library sizes that are constants",
          Problem.ARRAY_LENGTH,
          "give the library sizes that are constants");

  private Messages() {}

  static String format(Enum<?> code, String message, String fix) {
    return "[" + code.name() + "] " + message + "\nfix: " + fix;
  }

  /**
   * Describes a finding. If the caret shows the innermost frame's place, the text leaves it out.
   */
  public static String describe(Finding finding, boolean caretAtInnermost) {
    return describe(finding, caretAtInnermost, finding.problem().fix());
  }

  public static String describe(Classes.Unreadable cause) {
    Problem problem = Problem.UNREADABLE_CLASS;
    return format(problem, problem.message().formatted(cause.getMessage()), problem.fix());
  }

  /** For a finding in a class without source here, which the user may be unable to change. */
  public static String describeInLibrary(Finding finding) {
    String fix = finding.problem().fix();
    return describe(
        finding,
        false,
        FIXED_BY_THE_CALLER.contains(finding.problem())
            ? fix
            : wayAround(finding.problem())
                + "call another method of this library, or call this one on the host and pass its result");
  }

  private static String wayAround(Problem problem) {
    return WAYS_AROUND.containsKey(problem) ? WAYS_AROUND.get(problem) + "; or " : "";
  }

  private static String describe(Finding finding, boolean caretAtInnermost, String fix) {
    List<Site> frames = finding.site().frames();
    StringBuilder text = new StringBuilder(finding.message());
    text.append("\nin ").append(method(frames.get(0)));
    text.append(caretAtInnermost ? "" : place(frames.get(0)));
    for (int i = 1; i < frames.size(); i++) {
      if (i < FRAMES_AT_EACH_END || i >= frames.size() - FRAMES_AT_EACH_END) {
        text.append(frames.size() == 2 ? ", " : "\n  ").append("called from ");
        text.append(method(frames.get(i))).append(place(frames.get(i)));
      } else if (i == FRAMES_AT_EACH_END) {
        text.append("\n  ... ").append(frames.size() - 2 * FRAMES_AT_EACH_END).append(" more");
      }
    }
    return format(finding.problem(), text.toString(), fix);
  }

  private static String method(Site site) {
    return site.className().substring(site.className().lastIndexOf('.') + 1) + "." + site.method();
  }

  private static String place(Site site) {
    if (site.file().isEmpty()) {
      return "";
    }
    return " (" + site.file() + (site.line() == 0 ? "" : ":" + site.line()) + ")";
  }
}
