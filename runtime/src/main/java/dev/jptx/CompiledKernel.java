package dev.jptx;

import dev.jptx.driver.Driver;
import dev.jptx.spi.KernelStub;
import java.util.ArrayList;
import java.util.List;

/** The launch of a kernel's PTX: pack the parameters, choose the entry, hand it to the driver. */
final class CompiledKernel implements LoadedKernel {
  private final Metadata metadata;
  private final StaticData statics;
  private final Program general;

  /** The low half of its tags; 0 if it reports nothing. */
  private final int number;

  CompiledKernel(PtxBackend backend, KernelStub stub, Metadata metadata, Driver.Code module) {
    this.metadata = metadata;
    UserCode code = new UserCode(stub);
    List<String> names = new ArrayList<>();
    for (Metadata.Parameter parameter : metadata.parameters) {
      names.add(parameter.name());
    }
    general = new Program(module.entry(metadata.entry), metadata.name, names, stub);
    statics = new StaticData(backend, metadata, code);
    boolean reports = metadata.tagOffset != Metadata.ABSENT;
    number = reports ? backend.register(new Reporter(metadata, code)) : 0;
  }

  @Override
  public Metadata metadata() {
    return metadata;
  }

  @Override
  public void prepare() {
    statics.initializeClasses();
  }

  @Override
  public void run(Shape shape, Arguments arguments) {
    PtxQueue queue = (PtxQueue) arguments.queue();
    pack(arguments, queue);
    queue.launch(general, shape, arguments);
  }

  /** Fills the queue's parameter buffer. */
  private void pack(Arguments arguments, PtxQueue queue) {
    ParameterBuffer buffer = queue.parameters(metadata.bytes);
    statics.pack(buffer, queue);
    for (int i = 0; i < metadata.parameters.length; i++) {
      Metadata.Parameter parameter = metadata.parameters[i];
      if (parameter.isArray()) {
        Region array = arguments.region(i);
        buffer.put(parameter, array.address(), array.length);
      } else if (arguments.references[i] instanceof Int128 wide) {
        buffer.put(parameter.offset(), parameter.size(), wide);
      } else {
        buffer.put(parameter.offset(), parameter.size(), arguments.scalars[i]);
      }
    }
    if (number != 0) {
      queue.packReporting(metadata, number);
    }
  }
}
