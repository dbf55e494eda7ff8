package dev.jptx.frontend;

import dev.jptx.frontend.classfile.Field;
import dev.jptx.frontend.classfile.Loop;
import dev.jptx.frontend.classfile.Method;
import dev.jptx.ir.Site;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What trials have taught about one kernel, so that none has to be made twice. */
final class Knowledge {
  enum Unrolling {
    UNTRIED,
    WANTED,
    TOO_LONG
  }

  /** About one loop, at one place where its method is inlined. */
  static final class LoopNotes {
    Unrolling unrolling = Unrolling.UNTRIED;
    boolean changesObjects;
    boolean pilesUp;
  }

  private record Place(Loop loop, Site call) {}

  private final Map<Place, LoopNotes> loops = new HashMap<>();

  /** Local arrays that are better off in memory than in registers. */
  final Set<Kind.LocalArray> inMemory = new HashSet<>();

  /** Whether each static table that was met can ever change. */
  final Map<Field, Boolean> frozen = new HashMap<>();

  final Map<Method, Finding> recursive = new HashMap<>();

  /** The calls being inlined, outermost first. */
  final List<Activation> active = new ArrayList<>();

  /** The objects that a recipe is being written for, outermost first. */
  final List<Entity> describing = new ArrayList<>();

  LoopNotes about(Loop loop, Site call) {
    return loops.computeIfAbsent(new Place(loop, call), place -> new LoopNotes());
  }
}
