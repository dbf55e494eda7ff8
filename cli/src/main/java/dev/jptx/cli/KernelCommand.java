package dev.jptx.cli;

import dev.jptx.frontend.ClassSource;
import dev.jptx.processor.classfiles.ClassFileCompiler;
import dev.jptx.processor.warmup.WarmUp;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** A command that compiles the kernels of its inputs. */
abstract class KernelCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "INPUT",
      description = "Folders of classes, jars or class files.")
  List<Path> inputs = new ArrayList<>();

  @Option(
      names = {"-cp", "--class-path"},
      paramLabel = "PATH",
      description = "The other classes and libraries that the kernels use.")
  String classPath = "";

  @Spec CommandSpec command = CommandSpec.create();

  private int errors;

  abstract void run(List<InputClasses.Located> classes, ClassFileCompiler compiler)
      throws IOException;

  /** Runs once the inputs are closed. */
  void afterReading() throws IOException {}

  @Override
  public final Integer call() throws IOException {
    WarmUp.start(ClassSource::own);
    if (ToolProvider.getSystemJavaCompiler() == null) {
      throw new IOException("this command needs a JDK, and runs on a JRE");
    }
    try (InputClasses found = new InputClasses()) {
      for (Path input : inputs) {
        found.add(input);
      }
      if (found.classes().isEmpty()) {
        throw new IOException("no @Kernel method is in " + inputs + "; name compiled classes");
      }
      List<Path> path = new ArrayList<>(found.classPath());
      path.addAll(existing(classPath));
      // For the runtime's classes, unless the user has named another version.
      entries(System.getProperty("java.class.path")).forEach(entry -> path.add(Path.of(entry)));
      try (ClassFileCompiler compiler = new ClassFileCompiler(path, this::error)) {
        run(found.classes(), compiler);
      }
    }
    afterReading();
    return errors == 0 ? 0 : Jptx.FAILURE;
  }

  /** The entries of a path that the user gave. As for java, {@code lib/*} is a folder's jars. */
  static List<Path> existing(String path) throws IOException {
    List<Path> found = new ArrayList<>();
    for (String entry : entries(path)) {
      boolean wildcard = entry.equals("*") || entry.endsWith("/*") || entry.endsWith("\\*");
      Path file = Path.of(wildcard ? entry.substring(0, entry.length() - 1) : entry);
      if (!Files.exists(file)) {
        throw new IOException(file + " does not exist");
      }
      found.addAll(wildcard ? jarsIn(file) : List.of(file));
    }
    return found;
  }

  private static List<Path> jarsIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().matches("(?is).*\\.jar")).sorted().toList();
    }
  }

  private static List<String> entries(String path) {
    return Stream.of(path.split(File.pathSeparator, -1)).filter(entry -> !entry.isEmpty()).toList();
  }

  final PrintWriter out() {
    return command.commandLine().getOut();
  }

  final void error(String message) {
    errors++;
    command.commandLine().getErr().println("error: " + message.replace("\n", "\n  "));
  }

  final boolean failed() {
    return errors > 0;
  }
}
