package dev.jptx.frontend;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Optional;

/** Where the compiler gets the user's classes. It never asks for one of the JDK's. */
@FunctionalInterface
public interface ClassSource {
  /** The class file for an internal name such as {@code com/example/Outer$Inner}. */
  Optional<byte[]> read(String internalName);

  /** A class that comes with the compiler. */
  static Optional<byte[]> own(String internalName) {
    try (InputStream in = ClassSource.class.getResourceAsStream("/" + internalName + ".class")) {
      return in == null ? Optional.empty() : Optional.of(in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
