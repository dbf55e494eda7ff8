package dev.jptx.runtime.graph;

import dev.jptx.runtime.device.Command;
import dev.jptx.runtime.device.Memory;
import dev.jptx.runtime.device.QueuedWork;
import dev.jptx.runtime.device.RangeAccess;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.device.WorkQueue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The memory that a graph's commands use. An array that many of them take is listed once. */
final class Footprint {
  /** With the first command that takes it, for error messages. */
  private record Named(Region region, String user, String name) {}

  private record Access(Memory memory, RangeAccess.Mode mode) {}

  private final List<Named> regions;
  private final QueuedWork whole = new QueuedWork();
  private final List<QueuedWork> parts = new ArrayList<>();

  Footprint(List<Command> commands) {
    Map<Region, Named> named = new LinkedHashMap<>();
    Map<Access, List<Region>> accessed = new LinkedHashMap<>();
    for (Command command : commands) {
      QueuedWork part = new QueuedWork();
      parts.add(part);
      command.declare(
          (region, mode, user, name) -> {
            named.putIfAbsent(region, new Named(region, user, name));
            if (!command.isEmpty()) {
              part.add(region, mode);
              accessed
                  .computeIfAbsent(new Access(region.memory, mode), any -> new ArrayList<>())
                  .add(region);
            }
          });
    }
    regions = List.copyOf(named.values());
    accessed.forEach(this::addJoined);
  }

  /** Slices that touch become one range, so that ordering a replay costs little however many. */
  private void addJoined(Access access, List<Region> slices) {
    slices.sort(Comparator.comparingLong(slice -> slice.offset));
    long from = 0;
    long to = 0;
    for (Region slice : slices) {
      if (slice.offset > to) {
        whole.add(access.memory, from, to, access.mode);
        from = slice.offset;
      }
      to = Math.max(to, slice.end());
    }
    whole.add(access.memory, from, to, access.mode);
  }

  /** Refuses a replay before any of it runs. */
  void requireUsable(WorkQueue queue) {
    for (Named array : regions) {
      queue.requireUsable(array.region, array.user, array.name, true, false);
    }
  }

  /** Keeps all the memory until the work being submitted is over, or refuses it. */
  void use(WorkQueue queue) {
    queue.current().replayed = true;
    for (int i = 0; i < regions.size(); i++) { // An iterator would be an allocation.
      Named array = regions.get(i);
      queue.use(array.region, array.user, array.name);
    }
  }

  /** Makes the work being submitted stand for all the commands. */
  void declare(WorkQueue queue) {
    use(queue);
    queue.current().replay(whole, parts);
  }
}
