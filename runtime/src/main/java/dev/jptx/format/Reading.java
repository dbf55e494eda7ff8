package dev.jptx.format;

import java.util.Locale;

/** What a launch takes from the end of a path through the host's data. */
public enum Reading {
  /** A primitive, a box, an enum's ordinal or an array. */
  VALUE,
  /** 0 for a null; else which of the foreseen classes the object has, from 1. */
  CLASS,
  /** A number that is the same for two objects only if they are one. */
  IDENTITY,
  /** How many elements a table has. */
  LENGTH,
  /** How many elements the tables before it in its column have. */
  START,
  /** Whether a collection or a map can be searched for null, or else throws. */
  FINDS_NULL,
  /** Whether a bad index into a list throws what one into an array does. */
  FAILS_AS_ARRAY;

  /** The step to each element of an array, a collection or a string, or to each key of a map. */
  public static final String ELEMENTS = "[]";

  /** The same, but to each value of a map. */
  public static final String VALUES = "[values]";

  /** Follows the name of one of the JDK's atomic classes, in the step to what it holds. */
  public static final String CONTENT = "get()";

  /** Precedes a class's name, to stand for a lambda that is written in that class. */
  public static final String LAMBDA = "->";

  public static boolean entersTable(String step) {
    return step.startsWith("[");
  }

  /** A step as a message shows it: {@code .x} or {@code [i]}. */
  public static String spell(String step) {
    return entersTable(step) ? "[i]" : ".".concat(step.substring(step.lastIndexOf('.') + 1));
  }

  /** As the metadata spells it. */
  public String text() {
    return name().toLowerCase(Locale.ROOT);
  }
}
