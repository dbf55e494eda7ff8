package dev.jptx.runtime.jvm;

import dev.jptx.DeviceArray;
import dev.jptx.runtime.device.ApiAccess;
import dev.jptx.runtime.device.Arguments;
import dev.jptx.runtime.device.ArrayPassing;
import dev.jptx.runtime.device.LoadedKernel;
import dev.jptx.runtime.driver.Interrupts;
import dev.jptx.runtime.launch.Call;
import dev.jptx.runtime.metadata.Metadata;
import dev.jptx.runtime.metadata.Shape;
import dev.jptx.runtime.reflect.UserCode;
import dev.jptx.runtime.statics.ClassInitializer;
import dev.jptx.spi.KernelStub;
import dev.jptx.spi.Launch;
import dev.jptx.spi.RangeStub;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * The kernel of a range on the CPU: the chain's own lambdas. Its launch checks and orders the
 * captured arrays, and reports a fault, as any other does.
 */
public class LambdaKernel implements LoadedKernel {
  private final KernelStub stub;
  private final Metadata metadata;

  /** Whether the classes that it uses are known to have finished their initialization. */
  private volatile boolean initialized;

  private final Pace pace;

  private record Work(long positions, Consumer<JvmLoop> code) {}

  public LambdaKernel(KernelStub stub, Metadata metadata) {
    this.stub = stub;
    this.metadata = metadata;
    pace = new Pace(stub instanceof RangeStub range && range.isShort());
  }

  /** Ends a launch of such a kernel, which then does this work. */
  public static void launch(Launch launch, long positions, Consumer<JvmLoop> work) {
    ((Call) launch).launchLambdas(new Work(positions, work));
  }

  @Override
  public final Metadata metadata() {
    return metadata;
  }

  @Override
  public final void prepare() {
    if (!initialized) {
      ClassInitializer.initializeAll(metadata, new UserCode(stub));
      if (ClassInitializer.running().isEmpty()) {
        initialized = true;
      }
    }
  }

  /** The lambdas hold their Java arrays themselves, so the launch has none to copy. */
  @Override
  public LoadedKernel select(Arguments arguments) {
    for (int i = 0; i < arguments.references.length; i++) {
      Object value = arguments.references[i];
      if (value != null && !(value instanceof DeviceArray)) {
        Metadata.Parameter slot = metadata.parameters[i];
        if (metadata.communicates && slot.read() && slot.written() && value.getClass().isArray()) {
          arguments.updatedByLambdas.add(value);
        }
        arguments.references[i] = null;
      }
    }
    return this;
  }

  @Override
  public final ArrayPassing passing(Shape shape, Arguments arguments) {
    return ArrayPassing.IN_PLACE;
  }

  @Override
  public void run(Shape shape, Arguments arguments) {
    boolean deviceArrays = false;
    for (Object argument : arguments.references) {
      deviceArrays |= argument != null;
    }
    Work work = (Work) Objects.requireNonNull(arguments.lambdas);
    JvmLoop loop = JvmLoop.ofRange(pace, work.positions, !initialized, deviceArrays);
    work.code.accept(loop);
    Throwable thrown = loop.finish();
    if (thrown instanceof InterruptedException) {
      arguments.queue().fail(ApiAccess.api().failure(metadata.name, Interrupts.PROBLEM, null));
    } else if (thrown != null) {
      arguments.queue().fail(ApiAccess.api().failure(metadata.name, thrown.toString(), thrown));
    }
  }
}
