package dev.jptx;

import dev.jptx.spi.KernelStub;

/** Runs kernels' Java methods. A launch is over when it returns; only its fault is deferred. */
final class JvmBackend extends Backend {
  JvmBackend() {
    super("jvm");
  }

  @Override
  Region newRegion(Element element, long length) {
    return new Region(this, new JvmMemory(element, length));
  }

  @Override
  LoadedKernel load(KernelStub stub, KernelFiles files) {
    return new JvmKernel(this, stub, files.metadata());
  }

  @Override
  PtxModule loadPtx(String text) {
    throw new UnsupportedOperationException(
        "Device.jvm() runs only Java methods; load PTX on Device.simulator() or Device.cuda()");
  }

  @Override
  void await() {}

  @Override
  void dispose() {} // Its memory is the garbage collector's.
}
