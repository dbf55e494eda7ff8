package dev.jptx.processor.resources;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.jptx.format.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Finds what earlier builds wrote. Each folder is listed once, however many classes it holds. */
public final class OldResources {
  private final Map<Path, SortedSet<String>> listings = new HashMap<>();

  /**
   * The names of a class's PTX and metadata, including those of kernels that it no longer has. A
   * file of the user's with a similar name lacks the header, and is not among them.
   */
  public List<String> of(String owner, Path folder) throws IOException {
    SortedSet<String> names = listing(folder);
    String prefix = ResourceNames.prefixOf(owner);
    List<String> ours = new ArrayList<>();
    for (String name : names.subSet(prefix, prefix + Character.MAX_VALUE)) {
      Path file = folder.resolve(name);
      if (name.endsWith(Format.PTX_SUFFIX)
          && Files.isRegularFile(file)
          && Files.readString(file, ISO_8859_1).startsWith(Format.HEADER_START)) {
        String metadata =
            name.substring(0, name.length() - Format.PTX_SUFFIX.length()) + Format.METADATA_SUFFIX;
        if (names.contains(metadata)) {
          ours.add(metadata);
        }
        ours.add(name);
      }
    }
    return ours;
  }

  private SortedSet<String> listing(Path folder) throws IOException {
    SortedSet<String> names = listings.get(folder);
    if (names == null) {
      try (Stream<Path> files = Files.list(folder)) {
        names = new TreeSet<>(files.map(file -> String.valueOf(file.getFileName())).toList());
      }
      listings.put(folder, names);
    }
    return names;
  }
}
