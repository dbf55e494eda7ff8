package dev.jptx.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** PTX with a Java line in place of each {@code .loc} directive. */
final class AnnotatedPtx {
  private static final Pattern FILE = Pattern.compile("(?m)^\\.file (\\d+) \"(.*)\"");
  private static final Pattern LOCATION = Pattern.compile("\\s*\\.loc (\\d+) (\\d+) .*");
  private static final List<Path> USUAL_ROOTS =
      Stream.of("src/main/java", "src/test/java", "src", ".").map(Path::of).toList();

  private final List<Path> roots;
  private final Map<String, List<String>> sources = new HashMap<>();

  /** Without roots, it looks where Maven and Gradle keep sources. */
  AnnotatedPtx(List<Path> roots) {
    this.roots = roots.isEmpty() ? USUAL_ROOTS : roots;
  }

  String of(String ptx) throws IOException {
    Map<String, String> files = new HashMap<>();
    FILE.matcher(ptx).results().forEach(file -> files.put(file.group(1), file.group(2)));
    StringBuilder text = new StringBuilder();
    for (String line : ptx.lines().toList()) {
      Matcher location = LOCATION.matcher(line);
      if (!location.matches()) {
        text.append(line).append('\n');
      } else if (!location.group(2).equals("0")) {
        String file = files.getOrDefault(location.group(1), "");
        text.append(comment(file, Integer.parseInt(location.group(2)))).append('\n');
      }
    }
    return text.toString();
  }

  private String comment(String file, int line) throws IOException {
    List<String> source = sources.get(file);
    if (source == null) {
      source = read(file);
      sources.put(file, source);
    }
    String place = "// " + file.substring(file.lastIndexOf('/') + 1) + ":" + line;
    return line <= source.size() ? place + "  " + source.get(line - 1).strip() : place;
  }

  private List<String> read(String file) throws IOException {
    for (Path root : roots) {
      Path path = find(root, file);
      if (Files.isRegularFile(path)) {
        return new String(Files.readAllBytes(path), UTF_8).lines().toList();
      }
    }
    return List.of();
  }

  /** PTX is ASCII, so a {@code ?} stands for each other character of a path, as in a glob. */
  private static Path find(Path root, String file) throws IOException {
    Path path = root;
    for (String name : file.split("/", -1)) {
      if (name.equals("..") || !Files.isDirectory(path)) {
        return root;
      }
      if (name.matches("[\\w$.-]+")) {
        path = path.resolve(name);
        continue;
      }
      Pattern pattern = Pattern.compile(Pattern.quote(name).replace("?", "\\E.\\Q"));
      try (Stream<Path> children = Files.list(path)) {
        List<Path> matches =
            children
                .filter(c -> pattern.matcher(String.valueOf(c.getFileName())).matches())
                .toList();
        if (matches.size() != 1) {
          return root;
        }
        path = matches.get(0);
      }
    }
    return path;
  }
}
