package dev.jptx.runtime.launch;

import dev.jptx.runtime.device.Arguments;
import dev.jptx.runtime.device.Command;
import dev.jptx.runtime.device.WorkQueue;
import dev.jptx.runtime.hostdata.Scratch;
import dev.jptx.runtime.metadata.Metadata;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A recorded launch that follows the host's fields and static data from replay to replay. */
final class HostDataLaunch implements Command.WithHostData {
  private final Call call;
  private final Metadata metadata;
  private final Scratch scratch;

  /** By slot, what was read last. */
  private final long[] scalars;

  private final @Nullable Object[] references;
  private long changes;

  HostDataLaunch(Call call, Metadata metadata, Scratch scratch) {
    this.call = call;
    this.scratch = scratch;
    this.metadata = metadata;
    scalars = new long[metadata.parameters.length];
    references = new Object[scalars.length];
  }

  static boolean isNeededBy(Metadata kernel) {
    return Arrays.stream(kernel.parameters).anyMatch(HostDataLaunch::isHostData);
  }

  /** Arguments, and the leaves of records that are passed by value, cannot change. */
  private static boolean isHostData(Metadata.Parameter slot) {
    return slot.source() != null;
  }

  @Override
  public String kernel() {
    return metadata.name;
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public long reread() {
    Arguments now = call.readHostData(scratch);
    for (int i = 0; i < scalars.length; i++) {
      if (isHostData(metadata.parameters[i])
          && (now.scalars[i] != scalars[i] || now.references[i] != references[i])) {
        scalars[i] = now.scalars[i];
        references[i] = now.references[i];
        changes++;
      }
    }
    return changes;
  }

  @Override
  public void endReading() {
    scratch.clear();
  }

  @Override
  public List<Object> tables() {
    return Arrays.stream(references)
        .filter(value -> value != null && value.getClass().isArray())
        .map(Objects::requireNonNull)
        .toList();
  }

  @Override
  public void declare(Accesses accesses) {
    call.declare(accesses);
  }

  @Override
  public boolean isEmpty() {
    return call.isEmpty();
  }

  @Override
  public void run(WorkQueue queue) {
    call.run(queue);
  }
}
