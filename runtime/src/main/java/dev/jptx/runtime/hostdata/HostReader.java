package dev.jptx.runtime.hostdata;

import dev.jptx.DeviceException;
import dev.jptx.format.Reading;
import dev.jptx.runtime.device.Arguments;
import dev.jptx.runtime.element.ArrayType;
import dev.jptx.runtime.metadata.Metadata;
import dev.jptx.runtime.metadata.Metadata.Parameter;
import dev.jptx.runtime.reflect.UserCode;
import dev.jptx.runtime.reflect.WeakCache;
import dev.jptx.runtime.statics.ClassInitializer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Fills the slots of one kernel that are not themselves arguments. Thread-safe. */
public final class HostReader {
  /**
   * What the first launch found, and the slots by when they are read.
   *
   * @param constants those that no later launch can find changed
   * @param changeable those that every launch reads
   * @param forPtx those that only PTX needs, since a Java method reads the objects itself
   * @param lengths those that PTX needs read last, so that they count the elements that it gets
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and a launch boxes nothing.
  record Plan(
      Arguments first,
      int[] constants,
      int[] changeable,
      int[] forPtx,
      int[] lengths,
      boolean lasting) {}

  private final Metadata metadata;
  private final UserCode code;
  private final Place.Tree places;

  /**
   * The race to fill it is benign: each thread makes an equal value, and a reader's fields are
   * final.
   */
  private final @Nullable SlotReader[] readers;

  private final WeakCache<Object, Scratch> ofGraphs = new WeakCache<>();
  private volatile @Nullable Plan settled;

  public HostReader(Metadata metadata, UserCode code) {
    this.metadata = metadata;
    this.code = code;
    places = new Place.Tree(metadata, code);
    readers = new SlotReader[metadata.parameters.length];
  }

  /**
   * The launches of one capture share a scratch, so that a replay reads their static data once. But
   * a launch numbers identities together with those of its own arguments.
   */
  public Scratch scratchFor(Object capture) {
    for (Parameter slot : metadata.parameters) {
      Metadata.Source source = slot.source();
      if (source != null && source.reading() == Reading.IDENTITY) {
        return new Scratch(readers.length);
      }
    }
    return ofGraphs.get(capture, () -> new Scratch(readers.length));
  }

  /**
   * Call it with no lock held, since a class's initializer may itself use the device. The caller
   * clears the scratch when it has read all that it needs.
   */
  public void read(Arguments arguments, Scratch scratch) {
    Plan plan = settled;
    if (plan == null) {
      scratch.plan = readFirst(arguments, scratch);
      return;
    }
    scratch.plan = plan;
    arguments.failedClasses = plan.first.failedClasses;
    for (int i : plan.constants) {
      arguments.scalars[i] = plan.first.scalars[i];
      arguments.references[i] = plan.first.references[i];
    }
    read(plan.changeable, arguments, scratch);
  }

  /** Comes after {@link #read}, if PTX is to run. */
  public void readForPtx(Arguments arguments, Scratch scratch) {
    Plan plan = Objects.requireNonNull(scratch.plan);
    for (int i = 0; !plan.lasting && i < readers.length; i++) {
      Parameter slot = metadata.parameters[i];
      if (slot.isStatic() && !arguments.failedClasses.contains(slot.staticClass())) {
        requireAssigned(i);
      }
    }
    read(plan.forPtx, arguments, scratch);
    read(plan.lengths, arguments, scratch);
    for (int i = 0; i < readers.length; i++) {
      if (metadata.parameters[i].written()
          && arguments.references[i] instanceof Object[] array
          && !isOfPrimitives(array)) {
        refuseAsTable(array, metadata.parameters[i].name(), arguments, scratch);
      }
    }
  }

  private static boolean isOfPrimitives(Object[] rows) {
    return !rows.getClass().getName().endsWith(";");
  }

