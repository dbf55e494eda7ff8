package dev.jptx.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;

/**
 * Changes some files of a jar, and keeps all else: a launch script ahead of it, comments, and the
 * other entries as they are stored. The JDK's zip file system loses several of those.
 */
final class JarUpdate {
  private final Path jar;
  private final Map<String, byte[]> written = new TreeMap<>();
  private final Set<String> deleted = new HashSet<>();

  JarUpdate(Path jar) {
    this.jar = jar;
  }

  void write(String name, byte[] content) {
    written.put(name, content);
  }

  void delete(String name) {
    deleted.add(name);
  }

  /**
   * Builds the new jar beside the old, and only then copies it over that. The jar stays the same
   * file, so it keeps its owner, its permissions and the links to it.
   */
  void apply() throws IOException {
    try (FileChannel target = FileChannel.open(jar, WRITE)) {
      Path folder = Objects.requireNonNull(jar.toRealPath().getParent());
      Path copy = Files.createTempFile(folder, "jptx", ".tmp");
      try {
        build(copy);
      } catch (IOException | RuntimeException e) {
        Files.delete(copy);
        throw new IOException(
            "cannot update %s, which is unchanged: %s".formatted(jar, e.getMessage()), e);
      }
      try {
        target.truncate(Files.copy(copy, Channels.newOutputStream(target)));
        target.force(false);
      } catch (IOException e) {
        throw new IOException(
            "cannot finish writing %s (%s); replace it with %s"
                .formatted(jar, e.getMessage(), copy),
            e);
      }
      Files.delete(copy);
    }
  }

  private void build(Path copy) throws IOException {
    try (ZipFile in = ZipFile.builder().setPath(jar).get();
        ZipArchiveOutputStream out = new ZipArchiveOutputStream(copy);
        InputStream start = Files.newInputStream(jar)) {
      List<ZipArchiveEntry> entries = Collections.list(in.getEntriesInPhysicalOrder());
      out.writePreamble(start.readNBytes(Math.toIntExact(entries.get(0).getLocalHeaderOffset())));
      boolean isSigned = entries.stream().anyMatch(JarUpdate::isSignature);
      if (isSigned && written.keySet().stream().anyMatch(name -> name.endsWith(".class"))) {
        throw new IOException(
            "it is signed, and the JVM would refuse the unsigned class that lists its ranges; compile it before signing");
      }
      Map<String, byte[]> added = new TreeMap<>(written);
      for (ZipArchiveEntry entry : entries) {
        byte[] content = written.get(entry.getName());
        if (content == null && !deleted.contains(entry.getName())) {
          out.addRawArchiveEntry(entry, in.getRawInputStream(entry));
        } else if (isSigned) {
          throw new IOException(
              "it is signed, and a change to %s would break its signature; use -d, or compile it before signing"
                  .formatted(entry.getName()));
        } else if (content != null) {
          added.remove(entry.getName());
          put(out, new ZipArchiveEntry(entry), content);
        }
      }
      for (Map.Entry<String, byte[]> file : added.entrySet()) {
        ZipArchiveEntry entry = new ZipArchiveEntry(file.getKey());
        entry.setMethod(ZipEntry.DEFLATED);
        entry.setTime(entries.get(0).getTime()); // so that the same jar gives the same bytes
        put(out, entry, file.getValue());
      }
    }
    appendComment(copy);
  }

  private static boolean isSignature(ZipArchiveEntry entry) {
    return entry.getName().matches("(?i)META-INF/[^/]+\\.SF");
  }

  private static void put(ZipArchiveOutputStream out, ZipArchiveEntry entry, byte[] content)
      throws IOException {
    entry.setSize(content.length);
    out.putArchiveEntry(entry);
    out.write(content);
    out.closeArchiveEntry();
  }

  /** A zip file ends with its comment's length and its comment, whose encoding nothing states. */
  private void appendComment(Path copy) throws IOException {
    try (java.util.zip.ZipFile in = new java.util.zip.ZipFile(jar.toFile(), ISO_8859_1);
        FileChannel out = FileChannel.open(copy, WRITE)) {
      byte[] comment = Objects.requireNonNullElse(in.getComment(), "").getBytes(ISO_8859_1);
      ByteBuffer end =
          ByteBuffer.allocate(Short.BYTES + comment.length).order(ByteOrder.LITTLE_ENDIAN);
      end.putShort((short) comment.length).put(comment);
      Channels.newOutputStream(out.position(out.size() - Short.BYTES)).write(end.array());
      out.force(false);
    }
  }
}
