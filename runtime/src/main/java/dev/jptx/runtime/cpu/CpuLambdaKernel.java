package dev.jptx.runtime.cpu;

import dev.jptx.runtime.device.Arguments;
import dev.jptx.runtime.device.LoadedKernel;
import dev.jptx.runtime.jvm.LambdaKernel;
import dev.jptx.runtime.metadata.Metadata;
import dev.jptx.runtime.metadata.Shape;
import dev.jptx.spi.KernelStub;
import java.util.function.Supplier;

/** A range that runs its own lambdas, except for a profile, which only its PTX can give. */
final class CpuLambdaKernel extends LambdaKernel {
  private final Supplier<LoadedKernel> loadPtx;

  CpuLambdaKernel(KernelStub stub, Metadata metadata, Supplier<LoadedKernel> loadPtx) {
    super(stub, metadata);
    this.loadPtx = loadPtx;
  }

  @Override
  public LoadedKernel select(Arguments arguments) {
    if (arguments.lambdas != null) {
      return super.select(arguments);
    }
    LoadedKernel simulated = loadPtx.get();
    simulated.prepare();
    return simulated;
  }

  @Override
  public void run(Shape shape, Arguments arguments) {
    arguments.entry = "";
    CpuBackend.runInJava(arguments.queue(), () -> super.run(shape, arguments));
  }
}
