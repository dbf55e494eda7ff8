package dev.jptx.runtime.device;

import java.util.List;
import java.util.function.Consumer;

/** A launch, a copy or a fill, in the form that a queue runs and a graph records. */
public interface Command {
  /** Is told of the memory that a command uses. The names are for error messages. */
  interface Accesses {
    void access(Region region, RangeAccess.Mode mode, String user, String name);
  }

  /** A recorded launch whose kernel reads fields or static data of the host's. */
  interface WithHostData extends Command {
    String kernel();

    /** Reads them again. The result grows whenever they have changed, tables' elements aside. */
    long reread();

    /** Until this call, the capture's other launches of the kernel get the same static data. */
    void endReading();

    /** The Java arrays among them. */
    List<Object> tables();
  }

  void declare(Accesses accesses);

  /** Whether there is nothing to run. Its arrays are checked all the same. */
  default boolean isEmpty() {
    return false;
  }

  /** Hands it to the device, under the queue's lock, once it has been declared and ordered. */
  void run(WorkQueue queue);

  /** A copy that {@code transfer} makes. */
  record Copy(Region source, Region target, Consumer<WorkQueue> transfer) implements Command {
    @Override
    public void declare(Accesses accesses) {
      accesses.access(source, RangeAccess.Mode.READ, "copy", "source");
      accesses.access(target, RangeAccess.Mode.OVERWRITE, "copy", "target");
    }

    @Override
    public boolean isEmpty() {
      return source.length == 0 || target.length == 0;
    }

    @Override
    public void run(WorkQueue queue) {
      transfer.accept(queue);
    }
  }

  /** Makes an array as good as new: free of faults and, if {@code zeroed}, all zeros. */
  record Reset(Region array, boolean zeroed) implements Command {
    @Override
    public void declare(Accesses accesses) {
      accesses.access(array, RangeAccess.Mode.OVERWRITE, "a graph", "an array that it allocated");
    }

    @Override
    public boolean isEmpty() {
      return array.length == 0;
    }

    @Override
    public void run(WorkQueue queue) {
      if (zeroed) {
        queue.zero(array);
      }
    }
  }
}
