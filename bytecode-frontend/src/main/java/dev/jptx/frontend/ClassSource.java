package dev.jptx.frontend;

import java.util.Optional;

/** Where the compiler gets the user's classes. It never asks for one of the JDK's. */
@FunctionalInterface
public interface ClassSource {
  /** The class file for an internal name such as {@code com/example/Outer$Inner}. */
  Optional<byte[]> read(String internalName);
}
