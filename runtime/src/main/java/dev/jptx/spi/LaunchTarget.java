package dev.jptx.spi;

/** What a launcher is built on. */
public interface LaunchTarget {
  /** For {@link KernelStub#on} alone. */
  KernelHandle link(KernelStub stub);
}
