package dev.jptx.runtime.graph;

import dev.jptx.runtime.device.Region;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The arrays that one capture has both allocated and closed. Its graph owns them, and so does each
 * graph that replays that one.
 */
final class Temporaries {
  private final List<Region> arrays = new ArrayList<>();
  private final AtomicInteger owners = new AtomicInteger(1);

  void add(Region array) {
    arrays.add(array);
  }

  void retain() {
    owners.incrementAndGet();
  }

  void release() {
    if (owners.decrementAndGet() == 0) {
      arrays.forEach(Region::closeForReplays);
    }
  }
}
