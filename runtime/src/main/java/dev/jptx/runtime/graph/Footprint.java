package dev.jptx.runtime.graph;

import dev.jptx.runtime.device.Command;
import dev.jptx.runtime.device.QueuedWork;
import dev.jptx.runtime.device.RangeAccess;
import dev.jptx.runtime.device.Region;
import dev.jptx.runtime.device.WorkQueue;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The memory that a graph's commands use. An array that many of them take is listed once. */
final class Footprint {
  /** With the first command that takes it, for error messages. */
  private record Named(Region region, String user, String name) {}

  private record Access(Region region, RangeAccess.Mode mode) {}

  private final List<Named> regions;
  private final QueuedWork whole = new QueuedWork();
  private final List<QueuedWork> parts = new ArrayList<>();

  Footprint(List<Command> commands) {
    Map<Region, Named> named = new LinkedHashMap<>();
    Set<Access> known = new HashSet<>();
    for (Command command : commands) {
      QueuedWork part = new QueuedWork();
      parts.add(part);
      command.declare(
          (region, mode, user, name) -> {
            named.putIfAbsent(region, new Named(region, user, name));
            if (!command.isEmpty()) {
              part.add(region, mode);
              if (known.add(new Access(region, mode))) {
                whole.add(region, mode);
              }
            }
          });
    }
    regions = List.copyOf(named.values());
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
