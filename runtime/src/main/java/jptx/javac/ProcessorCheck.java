package jptx.javac;

import com.sun.source.util.JavacTask;
import com.sun.source.util.Plugin;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.Trees;
import java.util.List;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;

/**
 * Says what to add when javac meets a kernel without jptx's processor, where it would only fail to
 * find the launcher. javac starts plugins even when it runs no processors. It looks for them on the
 * processor path, or else the class path, so both of jptx's jars carry this one.
 */
public final class ProcessorCheck implements Plugin {
  private static final String MISSING =
      """
      [NO_PROCESSOR] kernel %s gets no launcher and no PTX, because jptx-processor is missing
      fix: add dev.jptx:jptx-processor to annotationProcessorPaths in Maven, to annotationProcessor\
       in Gradle, or to javac's -processorpath""";
  private static final String OFF =
      """
      [PROCESSING_OFF] kernel %s gets no launcher and no PTX, because annotation processing is off
      fix: remove -proc:none; from JDK 23, also put jptx-processor on the processor path\
       (annotationProcessorPaths in Maven), since javac ignores processors on the class path""";

  /** For javac's service loader. */
  public ProcessorCheck() {}

  @Override
  public String getName() {
    return "jptx";
  }

  @Override
  public boolean autoStart() {
    return true;
  }

  /** {@code -Xplugin:"jptx off"} is for builds that leave the PTX to the command line. */
  @Override
  public void init(JavacTask task, String... arguments) {
    if (!List.of(arguments).contains("off")) {
      task.addTaskListener(new Listener(task));
    }
  }

  private static final class Listener implements TaskListener {
    private final JavacTask task;
    private final boolean processorPresent =
        getClass().getResource("/dev/jptx/processor/KernelProcessor.class") != null;
    private boolean settled;

    Listener(JavacTask task) {
      this.task = task;
    }

    @Override
    public void started(TaskEvent event) {
      if (event.getKind() == TaskEvent.Kind.ANNOTATION_PROCESSING) {
        settled |= processorPresent;
      } else if (event.getKind() == TaskEvent.Kind.ANALYZE && event.getTypeElement() != null) {
        search(event.getTypeElement(), event);
      }
    }

    private void search(Element type, TaskEvent event) {
      for (Element member : settled ? List.<Element>of() : type.getEnclosedElements()) {
        if (member instanceof TypeElement) {
          search(member, event);
        } else if (!settled && isKernel(member)) {
          settled = true;
          Trees trees = Trees.instance(task);
          trees.printMessage(
              Diagnostic.Kind.ERROR,
              (processorPresent ? OFF : MISSING).formatted(member.getSimpleName()),
              trees.getTree(member),
              event.getCompilationUnit());
        }
      }
    }

    private static boolean isKernel(Element member) {
      for (AnnotationMirror annotation : member.getAnnotationMirrors()) {
        if (annotation.getAnnotationType().toString().equals("dev.jptx.Kernel")) {
          return true;
        }
      }
      return false;
    }
  }
}
