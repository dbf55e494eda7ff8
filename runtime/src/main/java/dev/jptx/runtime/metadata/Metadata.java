package dev.jptx.runtime.metadata;

import dev.jptx.DeviceException;
import dev.jptx.Dim3;
import dev.jptx.format.Keys;
import dev.jptx.format.Reading;
import dev.jptx.format.StoredType;
import dev.jptx.format.TableContents;
import dev.jptx.runtime.element.Element;
import dev.jptx.simulator.TiledTensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * What the compiler recorded about a kernel, as {@code docs/formats.md} specifies it. A missing or
 * malformed value is an {@link IllegalArgumentException}.
 */
public final class Metadata {
  /** The offset of what the kernel does not have. */
  public static final int ABSENT = -1;

  private static final int MOST_BYTES = 32764;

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

  final boolean barriers;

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
  private final Properties values;

  Metadata(Properties values) {
    this.values = values;
    className = text(Keys.CLASS);
    method = text(Keys.METHOD);
    name = String.join(".", className, method);
    entry = text(Keys.ENTRY);
    target = number(Keys.TARGET);
    targetFeature = values.getProperty(Keys.TARGET_FEATURE, "");
    barriers = flag(Keys.BARRIERS);
    communicates = flag(Keys.COMMUNICATES);
    needsPtx = flag(Keys.NEEDS_PTX);
    onlyPtx = flag(Keys.ONLY_PTX);
    lastTarget = number(Keys.TARGET_LAST, Integer.MAX_VALUE);
    cluster = Math.max(1, number(Keys.CLUSTER, 1));
    loopFree = flag(Keys.LOOP_FREE);
    wholeWarps = flag(Keys.WHOLE_WARPS);
    block = values.containsKey(Keys.BLOCK) ? dimensions(text(Keys.BLOCK)) : null;
    threadLimits = new long[] {limit(0), limit(1), limit(2)};
    bytes = within(Keys.PARAMETER_BYTES, 0, MOST_BYTES);
    staticShared = number(Keys.SHARED_BYTES, 0);
    hasSm80 = flag(Keys.SM80);
    boolean groups = false;
    boolean launched = false;
    for (int n = 0; values.containsKey(Keys.of(Keys.FAST_ENTRIES, n, Keys.ENTRY)); n++) {
      Precondition test = new Precondition(text(Keys.of(Keys.FAST_ENTRIES, n, Keys.TEST)), bytes);
      String ownBlock = Keys.of(Keys.FAST_ENTRIES, n, Keys.BLOCK);
      IdCoverage coverage =
          new IdCoverage(
              Math.max(1, number(Keys.of(Keys.FAST_ENTRIES, n, Keys.IDS), 1)),
              Math.max(1, number(Keys.of(Keys.FAST_ENTRIES, n, Keys.IDS_Y), 1)),
              values.containsKey(ownBlock) ? dimensions(text(ownBlock)) : null);
      fastEntries.add(
          new FastEntry(
              text(Keys.of(Keys.FAST_ENTRIES, n, Keys.ENTRY)),
              test,
              values.getProperty(Keys.of(Keys.FAST_ENTRIES, n, Keys.REASONS), ""),
              coverage,
              flag(Keys.of(Keys.FAST_ENTRIES, n, Keys.INFALLIBLE))));
      if (coverage.block() != null && !isPositive(coverage.block())) {
        throw new IllegalArgumentException("its " + ownBlock + " is " + text(ownBlock));
      }
      groups |= coverage.block() == null && coverage.idsX() > 1;
      launched |= coverage.block() != null || coverage.idsY() > 1;
    }
    for (int n = 0; values.containsKey(Keys.of(Keys.GUARDS, n, Keys.AXIS)); n++) {
      guards.add(
          new Guard(
              within(Keys.of(Keys.GUARDS, n, Keys.AXIS), 0, 2),
              number(Keys.of(Keys.GUARDS, n, Keys.OFFSET))));
    }
    launchedOffset = launched ? offset(Keys.LAUNCHED_OFFSET, 5 * Integer.BYTES) : ABSENT;
    groupsOffset = groups ? offset(Keys.GROUPS_OFFSET, Integer.BYTES) : ABSENT;
    List<Parameter> all = new ArrayList<>();
    int arguments = 0;
    for (int n = 0; values.containsKey(Keys.of(Keys.ARGUMENTS, n, Keys.NAME)); n++) {
      int parameter = within(Keys.of(Keys.ARGUMENTS, n, Keys.PARAMETER), 0, MOST_BYTES);
      boolean isHostData = values.containsKey(Keys.of(Keys.ARGUMENTS, n, Keys.READING));
      all.add(
          slot(
              Keys.ARGUMENTS,
              n,
              text(Keys.of(Keys.ARGUMENTS, n, Keys.NAME)),
              parameter,
              isHostData ? source(Keys.ARGUMENTS, n, "") : null));
      arguments = Math.max(arguments, parameter + 1);
    }
    for (int n = 0; values.containsKey(Keys.of(Keys.STATICS, n, Keys.CLASS)); n++) {
      String owner = text(Keys.of(Keys.STATICS, n, Keys.CLASS));
      String named = staticName(owner, text(Keys.of(Keys.STATICS, n, Keys.PATH)));
      finalSlots.set(all.size(), flag(Keys.of(Keys.STATICS, n, Keys.FINAL)));
      if (values.containsKey(Keys.of(Keys.STATICS, n, Keys.EXPECTED))) {
        expectedTables.add(expected(n, all.size()));
      }
      all.add(slot(Keys.STATICS, n, named, ABSENT, source(Keys.STATICS, n, owner)));
    }
    parameters = all.toArray(new Parameter[0]);
    for (int n = 0; values.containsKey(Keys.of(Keys.TENSOR_MAPS, n, Keys.OFFSET)); n++) {
      tensorMaps.add(
          new MapSlot(
              offset(Keys.of(Keys.TENSOR_MAPS, n, Keys.OFFSET), TiledTensor.MAP_BYTES),
              within(
                  Keys.of(Keys.TENSOR_MAPS, n, Keys.ARRAY), 0, all.size() - 1 - MapSlot.COMPONENTS),
              number(Keys.of(Keys.TENSOR_MAPS, n, Keys.BOX_ROWS))));
    }
    argumentCount = arguments;
    wholeArguments = new int[arguments];
    Arrays.fill(wholeArguments, ABSENT);
    for (int i = 0; i < parameters.length; i++) {
      if (parameters[i].isWholeArgument()) {
        wholeArguments[parameters[i].parameter()] = i;
      }
    }
    for (int n = 0; values.containsKey(Keys.of(Keys.INITIALIZERS, n, Keys.CLASS)); n++) {
      String flag = Keys.of(Keys.INITIALIZERS, n, Keys.OFFSET);
      initializers.add(
          new Initializer(
              text(Keys.of(Keys.INITIALIZERS, n, Keys.CLASS)),
              values.containsKey(flag) ? offset(flag, 1) : ABSENT));
    }
    statusOffset =
        values.containsKey(Keys.STATUS_OFFSET) ? offset(Keys.STATUS_OFFSET, Long.BYTES) : ABSENT;
    outputOffset =
        values.containsKey(Keys.OUTPUT_OFFSET) ? offset(Keys.OUTPUT_OFFSET, Long.BYTES) : ABSENT;
    tagOffset =
        statusOffset == ABSENT && outputOffset == ABSENT
            ? ABSENT
            : offset(Keys.TAG_OFFSET, Integer.BYTES);
  }

