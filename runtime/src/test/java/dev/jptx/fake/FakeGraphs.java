package dev.jptx.fake;

import static dev.jptx.fake.FakeContext.require;
import static java.util.Objects.requireNonNull;

import dev.jptx.fake.FakeGpu.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** One context's captures and graphs, by the rules that {@code cuda.h} states for them. */
final class FakeGraphs {
  private static final int CAPTURE_INVALIDATED = 901;

  private final FakeGpu gpu;
  private final FakeContext context;
  private final Map<Long, Graph> graphs = new HashMap<>();
  private final Map<Long, Graph> executables = new HashMap<>();

  static final class Graph {
    final List<FakeStream.Work> nodes = new ArrayList<>();
    final List<Object> modules = new ArrayList<>();

    /** Whether a call failed while it was being captured. */
    boolean invalidated;

    /** Whether memory or a module that it uses has been freed. */
    boolean dangling;

    FakeStream.Point lastLaunch;
  }

  FakeGraphs(FakeGpu gpu, FakeContext context) {
    this.gpu = gpu;
    this.context = context;
  }

  int things() {
    return graphs.size() + executables.size();
  }

  int perform(String call, Words in) {
    switch (call) {
      case "cuStreamBeginCapture_v2" -> context.liveStream(in.at(0)).capture = new Graph();
      case "cuStreamEndCapture" -> {
        FakeStream stream = context.stream(in.at(0));
        Graph graph = requireNonNull(stream.capture, "a stream that is not capturing");
        stream.capture = null;
        if (graph.invalidated) {
          return CAPTURE_INVALIDATED;
        }
        graphs.put(gpu.newHandle(in.pointer(1)), graph);
      }
      case "cuGraphInstantiateWithFlags" ->
          executables.put(gpu.newHandle(in.pointer(0)), requireNonNull(graphs.get(in.at(1))));
      case "cuGraphDestroy" -> requireNonNull(graphs.remove(in.at(0)));
      case "cuGraphExecDestroy" -> requireNonNull(executables.remove(in.at(0)));
      case "cuGraphLaunch" -> launch(executables.get(in.at(0)), context.liveStream(in.at(1)));
      default -> throw new AssertionError(call);
    }
    return FakeGpu.SUCCESS;
  }

  private static void launch(Graph graph, FakeStream stream) {
    require(!graph.dangling, "a graph whose memory or module has been freed");
    stream.waitFor(graph.lastLaunch);
    graph.nodes.forEach(node -> stream.add(node.body(), node.addresses()));
    graph.lastLaunch = stream.end();
  }

  private Stream<Graph> captures() {
    return context.streams.values().stream().map(stream -> stream.capture).filter(Objects::nonNull);
  }

  private Stream<Graph> all() {
    return Stream.of(captures(), graphs.values().stream(), executables.values().stream())
        .flatMap(some -> some);
  }

  void invalidateCaptures() {
    captures().forEach(graph -> graph.invalidated = true);
  }

  void freed(long start, long bytes) {
    all()
        .forEach(
            graph ->
                graph.dangling |=
                    graph.nodes.stream()
                        .flatMapToLong(node -> Arrays.stream(node.addresses()))
                        .anyMatch(address -> address >= start && address < start + bytes));
  }

  void unloaded(Object module) {
    for (Graph graph : all().filter(graph -> graph.modules.contains(module)).toList()) {
      require(graph.lastLaunch == null || graph.lastLaunch.isReached(), "a busy module");
      graph.dangling = true;
    }
  }
}
