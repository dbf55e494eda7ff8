package dev.jptx.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.jptx.ir.PassListener;
import dev.jptx.processor.classfiles.ClassFileCompiler;
import dev.jptx.processor.report.KernelFilter;
import dev.jptx.processor.resources.KernelOutput;
import dev.jptx.processor.resources.OldResources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "compile",
    description = "Writes each kernel's PTX and metadata beside its class, inside jars too.")
final class Compile extends KernelCommand {
  @Option(
      names = {"-d", "--output"},
      paramLabel = "FOLDER",
      description = "Write under this folder, and leave the inputs as they are.")
  @Nullable Path output;

  private final Map<Path, JarUpdate> jars = new LinkedHashMap<>();
  private final List<String> written = new ArrayList<>();

  @Override
  void run(List<InputClasses.Located> classes, ClassFileCompiler compiler) throws IOException {
    OldResources existing = new OldResources();
    for (InputClasses.Located type : classes) {
      ClassFileCompiler.Output compiled =
          compiler.compile(type.file(), KernelFilter.ALL, spec -> PassListener.NONE);
      String name = type.file().name();
      String packagePath = name.substring(0, name.lastIndexOf('/') + 1);
      Path folder =
          output == null ? type.folder() : Files.createDirectories(output.resolve(packagePath));
      Path jar = output == null ? type.jar() : null;
      Map<String, byte[]> files = new TreeMap<>(compiled.classes());
      for (KernelOutput kernel : compiled.kernels()) {
        kernel.files().forEach((file, text) -> files.put(file, text.getBytes(US_ASCII)));
      }
      // The cause of a refusal may be a forgotten class path, and the old PTX the only copy.
      if (compiled.isComplete()) {
        for (String old : existing.of(name, folder)) {
          if (files.containsKey(old)) {
            continue;
          }
          if (jar == null) {
            Files.delete(folder.resolve(old));
          } else {
            updateOf(jar).delete(packagePath + old);
          }
        }
      }
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        write(folder.resolve(file.getKey()), jar, packagePath + file.getKey(), file.getValue());
      }
    }
  }

  private void write(Path file, @Nullable Path jar, String name, byte[] content)
      throws IOException {
    written.add(name);
    if (Files.isRegularFile(file) && Arrays.equals(Files.readAllBytes(file), content)) {
      return;
    }
    if (jar == null) {
      Files.write(file, content);
    } else {
      updateOf(jar).write(name, content);
    }
  }

  private JarUpdate updateOf(Path jar) {
    return jars.computeIfAbsent(jar, JarUpdate::new);
  }

  @Override
  void afterReading() throws IOException {
    for (JarUpdate jar : jars.values()) {
      jar.apply();
    }
    written.forEach(out()::println);
  }
}
