package dev.jptx.runtime.report;

import static dev.jptx.runtime.device.ApiAccess.api;

import dev.jptx.Dim3;
import dev.jptx.KernelException;
import dev.jptx.format.Keys;
import dev.jptx.format.RecipeHeads;
import dev.jptx.runtime.metadata.Metadata;
import dev.jptx.runtime.metadata.Recipe;
import dev.jptx.runtime.metadata.Recipe.Form;
import dev.jptx.runtime.reflect.UserCode;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.InvocationTargetException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Turns what one kernel's threads report into exceptions and output. Thread-safe. */
public final class Reporter {
  private final Metadata metadata;
  private final UserCode code;
  private final Map<String, Recipe> recipes = new ConcurrentHashMap<>();
  private final Map<Form, MethodHandle> linked =
      Collections.synchronizedMap(new IdentityHashMap<>());

  public Reporter(Metadata metadata, UserCode code) {
    this.metadata = metadata;
    this.code = code;
  }

  /** Parsed only when it is needed: a large kernel has thousands. */
  public Recipe recipe(String list, int number) {
    return recipes.computeIfAbsent(metadata.recipe(list, number), Recipe::parse);
  }

  public KernelException fault(int number, Dim3 block, Dim3 thread, IntToLongFunction values) {
    Evaluation evaluation = new Evaluation(code, linked, values);
    Throwable cause;
    try {
      cause = exception(recipe(Keys.FAULTS, number).root(), evaluation);
    } catch (InvocationTargetException e) {
      cause = e.getTargetException();
    } catch (IllegalArgumentException damaged) {
      evaluation.obstacles().add(damaged);
      cause = new RuntimeException("an exception");
    }
    List<Throwable> obstacles = evaluation.obstacles();
    String problem;
    try {
      problem = cause.toString();
    } catch (RuntimeException e) { // its getMessage may read what the kernel could not send
      obstacles.add(e);
      problem = cause.getClass().getName();
      cause = new RuntimeException(problem);
    }
    StackTraceElement[] frames = Frames.ofFault(metadata, number);
    cause.setStackTrace(frames);
    if (!obstacles.isEmpty()) {
      problem += " (the host could not rebuild all of it: " + obstacles.get(0) + ")";
    }
    KernelException fault =
        api()
            .failure(
                metadata.name,
                new KernelException.Party(block, thread, List.of(frames)),
                null,
                problem,
                cause);
    obstacles.forEach(fault::addSuppressed);
    return fault;
  }

  /** The exception, or if it cannot be made, a stand-in with its class and arguments. */
  private static Throwable exception(Recipe.Node root, Evaluation evaluation)
      throws InvocationTargetException {
    if (evaluation.evaluate(root, Throwable.class) instanceof Throwable made) {
      return made;
    }
    if (!(root instanceof Form form
        && form.head().equals(RecipeHeads.NEW)
        && form.operands().size() >= 2
        && form.operands().get(0) instanceof Recipe.Text type)) {
      return new RuntimeException("an exception");
    }
    String className = type.text().replaceAll("^L|;$", "").replace('/', '.');
    StringJoiner message = new StringJoiner(", ", className + ": ", "").setEmptyValue(className);
    for (Recipe.Node argument : form.from(2)) {
      message.add(String.valueOf(evaluation.evaluate(argument, Object.class)));
    }
    return new RuntimeException(message.toString());
  }

  /** Prints. Gives the failure if that threw, as for a bad format, or was incomplete. */
  public @Nullable KernelException print(Recipe recipe, IntToLongFunction values) {
    Evaluation evaluation = new Evaluation(code, linked, values);
    Throwable cause;
    try {
      evaluation.evaluate(recipe.root(), Object.class);
      if (evaluation.obstacles().isEmpty()) {
        return null;
      }
      cause = evaluation.obstacles().get(0);
    } catch (InvocationTargetException e) {
      cause = e.getTargetException();
    }
    return failure("while printing, " + cause, cause);
  }

  /** A failure of the whole launch. */
  public KernelException failure(String problem, @Nullable Throwable cause) {
    return api().failure(metadata.name, problem, cause);
  }
}
