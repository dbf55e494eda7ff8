package dev.jptx.conformance.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.jptx.Device;
import dev.jptx.Kernel;
import dev.jptx.conformance.Tags;
import dev.jptx.frontend.KernelSpec;
import dev.jptx.ir.PassListener;
import dev.jptx.processor.classfiles.ClassFile;
import dev.jptx.processor.classfiles.ClassFileCompiler;
import dev.jptx.processor.report.KernelFilter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The compiler meets a damaged class file, by the way that the command line takes. */
@Tag(Tags.TOOLCHAIN)
class ClassFilesTest {
  @TempDir Path root;
  private Path folder;

  @BeforeEach
  void copyTheClasses() throws IOException {
    folder = Files.createDirectories(root.resolve(Build.FOLDER));
    for (String name : Build.CLASSES) {
      Files.write(folder.resolve(name + ".class"), Build.original(name + ".class"));
    }
  }

  @Test
  void theIntactClassesCompile() throws URISyntaxException {
    assertThat(compile(KernelFilter.ALL)).isEqualTo("compiled");
  }

  @Test
  void aDamagedClassIsRefusedOrCompiles() throws InterruptedException {
    Set<HashCode> tried = new HashSet<>();
    Fuzzer.run(
        "classes in the compiler, no two alike",
        25,
        List.of("unreadable", "refused", "compiled"),
        random -> compileDamaged(random, tried));
  }

  /** A bad template of a concatenation, a nameless method, a missing constructor or class. */
  @ParameterizedTest
  @ValueSource(longs = {9107200, 9061767, 9078008, 9041256, 9054471, 9066034})
  void rareDamageIsNoCrash(long seed) {
    assertThatCode(() -> compileDamaged(new SplittableRandom(seed), new HashSet<>()))
        .doesNotThrowAnyException();
  }

  private String compileDamaged(SplittableRandom random, Set<HashCode> tried)
      throws IOException, URISyntaxException {
    Damage damage = new Damage(random);
    String file = (random.nextBoolean() ? "Sample" : damage.pick(Build.CLASSES)) + ".class";
    byte[] damaged =
        random.nextBoolean()
            ? damage.to(Build.original(file))
            : Rewiring.of(Build.original(file), damage);
    if (!tried.add(Hashing.sha256().hashBytes(damaged))) {
      return Fuzzer.REPEATED;
    }
    Files.write(folder.resolve(file), damaged);
    try {
      // The kernel stream uses no other class.
      return compile(spec -> file.equals("Sample.class") || !spec.name().equals("stream"));
    } finally {
      Files.write(folder.resolve(file), Build.original(file));
    }
  }

  private String compile(Predicate<KernelSpec> selection) throws URISyntaxException {
    List<Path> classPath = new ArrayList<>(List.of(root));
    for (Class<?> type : List.of(Device.class, Kernel.class)) {
      classPath.add(Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()));
    }
    List<String> errors = new ArrayList<>();
    try (ClassFileCompiler compiler = new ClassFileCompiler(classPath, errors::add)) {
      ClassFile kernels = ClassFile.read(Files.readAllBytes(folder.resolve("Sample.class")));
      if (!kernels.kernels().isEmpty()) {
        compiler.compile(kernels, selection, spec -> PassListener.NONE);
      }
    } catch (IOException | UncheckedIOException unreadable) {
      return "unreadable";
    }
    return errors.isEmpty() ? "compiled" : "refused";
  }
}
