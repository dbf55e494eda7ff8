package dev.jptx.runtime.metadata;

import dev.jptx.DeviceException;
import dev.jptx.Dim3;
import dev.jptx.format.Keys;
import dev.jptx.format.Reading;
import dev.jptx.format.StoredType;
import dev.jptx.format.TableContents;
import dev.jptx.simulator.TiledTensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the compiler recorded about a kernel, as {@code docs/formats.md} specifies it. A missing or
 * malformed value is an {@link IllegalArgumentException}.
 */
public final class Metadata {
  /** The offset of what the kernel does not have. */
  public static final int ABSENT = -1;

  /**
   * A slot: where an argument, or some data of the host, goes in the parameter buffer.
   *
   * @param parameter the index of the method's parameter, or {@link #ABSENT} for static data
   * @param path the fields that lead to it, or empty
   * @param bits the n of {@code @Bits(n)}, or 0
   * @param lengthSize 0 unless it is an array
   * @param source null for an argument, or a leaf of one that is passed by value; neither is null
   */
  public record Parameter(
      String name,
      int parameter,
      String path,
      int offset,
      int size,
      int bits,
      int lengthOffset,
      int lengthSize,
      String element,
      boolean read,
      boolean written,
      @Nullable Source source) {
    public boolean isStatic() {
      return parameter == ABSENT;
    }

    /** The class whose static field it starts from, or empty. */
    public String staticClass() {
      return source == null ? "" : source.className();
    }

    /** Whether the launcher gives its very value. */
    public boolean isWholeArgument() {
      return source == null && path.isEmpty();
    }

    /** Whether it is an array with a reading for each element of a table of objects. */
    public boolean isColumn() {
      return path.contains("[");
    }

    /** Whether a launch of the Java method neither copies it nor could be refused for it. */
    public boolean isOnlyForPtx() {
      if (source == null) {
        return false;
      }
      boolean checksClass = source.classes().size() > 1 || !source.methods().isEmpty();
      return source.reading() == Reading.IDENTITY || (isColumn() && !hasRows() && !checksClass);
    }

    /** Whether it is an array of arrays. */
    public boolean hasRows() {
      return element.startsWith(StoredType.ROW);
    }

    public boolean isArray() {
      return lengthSize != 0;
    }

    /** Whether the kernel declares it as {@code float[]} or the like. */
    public boolean isJavaArray() {
      return lengthSize == Integer.BYTES;
    }
  }

  /**
   * What a slot takes from the host's data.
   *
   * @param className that of a static field, or empty
   * @param type the descriptor of what the path leads to, or empty
   * @param classes those that the object there was foreseen to have; none if any will do
   * @param methods the names of those that the kernel calls on it
   */
  public record Source(
      String className, Reading reading, String type, List<String> classes, List<String> methods) {}

  /**
   * A static table that some entries have as constants.
   *
   * @param offset that of the flag which says that the table has the contents
   * @param contents as {@link TableContents} gives them
   */
  public record Expected(int slot, int offset, List<Long> contents) {}

  /** A class to initialize, and the offset of the flag by which the kernel learns of a failure. */
  public record Initializer(String className, int offset) {}

  /** A thread does nothing unless its global id is below the value or length at that offset. */
  public record Guard(int axis, int offset) {}

  /**
   * A tensor map that each launch puts at that offset.
   *
   * @param array the slot of the tensor's array. Its other components have the next ones.
   */
  public record MapSlot(int offset, int array, int boxRows) {
    /** Layers, rows, columns, and the strides of rows and of layers. */
    public static final int COMPONENTS = 5;
  }

  public final String className;
  public final String method;
  public final String name;
  public final String entry;
  public final int target;

  /** The highest compute capability that runs it. */
  public final int lastTarget;

  /** The Java method that needs the target, or empty. */
  public final String targetFeature;

  /** Whether it has barriers, warp operations, atomics or other inline PTX with effects. */
  public final boolean communicates;

  /** Whether its Java method is a poor stand-in for its PTX. Format 1 does not say. */
  public final boolean needsPtx;

