package dev.jptx.spi;

/** A launch's arguments, in order, as the kernel's Java method takes them. */
public interface JvmArguments {
  boolean nextBoolean();

  byte nextByte();

  short nextShort();

  char nextChar();

  int nextInt();

  long nextLong();

  float nextFloat();

  double nextDouble();

  /** An object. An array is in the parameter's own form, whichever the caller passed. */
  <T> T next(Class<? super T> type);
}
