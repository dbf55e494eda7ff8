package dev.jptx.ir;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A place in Java source, with the chain of calls that led there from the kernel.
 *
 * @param className the binary name, such as {@code com.example.Outer$Inner}
 * @param file the source file's simple name; empty if the class does not say
 * @param line 0 if the class does not say
 */
public record Site(String className, String method, String file, int line, @Nullable Site caller) {
  public static final Site UNKNOWN = new Site("", "", "", 0, null);

  /** This site and its callers, innermost first. */
  public List<Site> frames() {
    List<Site> frames = new ArrayList<>();
    for (Site site = this; site != null; site = site.caller) {
      frames.add(site);
    }
    return frames;
  }
}