  /** Whether its Java method cannot run at all. */
  public final boolean onlyPtx;

  /** The blocks along x of a cluster, or 1. */
  public final int cluster;

  public final List<MapSlot> tensorMaps = new ArrayList<>();

  /** Whether each thread soon ends, and waits for no other. */
  public final boolean loopFree;

  public final boolean wholeWarps;
  public final @Nullable Dim3 block;
  public final long[] threadLimits;
  public final int staticShared;

  /** Whether a second PTX file is better from sm_80 on. */
  final boolean hasSm80;

  public final List<FastEntry> fastEntries = new ArrayList<>();
  public final List<Guard> guards = new ArrayList<>();
  public final int groupsOffset;
  public final int launchedOffset;
  public final int bytes;

  /** The slots of the arguments, and then those of static data. */
  public final Parameter[] parameters;

  public final List<Expected> expectedTables = new ArrayList<>();

  /** The static slots whose value, or length, is known to stay as it is. */
  public final BitSet finalSlots = new BitSet();

  /** How many of the method's parameters the slots need. */
  public final int argumentCount;

  private final int[] wholeArguments;
  public final List<Initializer> initializers = new ArrayList<>();
  public final int statusOffset;
  public final int outputOffset;
  public final int tagOffset;
  private final Section values;

  Metadata(Section values) {
    this.values = values;
    className = values.text(Keys.CLASS);
    method = values.text(Keys.METHOD);
    name = String.join(".", className, method);
    entry = values.text(Keys.ENTRY);
    target = values.number(Keys.TARGET);
    targetFeature = values.text(Keys.TARGET_FEATURE, "");
    communicates = values.flag(Keys.COMMUNICATES);
    needsPtx = values.flag(Keys.NEEDS_PTX);
    onlyPtx = values.flag(Keys.ONLY_PTX);
    lastTarget = values.number(Keys.TARGET_LAST, Integer.MAX_VALUE);
    cluster = Math.max(1, values.number(Keys.CLUSTER, 1));
    loopFree = values.flag(Keys.LOOP_FREE);
    wholeWarps = values.flag(Keys.WHOLE_WARPS);
    block = values.block();
    threadLimits = new long[] {values.limit(0), values.limit(1), values.limit(2)};
    bytes = values.parameterBytes();
    staticShared = values.number(Keys.SHARED_BYTES, 0);
    hasSm80 = values.flag(Keys.SM80);

    boolean groups = false;
    boolean launched = false;
    for (Section item : values.items(Keys.FAST_ENTRIES, Keys.ENTRY)) {
      FastEntry fast = FastEntry.parse(item);
      fastEntries.add(fast);
      IdCoverage coverage = fast.coverage();
      groups |= coverage.block() == null && coverage.idsX() > 1;
      launched |= coverage.block() != null || coverage.idsY() > 1;
    }
    launchedOffset = launched ? values.offset(Keys.LAUNCHED_OFFSET, 5 * Integer.BYTES) : ABSENT;
    groupsOffset = groups ? values.offset(Keys.GROUPS_OFFSET, Integer.BYTES) : ABSENT;
    for (Section item : values.items(Keys.GUARDS, Keys.AXIS)) {
      guards.add(new Guard(item.within(Keys.AXIS, 0, 2), item.number(Keys.OFFSET)));
    }

    List<Parameter> slots = new ArrayList<>();
    int arguments = 0;
    for (Section item : values.items(Keys.ARGUMENTS, Keys.NAME)) {
      slots.add(SlotParser.ofArgument(item));
      arguments = Math.max(arguments, item.parameter() + 1);
    }
    for (Section item : values.items(Keys.STATICS, Keys.CLASS)) {
      finalSlots.set(slots.size(), item.flag(Keys.FINAL));
      if (item.has(Keys.EXPECTED)) {
        expectedTables.add(SlotParser.expected(item, slots.size()));
      }
      slots.add(SlotParser.ofStatic(item));
    }
    parameters = slots.toArray(new Parameter[0]);
    argumentCount = arguments;
    wholeArguments = new int[arguments];
    Arrays.fill(wholeArguments, ABSENT);
    for (int i = 0; i < parameters.length; i++) {
      if (parameters[i].isWholeArgument()) {
        wholeArguments[parameters[i].parameter()] = i;
      }
    }

    for (Section item : values.items(Keys.TENSOR_MAPS, Keys.OFFSET)) {
      tensorMaps.add(
          new MapSlot(
              item.offset(Keys.OFFSET, TiledTensor.MAP_BYTES),
              item.within(Keys.ARRAY, 0, parameters.length - 1 - MapSlot.COMPONENTS),
              item.number(Keys.BOX_ROWS)));
    }
    for (Section item : values.items(Keys.INITIALIZERS, Keys.CLASS)) {
      initializers.add(new Initializer(item.text(Keys.CLASS), item.offsetOrAbsent(Keys.OFFSET, 1)));
    }
    statusOffset = values.offsetOrAbsent(Keys.STATUS_OFFSET, Long.BYTES);
    outputOffset = values.offsetOrAbsent(Keys.OUTPUT_OFFSET, Long.BYTES);
    boolean reports = statusOffset != ABSENT || outputOffset != ABSENT;
    tagOffset = reports ? values.offset(Keys.TAG_OFFSET, Integer.BYTES) : ABSENT;
  }