  private Expected expected(int n, int slot) {
    List<Long> contents = new ArrayList<>();
    for (String number :
        text(Keys.of(Keys.STATICS, n, Keys.EXPECTED)).split(TableContents.SEPARATOR, -1)) {
      contents.add(Long.parseLong(number));
    }
    return new Expected(slot, offset(Keys.of(Keys.STATICS, n, Keys.EXPECTED_OFFSET), 1), contents);
  }

  private Source source(String list, int n, String owner) {
    Reading unstated = flag(Keys.of(list, n, Keys.PRESENCE)) ? Reading.CLASS : Reading.VALUE;
    String reading = values.getProperty(Keys.of(list, n, Keys.READING), unstated.name());
    return new Source(
        owner,
        Reading.valueOf(reading.toUpperCase(Locale.ROOT)),
        values.getProperty(Keys.of(list, n, Keys.TYPE), ""),
        names(Keys.of(list, n, Keys.CLASSES)),
        names(Keys.of(list, n, Keys.METHODS)));
  }

  private List<String> names(String key) {
    return values.containsKey(key) ? List.of(text(key).split(",", -1)) : List.of();
  }

  /** Such as {@code com.example.Scene.LIGHTS[i].x}. */
  private static String staticName(String owner, String path) {
    StringBuilder named = new StringBuilder(owner);
    for (String step : path.split("/", -1)) {
      named.append(Reading.spell(step));
    }
    return named.toString();
  }

