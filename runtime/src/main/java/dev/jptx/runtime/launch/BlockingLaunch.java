package dev.jptx.runtime.launch;

import dev.jptx.DeviceArray;
import dev.jptx.runtime.device.Arguments;
import dev.jptx.runtime.device.ArrayPassing;
import dev.jptx.runtime.device.Backend;
import dev.jptx.runtime.device.LoadedKernel;
import dev.jptx.runtime.device.WorkQueue;
import dev.jptx.runtime.metadata.Metadata;
import dev.jptx.runtime.metadata.Shape;
import dev.jptx.runtime.reflect.UserCode;
import java.util.List;

/**
 * A launch with Java arrays, which waits for its kernel.
 *
 * <p>It must have a queue to itself, or another thread could take its fault. If it shares nothing
 * with its stream's work it borrows one, and so runs alongside other threads' launches.
 */
final class BlockingLaunch {
  private final Call call;
  private final WorkQueue stream;
  private final Backend backend;
  private final LoadedKernel kernel;
  private final Metadata metadata;
  private final JavaArrays arrays;
  private ArrayPassing passing = ArrayPassing.ON_DEVICE;
  private final Arguments arguments;

  BlockingLaunch(
      Call call, WorkQueue stream, LoadedKernel kernel, UserCode code, Arguments arguments) {
    this.call = call;
    this.stream = stream;
    this.backend = stream.backend;
    this.kernel = kernel;
    this.metadata = kernel.metadata();
    this.arrays = new JavaArrays(backend, metadata, arguments, code);
    this.arguments = arguments;
  }

  void run(Shape shape) {
    stream.requireOpen();
    stream.settle();
    if (shape.isEmpty()) {
      call.submit(stream, kernel); // Runs nothing, but still checks the arrays.
      return;
    }
    passing = kernel.passing(shape, arguments);
    List<Object> updated =
        metadata.communicates ? arrays.updated(arguments.updatedByLambdas) : List.of();
    if (updated.isEmpty()) {
      runOnSomeQueue();
    } else {
      ArrayLocks.holding(updated, this::runOnSomeQueue);
    }
  }

  private void runOnSomeQueue() {
    if (needsItsStream()) {
      stream.lock.lock();
      try {
        stream.settle();
        runOn(stream);
      } finally {
        stream.lock.unlock();
      }
    } else {
      runApart();
    }
  }

  /** Device arrays need the stream's order, and an output buffer is too large to have many. */
  private boolean needsItsStream() {
    for (int i = 0; i < arguments.references.length; i++) {
      if (arguments.references[i] instanceof DeviceArray && !arguments.region(i).memory.borrowed) {
        return true;
      }
    }
    return metadata.outputOffset != Metadata.ABSENT;
  }

  private void runApart() {
    WorkQueue queue = backend.privateQueues.borrow();
    try {
      queue.settle();
      runOn(queue);
    } finally {
      backend.privateQueues.giveBack(queue);
    }
  }

  private void runOn(WorkQueue queue) {
    new LaunchOnCopies(arrays, arguments, queue, passing).run(call, kernel);
  }
}