  /** The slot that takes the very value of a method's parameter, or {@link #ABSENT}. */
  public int slotOf(int parameter) {
    return parameter < wholeArguments.length ? wholeArguments[parameter] : ABSENT;
  }

  public boolean hasStatics() {
    return parameters.length > 0 && parameters[parameters.length - 1].isStatic();
  }

  /** The name of a method's parameter. That of a record without leaves is not recorded. */
  public String nameOf(int parameter) {
    for (Parameter leaf : parameters) {
      if (leaf.parameter() == parameter) {
        int dot = leaf.name().indexOf('.');
        return dot < 0 ? leaf.name() : leaf.name().substring(0, dot);
      }
    }
    return "argument " + (parameter + 1);
  }

  public IllegalArgumentException refusal(String argument, String problem) {
    return new IllegalArgumentException(name + ": " + argument + " " + problem);
  }

  /** Refuses an array whose elements have another signature than the kernel was compiled for. */
  public void requireElement(Parameter array, String signature) {
    if (!signature.equals(array.element())) {
      throw outdated(array.name(), array.element(), signature);
    }
  }

  /** For what only shows once the kernel is in use. */
  public DeviceException damaged(String problem) {
    return new DeviceException(
        "the metadata of %s is damaged (%s); rebuild the project from clean"
            .formatted(name, problem));
  }

  public DeviceException outdated(String what, Object compiled, Object found) {
    return new DeviceException(
        "%s was compiled for the layout %s, but %s has %s; rebuild the project from clean"
            .formatted(name, compiled, what, found));
  }

  /** The text of a {@code fault}'s or a {@code print}'s recipe. */
  public String recipe(String list, int n) {
    return values.item(list, n).text(Keys.RECIPE);
  }

  /** Whether the kernel uses that class's code or static data, or initializes it. */
  public boolean namesClass(String binaryName) {
    return values.mentions(binaryName);
  }

  /** Whether the text of some fault or print needs a class from outside the JDK. */
  public boolean reportsUseUserClasses() {
    for (String list : List.of(Keys.FAULTS, Keys.PRINTS)) {
      for (Section item : values.items(list, Keys.RECIPE)) {
        if (Recipe.usesUserClass(Recipe.parse(item.text(Keys.RECIPE)).root())) {
          return true;
        }
      }
    }
    return false;
  }

  /** The text of each frame of a fault's stack trace. */
  public List<String> frames(int fault) {
    List<String> frames = new ArrayList<>();
    while (values.has(Keys.frame(fault, frames.size()))) {
      frames.add(values.text(Keys.frame(fault, frames.size())));
    }
    return frames;
  }
}
