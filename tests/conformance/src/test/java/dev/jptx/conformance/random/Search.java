package dev.jptx.conformance.random;

import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.jptx.conformance.Ptx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.function.Executable;

/** Compiles and tries programs, and shrinks those that fail. */
final class Search {
  /** The start of a message, up to its colon, is the kind of failure. */
  record Failure(Program program, String message) {
    String kind() {
      return message.split("[:\\]]", 2)[0];
    }

    @Override
    public String toString() {
      return "seed %s, %s: %s\n%s"
          .formatted(program.seed(), program.family(), message, program.source("Program"));
    }
  }

  record Result(List<Failure> failures, List<Ptx> modules) {}

  /** Some programs grow a list in a loop, and the compiler takes a few more to. */
  private static final String FAIR_REFUSAL = "[OBJECT_ESCAPES]";

  /** Only to name the program whose loop was compiled into an endless one. */
  private static final Duration HANG = Duration.ofMinutes(5);

  private static final int CANDIDATES_AT_ONCE = 12;

  private Search() {}

  static Result among(List<Program> programs, Tally tally) throws IOException {
    List<Failure> failures = new ArrayList<>();
    List<Ptx> modules = new ArrayList<>();
    try (Batch batch = new Batch(programs);
        Trial.Devices devices = Trial.Devices.open()) {
      for (int i = 0; i < programs.size(); i++) {
        Program program = programs.get(i);
        String name = Batch.nameOf(i);
        Optional<String> error = batch.errorIn(name);
        if (error.filter(message -> message.startsWith(FAIR_REFUSAL)).isPresent()) {
          tally.count(program.family(), Tally.Column.REFUSED);
          continue;
        }
        tally.count(program.family(), Tally.Column.PROGRAMS);
        int first = modules.size();
        for (Path file : batch.ptxOf(name)) {
          String suffix = file.toString().endsWith(".sm80.ptx") ? "_sm80" : "";
          modules.add(new Ptx("seed" + program.seed() + suffix, Files.readString(file)));
        }
        Executable trial =
            () -> {
              Class<?> owner = batch.loadClass(name);
              if (program.family() == Family.RANGES) {
                new RangeTrial(program, owner, devices, tally).run();
              } else {
                new Trial(program, owner, modules.get(first).text(), devices, tally).run();
              }
            };
        error
            .or(
                () ->
                    assertTimeoutPreemptively(
                        HANG,
                        () -> disagreement(trial),
                        () -> new Failure(program, "hang").toString()))
            .ifPresent(message -> failures.add(new Failure(program, message)));
      }
    }
    return new Result(failures, modules);
  }

  private static Optional<String> disagreement(Executable trial) throws Throwable {
    try {
      trial.execute();
      return Optional.empty();
    } catch (AssertionError e) {
      return Optional.of(e.getMessage());
    }
  }

  /** Takes the shortest reduction that fails in the same way, until none does. */
  static Failure shrink(Failure failure) throws IOException {
    int length = lengthOf(failure.program);
    List<Program> candidates =
        failure
            .program
            .reductions()
            .filter(program -> lengthOf(program) < length)
            .distinct()
            .sorted(Comparator.comparingInt(Search::lengthOf))
            .toList();
    for (int i = 0; i < candidates.size(); i += CANDIDATES_AT_ONCE) {
      List<Program> some =
          candidates.subList(i, Math.min(candidates.size(), i + CANDIDATES_AT_ONCE));
      for (Failure smaller : among(some, new Tally()).failures) {
        if (smaller.kind().equals(failure.kind())) {
          return shrink(smaller);
        }
      }
    }
    return failure;
  }

  private static int lengthOf(Program program) {
    return program.source("").length();
  }
}
