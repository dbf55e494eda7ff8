package dev.jptx.cli;

import dev.jptx.processor.report.Architecture;
import dev.jptx.processor.report.KernelFilter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.util.concurrent.CompletionException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** The entry point. It exits with 0 for success, 1 for failure and 2 for wrong usage. */
@Command(
    name = "jptx",
    description = "Compiles Java kernels to NVIDIA PTX.",
    subcommands = {Compile.class, Explain.class, Doctor.class},
    mixinStandardHelpOptions = true,
    versionProvider = Jptx.Version.class,
    scope = ScopeType.INHERIT)
public final class Jptx {
  static final int FAILURE = 1;

  private Jptx() {}

  /** Runs one command. */
  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  static CommandLine commandLine() {
    return new CommandLine(new Jptx())
        .setCaseInsensitiveEnumValuesAllowed(true)
        .registerConverter(KernelFilter.class, KernelFilter::new)
        .registerConverter(Architecture.class, Jptx::architecture)
        .setExecutionExceptionHandler(Jptx::report);
  }

  private static Architecture architecture(String name) {
    try {
      return Architecture.named(name);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(String.valueOf(e.getMessage()));
    }
  }

  /** Trouble with files is the user's to fix. Anything else is ours, and keeps its stack trace. */
  private static int report(Exception thrown, CommandLine command, ParseResult parsed)
      throws Exception {
    Throwable cause = thrown;
    // The compiler works on a thread of its own, whose exceptions arrive wrapped.
    while (cause instanceof CompletionException || cause instanceof UncheckedIOException) {
      cause = cause.getCause();
    }
    if (!(cause instanceof IOException || cause instanceof InvalidPathException)) {
      throw thrown;
    }
    // The message of the file system's exceptions is often the path alone.
    command
        .getErr()
        .println("error: " + (cause instanceof FileSystemException ? cause : cause.getMessage()));
    return FAILURE;
  }

  static String version() {
    String version = Jptx.class.getPackage().getImplementationVersion();
    return version == null ? "(not packaged)" : version;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"jptx " + version()};
    }
  }
}
