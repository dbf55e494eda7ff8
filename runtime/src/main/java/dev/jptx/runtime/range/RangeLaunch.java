package dev.jptx.runtime.range;

import dev.jptx.DeviceArray;
import dev.jptx.DeviceException;
import dev.jptx.Grid;
import dev.jptx.runtime.device.ApiAccess;
import dev.jptx.runtime.element.Element;
import dev.jptx.runtime.jvm.JvmLoop;
import dev.jptx.runtime.jvm.LambdaKernel;
import dev.jptx.runtime.launch.Call;
import dev.jptx.runtime.launch.LinkedKernel;
import dev.jptx.runtime.range.chain.Chain;
import dev.jptx.runtime.range.chain.IndexSpace;
import dev.jptx.runtime.range.chain.Tallied;
import dev.jptx.runtime.range.chain.ValueType;
import dev.jptx.runtime.range.gpu.Workspace;
import dev.jptx.spi.Launch;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run of a terminal operation. Its kernel takes the source's bounds, the captures, the identity
 * if there is one, and then the parts of a {@link Workspace} that it needs.
 */
final class RangeLaunch {
  private static final Grid ONE_BLOCK = Grid.blocks(1);
  private static final long[] NO_LONGS = {};

  final RangeTarget target;
  private final IndexSpace<?> source;
  private final Object[] functions;
  private final CompiledChain compiled;
  private final LinkedKernel kernel;
  private final @Nullable Object identity;

  RangeLaunch(RangeTarget target, Chain<?> chain, String terminal, @Nullable Object identity) {
    this.target = target;
    this.source = chain.source();
    this.functions = chain.functions();
    this.compiled = CompiledChain.of(source.name(), functions, terminal);
    this.kernel = target.kernel(compiled.stub);
    this.identity = identity;
  }

  /** The type, with what only the compiled chain knows of records. */
  <T, S> ValueType<T, S> resolve(ValueType<T, S> type) {
    return type.ofRecords(compiled.recordType, compiled.stub.recordWords());
  }

  DeviceArray<?> uninitialized(ValueType<?, ?> type, long length) {
    Element element = target.backend.layouts.of(type.javaType(), compiled.code);
    return ApiAccess.api().array(target.backend.reserve(element, length));
  }

  WarpShares shares(long positions, int mostRows) {
    return WarpShares.of(positions, 0, mostRows, compiled.stub.isShort());
  }

  /** For a kernel that reads elements of that type in runs. */
  WarpShares sharesOfRuns(ValueType<?, ?> type, long positions, int mostRows) {
    boolean isShort = compiled.stub.isShort();
    return WarpShares.of(positions, Workspace.wideRows(resolve(type), isShort), mostRows, isShort);
  }

  /** Starts a launch, and passes all but the workspace. */
  Call begin(IndexSpace<?> bounds, Grid grid) {
    // A method that was added since is in no fingerprint, and its chain may look like an old one.
    if (compiled.stub.startsAtZero() && bounds.startsElsewhere()) {
      throw new DeviceException(
          "cannot run this range: %s is stale, and is for a range from 0. Recompile its class"
              .formatted(compiled.stub.resource()));
    }
    Call call = kernel.begin(grid);
    bounds.put(call, compiled.stub.startsAtZero());
    compiled.putCaptures(functions, call);
    if (identity != null) {
      CompiledChain.put(kindOf(identity), identity, call);
    }
    return call;
  }

  private static char kindOf(Object value) {
    if (value instanceof Integer) {
      return 'I';
    } else if (value instanceof Long) {
      return 'J';
    }
    return value instanceof Float ? 'F' : value instanceof Double ? 'D' : 'L';
  }

  /** Launches a kernel that takes a whole workspace. Its arrays may be Java arrays. */
  void launch(int blocks, Object output, Object header, Object exchange, int rows, long firstTile) {
    Call call = begin(source, Grid.blocks(blocks));
    call.put(output).put(header).put(exchange).put(rows).put(firstTile).launch();
  }

  /**
   * Reads the one value that a blocking launch stores in the array that it is given. A record is
   * read only if there is a result, since its constructor may refuse the blank one.
   */
  <T> Tallied<T> result(
      ValueType<T, ?> type, boolean always, long[] header, Consumer<Object> launcher) {
    Object one = type.newArray(1);
    if (type.javaType().isPrimitive()) {
      launcher.accept(one);
    } else {
      try (DeviceArray<?> output = uninitialized(type, 1)) {
        launcher.accept(output);
        one = always || header[Workspace.TALLY] != 0 ? output.toArray() : one;
      }
    }
    return new Tallied<>(header[Workspace.TALLY], type.slots(one, null).get(0));
  }

  /** Runs the lambdas on the CPU in place of a kernel that takes only these further arguments. */
  void runOnCpu(Consumer<JvmLoop> work, Object... outputs) {
    Call call = begin(source, ONE_BLOCK);
    for (Object output : outputs) {
      call.put(output);
    }
    LambdaKernel.launch(call, source.size(), work);
  }

  /** As {@link #runOnCpu}, for a kernel that takes a whole workspace. */
  void runOnCpuWithWorkspace(Consumer<JvmLoop> work, Object output, boolean waits) {
    if (waits) {
      LambdaKernel.launch(withWorkspace(output, NO_LONGS), source.size(), work);
      return;
    }
    try (DeviceArray<?> unused = target.uninitializedLongs(0)) {
      LambdaKernel.launch(withWorkspace(output, unused), source.size(), work);
    }
  }

  private Launch withWorkspace(Object output, Object unused) {
    return begin(source, ONE_BLOCK).put(output).put(unused).put(unused).put(0).put(0L);
  }
}