  private Parameter slot(
      String list, int n, String slotName, int parameter, @Nullable Source source) {
    int lengthSize = number(Keys.of(list, n, Keys.LENGTH_SIZE), 0);
    int size =
        within(Keys.of(list, n, Keys.SIZE), lengthSize == 0 ? 0 : Long.BYTES, 2 * Long.BYTES);
    return new Parameter(
        slotName,
        parameter,
        values.getProperty(Keys.of(list, n, Keys.PATH), ""),
        offset(Keys.of(list, n, Keys.OFFSET), size),
        size,
        number(Keys.of(list, n, Keys.BITS), 0),
        lengthSize == 0 ? ABSENT : offset(Keys.of(list, n, Keys.LENGTH_OFFSET), lengthSize),
        lengthSize,
        lengthSize == 0 ? "" : text(Keys.of(list, n, Keys.ELEMENT)),
        flag(Keys.of(list, n, Keys.READ)),
        lengthSize != 0 && flag(Keys.of(list, n, Keys.WRITTEN)),
        source);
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

  public void requireElement(Parameter array, Element element) {
    if (!element.signature().equals(array.element())) {
      throw outdated(array.name(), array.element(), element.signature());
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
    return text(Keys.of(list, n, Keys.RECIPE));
  }

  /** Whether the kernel uses that class's code or static data, or initializes it. */
  public boolean namesClass(String binaryName) {
    return values.containsValue(binaryName);
  }

  /** Whether the text of some fault or print needs a class from outside the JDK. */
  public boolean reportsUseUserClasses() {
    for (String list : List.of(Keys.FAULTS, Keys.PRINTS)) {
      for (int n = 0; values.containsKey(Keys.of(list, n, Keys.RECIPE)); n++) {
        if (Recipe.usesUserClass(Recipe.parse(recipe(list, n)).root())) {
          return true;
        }
      }
    }
    return false;
  }

  /** A fault's stack trace. */
  public StackTraceElement[] frames(int n) {
    List<StackTraceElement> frames = new ArrayList<>();
    String frame;
    while ((frame = values.getProperty(Keys.frame(n, frames.size()))) != null) {
      String[] parts = frame.split("/", 3);
      int slash = parts.length < 3 ? -1 : parts[2].lastIndexOf('/');
      if (slash < 0 || !parts[2].substring(slash + 1).matches("\\d{1,9}")) {
        throw damaged("it has the frame " + frame);
      }
      int line = Integer.parseInt(parts[2].substring(slash + 1));
      frames.add(frame(parts[0], parts[1], parts[2].substring(0, slash), line));
    }
    return frames.toArray(new StackTraceElement[0]);
  }

  /** A frame whose file is empty, and whose line is 0, if unknown. */
  public static StackTraceElement frame(String className, String method, String file, int line) {
    return new StackTraceElement(
        className, method, file.isEmpty() ? null : file, line == 0 ? -1 : line);
  }

  private static Dim3 dimensions(String text) {
    String[] sizes = text.split(",", -1);
    if (sizes.length != 3) {
      throw new IllegalArgumentException("its block is " + text);
    }
    return new Dim3(
        Integer.parseInt(sizes[0]), Integer.parseInt(sizes[1]), Integer.parseInt(sizes[2]));
  }

  private static boolean isPositive(Dim3 block) {
    return block.x() > 0 && block.y() > 0 && block.z() > 0;
  }

  private boolean flag(String key) {
    return Boolean.parseBoolean(values.getProperty(key));
  }

  private long limit(int axis) {
    String key = Keys.limit(axis);
    return values.containsKey(key) ? Long.parseLong(text(key)) : Long.MAX_VALUE;
  }

  /** Of so many bytes in the parameter buffer. */
  private int offset(String key, int size) {
    return within(key, 0, bytes - size);
  }

  private int within(String key, int least, int most) {
    int value = number(key);
    if (value < least || value > most) {
      throw new IllegalArgumentException("its " + key + " is " + value);
    }
    return value;
  }

  private int number(String key, int otherwise) {
    return values.containsKey(key) ? number(key) : otherwise;
  }

  private int number(String key) {
    return number(values, key);
  }

  static int number(Properties values, String key) {
    try {
      return Integer.parseInt(values.getProperty(key));
    } catch (NumberFormatException e) {
      String text = values.getProperty(key);
      throw new IllegalArgumentException(
          text == null ? "it has no " + key : "its " + key + " is " + text, e);
    }
  }

  private String text(String key) {
    String value = values.getProperty(key);
    if (value == null) {
      throw new IllegalArgumentException("it has no " + key);
    }
    return value;
  }
}