  /**
   * An array of records or enums may also be reached as an {@code Object[]}, say. The columns that
   * are made of that would not show the kernel's stores.
   */
  private void refuseAsTable(Object[] array, String name, Arguments arguments, Scratch scratch) {
    Set<Object> written = Collections.newSetFromMap(new IdentityHashMap<>());
    written.addAll(ArrayType.rowsOf(Collections.singletonList(array)));
    for (int i = 0; i < readers.length; i++) {
      Parameter slot = metadata.parameters[i];
      if (slot.isColumn()
          && !arguments.failedClasses.contains(slot.staticClass())
          && reader(i).entersAnyOf(written, arguments, scratch)) {
        throw metadata.refusal(
            name,
            "is written, and also read as %s through a list or an array of another type; use the array itself for both, or copy the list into an ArrayList"
                .formatted(slot.name()));
      }
    }
  }

  private void read(int[] slots, Arguments arguments, Scratch scratch) {
    for (int i : slots) {
      reader(i).read(arguments, scratch);
    }
  }

  private Plan readFirst(Arguments arguments, Scratch scratch) {
    Arguments first = new Arguments(readers.length);
    first.failedClasses = ClassInitializer.initializeAll(metadata, code);
    arguments.failedClasses = first.failedClasses;
    // While its class's initializer runs, even a static final field can still change.
    boolean lasting = !metadata.hasStatics() || ClassInitializer.running().isEmpty();
    List<Integer> constants = new ArrayList<>();
    List<Integer> changeable = new ArrayList<>();
    List<Integer> forPtx = new ArrayList<>();
    List<Integer> lengths = new ArrayList<>();
    for (int i = 0; i < readers.length; i++) {
      Parameter slot = metadata.parameters[i];
      if (slot.isWholeArgument() || first.failedClasses.contains(slot.staticClass())) {
        continue;
      }
      boolean isLength = isLength(slot);
      if (isLength) {
        lengths.add(i);
      }
      if (slot.isOnlyForPtx() || !tryToRead(i, arguments, scratch)) {
        if (!isLength) {
          forPtx.add(i);
        }
      } else if (slot.isStatic() && reader(i).isConstant()) {
        first.scalars[i] = arguments.scalars[i];
        first.references[i] = arguments.references[i];
        constants.add(i);
      } else {
        changeable.add(i);
      }
    }
    Plan plan =
        new Plan(
            first, unbox(constants), unbox(changeable), unbox(forPtx), unbox(lengths), lasting);
    if (lasting) {
      settled = plan;
    }
    return plan;
  }

  private static boolean isLength(Parameter slot) {
    Metadata.Source source = slot.source();
    return source != null
        && (source.reading() == Reading.LENGTH || source.reading() == Reading.START);
  }

  /** A Java method can reach static data that a module hides from the runtime. */
  private boolean tryToRead(int i, Arguments arguments, Scratch scratch) {
    try {
      reader(i).read(arguments, scratch);
      return true;
    } catch (DeviceException | LinkageError unreachable) {
      if (!metadata.parameters[i].isStatic() || metadata.parameters[i].written()) {
        throw unreachable;
      }
      return false;
    }
  }

  private static int[] unbox(List<Integer> slots) {
    int[] unboxed = new int[slots.size()];
    for (int i = 0; i < unboxed.length; i++) { // A first stream takes milliseconds.
      unboxed[i] = slots.get(i);
    }
    return unboxed;
  }

  private SlotReader reader(int i) {
    SlotReader reader = readers[i];
    if (reader == null) {
      reader = new SlotReader(metadata, i, code, places);
      readers[i] = reader;
    }
    return reader;
  }

  /**
   * The kernel does not test a final field for null if its initializer is a {@code new}. Only a
   * launch from within a class's initializer can come before that.
   */
  private void requireAssigned(int i) {
    Parameter slot = metadata.parameters[i];
    String field = slot.path().split("/", -1)[0];
    for (Parameter other : metadata.parameters) {
      Metadata.Source source = other.source();
      if (source != null
          && source.reading() == Reading.CLASS
          && other.staticClass().equals(slot.staticClass())
          && other.path().equals(field)) {
        return;
      }
    }
    if (reader(i).startsAtNull()) {
      throw new IllegalStateException(
          "%s reads %s.%s, which its class's initializer has not yet assigned; launch it after that"
              .formatted(metadata.name, slot.staticClass(), field));
    }
  }
}
