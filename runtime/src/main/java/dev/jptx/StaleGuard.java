package dev.jptx;

import dev.jptx.fingerprint.ClassFingerprint;
import dev.jptx.spi.KernelStub;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a kernel whose Java has changed since it was compiled. On the way it learns where shading
 * has moved each class: the metadata says which class mentions which, starting from the kernel's,
 * and that one lies beside the launcher.
 */
final class StaleGuard {
  private static final String OVERRIDE = "jptx.allowStale";

  private final KernelStub stub;
  private final Properties metadata;
  private final String runtime = Device.class.getPackageName();
  private final Renames renames = new Renames();

  /** For each class so far, what it mentions now; empty if that is what it always did. */
  private final List<List<String>> mentions = new ArrayList<>();

  private StaleGuard(KernelStub stub, Properties metadata) {
    this.stub = stub;
    this.metadata = metadata;
  }

  /** Checks the classes, and gives them their present names throughout the metadata. */
  static void check(KernelStub stub, Properties metadata) throws IOException {
    new StaleGuard(stub, metadata).run();
  }

  private void run() throws IOException {
    String built;
    for (int n = 0; (built = value(n, "class")) != null; n++) {
      if (built.isEmpty()) {
        throw new IllegalArgumentException("its class " + n + " has no name");
      }
      String name = locate(n, built);
      renames.addClass(built, name);
      mentions.add(verify(n, name));
    }
    renames.addPackage(metadata.getProperty("code.runtime", runtime), runtime);
    renames.applyTo(metadata);
  }

  private String locate(int n, String built) {
    if (n == 0) {
      String launcher = stub.getClass().getName();
      String simpleName = built.substring(built.lastIndexOf('.') + 1);
      return launcher.substring(0, launcher.lastIndexOf('.') + 1).concat(simpleName);
    }
    String from = value(n, "from");
    if (from == null) {
      return built;
    }
    try {
      List<String> names = mentions.get(Integer.parseInt(from));
      return names.isEmpty()
          ? built
          : names.get(Integer.parseInt(value(n, "mention"))).replace('/', '.');
    } catch (IndexOutOfBoundsException e) {
      throw new IllegalArgumentException("it misplaces " + built, e);
    }
  }

  /** A class that is absent here was needed only to compile: no Java contradicts the PTX. */
  private List<String> verify(int n, String name) throws IOException {
    String checksum = value(n, "checksum");
    byte[] bytes = checksum == null ? null : read(name);
    if (bytes == null || ClassFingerprint.checksum(bytes).equals(checksum)) {
      return List.of();
    }
    ClassFingerprint now = ClassFingerprint.of(bytes, runtime.replace('.', '/'));
    if (now.meaning().equals(value(n, "meaning"))) {
      return now.mentions();
    }
    if (Boolean.getBoolean(OVERRIDE)) {
      return List.of();
    }
    throw new DeviceException(
        ("cannot load %s: its PTX is stale, because %s has changed since it was compiled."
                + " Recompile %s (mvn clean compile, or gradle build --rerun-tasks), or run with"
                + " the version of %2$s that it was built against")
            .formatted(stub.resource(), name, metadata.getProperty("class")));
  }

  /** From the class path, not from memory, where an agent such as JaCoCo's may have changed it. */
  private byte @Nullable [] read(String name) throws IOException {
    String path = name.replace('.', '/').concat(".class");
    ClassLoader loader = stub.getClass().getClassLoader();
    try (InputStream in =
        loader == null
            ? ClassLoader.getSystemResourceAsStream(path)
            : loader.getResourceAsStream(path)) {
      return in == null ? null : in.readAllBytes();
    }
  }

  private @Nullable String value(int n, String field) {
    return metadata.getProperty(String.join(".", "code", Integer.toString(n), field));
  }
}
