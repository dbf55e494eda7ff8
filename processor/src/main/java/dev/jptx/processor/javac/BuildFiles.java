package dev.jptx.processor.javac;

import static java.util.Objects.requireNonNull;
import static javax.tools.StandardLocation.CLASS_OUTPUT;

import dev.jptx.processor.resources.OldResources;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.annotation.processing.Filer;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.PackageElement;
import javax.lang.model.util.Elements;
import javax.tools.FileObject;
import javax.tools.StandardLocation;

/** The files that javac reads and writes, by paths such as {@code com/example/Blas.class}. */
final class BuildFiles {
  private final Filer filer;
  private final Elements elements;
  private final OldResources old = new OldResources();

  /** The names of what this build has written beside each class. */
  private final Map<String, List<String>> written = new HashMap<>();

  BuildFiles(ProcessingEnvironment env) {
    this.filer = env.getFiler();
    this.elements = env.getElementUtils();
  }

  Optional<byte[]> readOutput(String path) {
    return read(CLASS_OUTPUT, "", path);
  }

  /** Reads a file that this build did not write. The output folder is last, as it may be stale. */
  Optional<byte[]> readInput(String path) {
    for (PackageElement candidate : elements.getAllPackageElements(packageOf(path))) {
      ModuleElement module = elements.getModuleOf(candidate);
      if (module != null && !module.isUnnamed()) {
        String prefix = module.getQualifiedName() + "/";
        Optional<byte[]> found =
            read(StandardLocation.PATCH_MODULE_PATH, prefix, path)
                .or(() -> read(StandardLocation.MODULE_PATH, prefix, path));
        if (found.isPresent()) {
          return found;
        }
      }
    }
    return read(StandardLocation.CLASS_PATH, "", path).or(() -> readOutput(path));
  }

  private Optional<byte[]> read(StandardLocation location, String module, String path) {
    FileObject file;
    try {
      file = filer.getResource(location, module + packageOf(path), nameOf(path));
    } catch (IOException | RuntimeException e) {
      // Filer cannot be asked what a location holds, and has several ways of saying "not that".
      return Optional.empty();
    }
    try (InputStream in = file.openInputStream()) {
      return Optional.of(in.readAllBytes());
    } catch (FileNotFoundException | NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes a file beside a class. The first replaces all that earlier builds wrote for it. */
  void writeResource(String className, String name, byte[] content) {
    if (!written.containsKey(className)) {
      deleteResources(className, List.of());
    }
    written.computeIfAbsent(className, unused -> new ArrayList<>()).add(name);
    write(CLASS_OUTPUT, className, name, content);
  }

  /** Writes a file in the package of {@code sibling}, and returns it. */
  FileObject write(StandardLocation location, String sibling, String name, byte[] content) {
    try {
      FileObject file = filer.createResource(location, packageOf(sibling), name);
      try (OutputStream out = file.openOutputStream()) {
        out.write(content);
      }
      return file;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (IllegalArgumentException e) {
      throw new UncheckedIOException(new IOException(name + ": " + e.getMessage(), e));
    }
  }

  /** Deletes an output class's PTX and metadata, and these other files from its folder. */
  void deleteResources(String className, List<String> others) {
    String path = className + ".class";
    try {
      // Filer's own file objects refuse to delete. Outputs in memory end with the build anyway.
      URI uri = filer.getResource(CLASS_OUTPUT, packageOf(path), nameOf(path)).toUri();
      // Without -d, Filer answers with the working directory, whatever the package.
      if ("file".equals(uri.getScheme()) && Path.of(uri).endsWith(path)) {
        Path folder = requireNonNull(Path.of(uri).getParent());
        List<String> names = new ArrayList<>(others);
        names.addAll(written.getOrDefault(className, List.of()));
        if (Files.isDirectory(folder)) {
          names.addAll(old.of(className, folder));
        }
        for (String name : names) {
          Files.deleteIfExists(folder.resolve(name));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String nameOf(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  private static String packageOf(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/'))).replace('/', '.');
  }
}
