package dev.jptx.processor;

/** The runtime's types. It is on the user's class path, not the processor's, so these are names. */
final class RuntimeTypes {
  static final String PACKAGE = "dev.jptx";
  static final String KERNEL = PACKAGE + ".Kernel";
  static final String BITS = PACKAGE + ".Bits";
  static final String SPECIALIZE = PACKAGE + ".Specialize";

  private RuntimeTypes() {}
}
