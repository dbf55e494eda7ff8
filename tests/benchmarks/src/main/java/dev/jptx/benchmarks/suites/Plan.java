package dev.jptx.benchmarks.suites;

import dev.jptx.Device;
import dev.jptx.DeviceArray;
import dev.jptx.Grid;
import dev.jptx.benchmarks.measure.Inputs;
import dev.jptx.benchmarks.measure.Result;
import java.util.ArrayList;
import java.util.List;

/** The arrays and the launches of a program at one size. */
final class Plan implements AutoCloseable {
  record Launch(String kernel, Grid grid, List<Object> arguments) {}

  final Inputs in;
  final List<Launch> launches = new ArrayList<>();
  private final List<DeviceArray<?>> outputs = new ArrayList<>();

  Plan(Program program, int n, Device device) {
    in = new Inputs(device);
    program.host().accept(this, n);
  }

  void launch(String kernel, Grid grid, Object... arguments) {
    launches.add(new Launch(kernel, grid, List.of(arguments)));
  }

  /** Marks an array as one that the builds must agree on. */
  <D extends DeviceArray<?>> D output(D array) {
    outputs.add(array);
    return array;
  }

  List<Result> results(String source) {
    return outputs.stream().map(array -> new Result(source, array.toArray())).toList();
  }

  @Override
  public void close() {
    in.close();
  }
}
