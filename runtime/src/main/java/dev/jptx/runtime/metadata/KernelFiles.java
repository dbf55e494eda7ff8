package dev.jptx.runtime.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jptx.DeviceException;
import dev.jptx.fingerprint.MetadataChecksum;
import dev.jptx.format.Format;
import dev.jptx.format.Keys;
import dev.jptx.spi.KernelStub;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.util.Properties;

/** A kernel's PTX and metadata, known to belong to each other and to the launcher. */
public record KernelFiles(Metadata metadata, String ptx) {
  private static final String REBUILD = "; rebuild the project from clean";

  public static KernelFiles read(KernelStub stub) {
    requireKnown(stub, stub.format());
    try {
      Properties values = new Properties();
      values.load(new StringReader(text(stub, Format.METADATA_SUFFIX)));
      int format = new Section(values).number(Keys.FORMAT);
      requireKnown(stub, format);
      String checksum = values.getProperty(MetadataChecksum.KEY);
      if (checksum != null && !checksum.equals(MetadataChecksum.of(values))) {
        throw new IOException("the metadata does not match its checksum");
      }
      String descriptor = values.getProperty(Keys.DESCRIPTOR);
      StaleGuard.check(stub, values);
      // Some shading tools relocate the launcher's copy of the descriptor, and some do not.
      if (!stub.descriptor().equals(descriptor)
          && !stub.descriptor().equals(values.getProperty(Keys.DESCRIPTOR))) {
        throw refusal(
            stub,
            "its launcher was generated for %s, but its PTX for %s%s"
                .formatted(stub.descriptor(), descriptor, REBUILD));
      }
      String ptx = text(stub, Format.PTX_SUFFIX);
      String header = Format.header(format, values.getProperty(Keys.BUILD, ""));
      if (!ptx.substring(0, Math.max(0, ptx.indexOf('\n'))).strip().equals(header)) {
        throw refusal(stub, "its PTX and its metadata come from different builds" + REBUILD);
      }
      return new KernelFiles(new Metadata(new Section(values)), ptx);
    } catch (IOException | IllegalArgumentException e) {
      throw new DeviceException(
          "cannot load %s: its files are damaged (%s)%s"
              .formatted(stub.resource(), e.getMessage(), REBUILD),
          e);
    }
  }

  /** The PTX that suits a compute capability best. */
  public String ptxFor(KernelStub stub, int capability) {
    if (!metadata.hasSm80 || capability < 80) {
      return ptx;
    }
    try {
      String newer = text(stub, Format.SM80_PTX_SUFFIX);
      if (!newer.startsWith(ptx.substring(0, ptx.indexOf('\n') + 1))) {
        throw refusal(stub, "its two PTX files come from different builds" + REBUILD);
      }
      return newer;
    } catch (IOException e) {
      throw refusal(stub, "its files are damaged (" + e.getMessage() + ")" + REBUILD);
    }
  }

  private static void requireKnown(KernelStub stub, int format) {
    if (format > Format.VERSION) {
      throw refusal(
          stub,
          ("it has format %s, and this runtime opens formats up to %s; use a jptx-runtime as new as"
                  + " the jptx-processor that built it")
              .formatted(format, Format.VERSION));
    }
  }

  private static String text(KernelStub stub, String extension) throws IOException {
    String name = stub.resource().concat(extension);
    try (InputStream in = stub.open(name)) {
      if (in == null) {
        throw refusal(
            stub,
            name
                + " is not beside its class. Only javac writes it, so build with javac, or run"
                + " 'jptx compile' after another compiler, such as Eclipse's, and keep the .ptx"
                + " and .properties resources when packaging the jar");
      }
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private static DeviceException refusal(KernelStub stub, String problem) {
    return new DeviceException("cannot load " + stub.resource() + ": " + problem);
  }
}
