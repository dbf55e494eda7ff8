package dev.jptx;

import java.nio.ByteBuffer;

/** The pages behind a {@link PinnedBuffer}. Java owns them, so freeing only unpins them. */
final class PinnedMemory extends Memory {
  final ByteBuffer pages;
  private final Runnable unpin;

  PinnedMemory(ByteBuffer pages, Runnable unpin) {
    super(Primitive.BYTE, pages.limit());
    this.pages = pages;
    this.unpin = unpin;
  }

  @Override
  void read(long index, Object array) {
    pages.get((int) index, (byte[]) array);
  }

  @Override
  void write(long index, Object array) {
    pages.put((int) index, (byte[]) array);
  }

  @Override
  void free(boolean reuse) {
    unpin.run();
  }
}
