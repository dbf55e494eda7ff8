package dev.jptx.runtime.driver;

import static dev.jptx.runtime.driver.Context.check;
import static dev.jptx.runtime.driver.Context.checkUnlessCrashed;

import java.util.List;

/**
 * A {@code CUgraphExec}. Its nodes are captured in one go, on a non-blocking stream that has no
 * other use: CUDA cannot capture the default stream, and would capture other threads' work too.
 */
final class CudaGraph implements Driver.Graph {
  private final Context context;
  private final Context.Made executable;

  CudaGraph(Context context, Driver.Stream spare, List<Driver.Node> nodes) {
    this.context = context;
    long[] graph = {0};
    try {
      capture(spare, nodes, graph);
      long[] made = {0};
      context.enter();
      check("cuGraphInstantiate", LibCuda.cuGraphInstantiateWithFlags(made, graph[0], 0));
      executable = context.own(made[0], LibCuda::cuGraphExecDestroy);
    } finally {
      if (graph[0] != 0) {
        context.quietly(LibCuda::cuGraphDestroy, graph[0]);
      }
    }
  }

  /**
   * The relaxed mode lets every thread allocate meanwhile, and lets a virtual thread end the
   * capture on another carrier.
   */
  private void capture(Driver.Stream spare, List<Driver.Node> nodes, long[] graph) {
    context.enter();
    check(
        "cuStreamBeginCapture",
        LibCuda.cuStreamBeginCapture_v2(spare.handle(), LibCuda.STREAM_CAPTURE_MODE_RELAXED));
    int ended;
    try {
      for (Driver.Node node : nodes) {
        node.queueOn(spare);
      }
    } catch (Crash impossible) {
      throw new AssertionError("a GPU reports a crash only to a wait", impossible);
    } finally { // Also a capture that has failed must end before its stream is used again.
      context.enter();
      ended = LibCuda.cuStreamEndCapture(spare.handle(), graph);
    }
    check("cuStreamEndCapture", ended);
  }

  @Override
  public void launch(Driver.Stream stream) {
    context.enter();
    checkUnlessCrashed("cuGraphLaunch", LibCuda.cuGraphLaunch(executable.handle, stream.handle()));
  }

  @Override
  public void destroy() {
    context.destroy(executable);
  }
}
