package dev.jptx.frontend.machine;

import dev.jptx.frontend.Finding;
import dev.jptx.frontend.classfile.Classes;
import dev.jptx.frontend.classfile.Field;
import dev.jptx.frontend.classfile.Loop;
import dev.jptx.frontend.classfile.Method;
import dev.jptx.frontend.classfile.PossibleClasses;
import dev.jptx.frontend.recipe.RecipeTerm;
import dev.jptx.frontend.state.AbstractObject;
import dev.jptx.frontend.state.AbstractValue;
import dev.jptx.frontend.state.HostPath;
import dev.jptx.frontend.state.Kind;
import dev.jptx.ir.Site;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What discarded attempts have shown about one kernel, so that the next attempt starts from it. */
public final class Knowledge {
  /** Beyond this, unrolling is worth less than a short compilation. */
  private static final int LARGE_STEPS = 100_000;

  public enum Unrolling {
    UNTRIED,
    WANTED,
    TOO_LONG
  }

  /** About one loop, at one place where its method is inlined. */
  public static final class LoopNotes {
    public Unrolling unrolling = Unrolling.UNTRIED;
    public final Set<FieldOf> changedFields = new HashSet<>();
    public boolean accumulatesObjects;

    /** The kinds that need {@link CanonicalAliases}. */
    public final Set<Kind> movedKinds = new LinkedHashSet<>();
  }

  /** A field of any object of a kind. The first element of an array stands for them all. */
  public record FieldOf(Kind kind, int index) {
    public FieldOf {
      index = kind instanceof Kind.LocalArray ? 0 : index;
    }
  }

  private record Place(Loop loop, Site call) {}

  private record Holder(String declared, List<Field> fields) {}

  private final Map<Holder, List<PossibleClasses.Candidate>> candidates = new HashMap<>();
  private final Map<Place, LoopNotes> loops = new HashMap<>();

  private final Set<Kind.LocalArray> variablyIndexed = new HashSet<>();
  private final Set<Kind.LocalArray> carried = new HashSet<>();
  private final Set<String> comparedByIdentity = new HashSet<>();

  /** Whether to leave out each branch that no thread can take, and to allow more work. */
  public boolean prunesBranches;

  private final Set<String> accumulated = new HashSet<>();
  private final Set<String> assumedUnchanging = new HashSet<>();
  private final Set<Method> needingStack = new HashSet<>();
  private int reservedBytes;

  public final ElementShapes elementShapes = new ElementShapes();

  /** The methods whose inlining in themselves has found no end. */
  public final Set<Method> recursive = new HashSet<>();

  /** For recursive methods, the same code with tail calls as jumps. */
  public final Map<Method, Method> asLoops = new HashMap<>();

  /** By recipe, the error that leaving a call or a static field to the host has put off. */
  public final Map<RecipeTerm, Finding> leftToHost = new HashMap<>();

  /** Where each of the host's strings lies that a recipe can name. */
  public final Map<RecipeTerm, HostPath> stringPaths = new HashMap<>();

  /**
   * By its declared type, an array of the host's that the kernel copies. It may be of a subtype.
   */
  public final Map<String, HostPath> copiedTables = new HashMap<>();

  /** The objects that a recipe is being written for, outermost first. */
  public final List<AbstractObject> describing = new ArrayList<>();

  /** Records what shows only once the whole kernel is interpreted. Returns whether any is new. */
  public boolean learnFrom(Machine machine) {
    boolean learnt = false;
    for (Journal.Entry entry : machine.journal().since(0, Journal.Entry.class)) {
      learnt |= entry instanceof Journal.VariableIndex index && variablyIndexed.add(index.array());
      learnt |= entry instanceof Journal.Carried array && carried.add(array.array());
      learnt |= entry instanceof Journal.LostIdentity lost && comparedByIdentity.add(lost.type());
      learnt |= entry instanceof Journal.LargeBuffer buffer && reserve(buffer.leastBytes());
      learnt |=
          entry instanceof Journal.StoresShape store
              && elementShapes.add(store.arrayType(), store.shape());
      learnt |=
          entry instanceof Journal.StoresOther store && elementShapes.addOther(store.arrayType());
      learnt |= entry instanceof Journal.Recurses call && stopInlining(call.method());
    }
    if (prunesBranches) {
      learnt |= assumedUnchanging.addAll(accumulated);
    }
    if (learnt && machine.budget().spent() > LARGE_STEPS) {
      loops.clear(); // an array that has moved to memory is no reason to unroll
    }
    return learnt;
  }

  /** First makes its tail calls jumps, and if that is not enough, gives it a stack. */
  private boolean stopInlining(Method method) {
    return !asLoops.containsKey(method)
        && (asLoops.computeIfAbsent(method, key -> key.asLoop().orElse(null)) != null
            || needingStack.add(method));
  }

  private boolean reserve(int bytes) {
    boolean isMore = bytes > reservedBytes;
    reservedBytes = Math.max(bytes, reservedBytes);
    return isMore;
  }

  /** What the stack has beyond its stated size. */
  public int reservedBytes() {
    return reservedBytes;
  }

  /** Makes subroutines of the methods. Returns whether any is new. */
  public boolean share(Set<Method> methods) {
    loops.clear();
    return needingStack.addAll(methods);
  }

  public boolean needsStack(Method method) {
    return needingStack.contains(method);
  }

  /** The first error that was put off by leaving one of these to the host. */
  public Optional<Finding> deferredError(List<? extends @Nullable AbstractValue> operands) {
    return AbstractValue.objectsAmong(operands).stream()
        .map(
            object ->
                object.kind() instanceof Kind.HostValue hosted
                    ? leftToHost.get(hosted.recipe())
                    : null)
        .filter(Objects::nonNull)
        .findFirst();
  }

  public boolean isVariablyIndexed(Kind.LocalArray array) {
    return variablyIndexed.contains(array);
  }

  public boolean belongsInMemory(Kind.LocalArray array) {
    return variablyIndexed.contains(array) && !carried.contains(array);
  }

  /** Whether such an array may outlive the trip of the loop that made it. */
  public boolean isCarried(Kind.LocalArray array) {
    return carried.contains(array);
  }

  /** Notes a mutable class of which a loop keeps more objects with each round of its fixpoint. */
  public void noteAccumulated(String type) {
    accumulated.add(type);
  }

  /**
   * Whether to treat such a class as if its fields were final, so that its objects can be copied.
   * Only a kernel that was refused tries this, until a store shows that it {@link #needsIdentity}.
   */
  public boolean isAssumedUnchanging(String type) {
    return assumedUnchanging.contains(type);
  }

  /** Whether objects of this type must be told apart, even if they are immutable. */
  public boolean needsIdentity(String type) {
    return comparedByIdentity.contains(type);
  }

  /** As {@link PossibleClasses#of}, which is too slow to ask at each read. */
  public List<PossibleClasses.Candidate> possibleClasses(
      Classes classes, String declared, List<Field> fields) {
    return candidates.computeIfAbsent(
        new Holder(declared, fields), key -> PossibleClasses.of(classes, declared, fields));
  }

  public LoopNotes about(Loop loop, Site call) {
    return loops.computeIfAbsent(new Place(loop, call), place -> new LoopNotes());
  }
}
