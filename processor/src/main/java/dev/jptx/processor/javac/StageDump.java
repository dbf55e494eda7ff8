package dev.jptx.processor.javac;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jptx.ir.PassListener;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.tools.FileObject;
import javax.tools.StandardLocation;

/**
 * Writes each stage to {@code jptx-dump/Blas.saxpy/01-stage.txt} in the kernel's package, among the
 * generated sources, which no build tool puts in the jar.
 */
final class StageDump implements PassListener {
  private final BuildFiles files;
  private final String owner;
  private final String resource;
  private final Consumer<String> notes;
  private int stages;

  StageDump(BuildFiles files, String owner, String resource, Consumer<String> notes) {
    this.files = files;
    this.owner = owner;
    this.resource = resource;
    this.notes = notes;
  }

  @Override
  public void after(String stage, Supplier<String> text) {
    stages++;
    String label = stage.replaceAll("\\W+", "-");
    String name = String.format(Locale.ROOT, "jptx-dump/%s/%02d-%s.txt", resource, stages, label);
    FileObject file =
        files.write(StandardLocation.SOURCE_OUTPUT, owner, name, text.get().getBytes(UTF_8));
    if (stages == 1) {
      notes.accept("the stages of " + resource + " are in " + file.toUri().resolve("."));
    }
  }
}
