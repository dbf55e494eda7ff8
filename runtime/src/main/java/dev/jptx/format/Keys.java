package dev.jptx.format;

/** The keys of a kernel's metadata. */
public final class Keys {
  public static final String FORMAT = "format";
  public static final String BUILD = "build";

  // The kernel.
  public static final String CLASS = "class";
  public static final String METHOD = "method";
  public static final String DESCRIPTOR = "descriptor";
  public static final String ENTRY = "entry";
  public static final String TARGET = "target";
  public static final String TARGET_FEATURE = "target.feature";
  public static final String TARGET_LAST = "target.last";
  public static final String SM80 = "sm80";
  public static final String BARRIERS = "barriers";
  public static final String COMMUNICATES = "communicates";
  public static final String NEEDS_PTX = "needsPtx";
  public static final String ONLY_PTX = "onlyPtx";
  public static final String LOOP_FREE = "loopFree";
  public static final String WHOLE_WARPS = "wholeWarps";
  public static final String BLOCK = "block";
  public static final String CLUSTER = "cluster";
  public static final String SHARED_BYTES = "shared.bytes";
  public static final String PARAMETER_BYTES = "bytes";

  // Hidden parameters.
  public static final String GROUPS_OFFSET = "groups.offset";
  public static final String LAUNCHED_OFFSET = "launched.offset";
  public static final String STATUS_OFFSET = "status.offset";
  public static final String OUTPUT_OFFSET = "output.offset";
  public static final String TAG_OFFSET = "tag.offset";

  // Lists, which count from 0 and end at the first missing number.
  public static final String FAST_ENTRIES = "variant";
  public static final String ARGUMENTS = "argument";
  public static final String STATICS = "static";
  public static final String INITIALIZERS = "initializer";
  public static final String GUARDS = "guard";
  public static final String TENSOR_MAPS = "tensorMap";
  public static final String FAULTS = "fault";
  public static final String PRINTS = "print";

  // Fields of a fast entry, beside ENTRY and BLOCK.
  public static final String TEST = "test";
  public static final String REASONS = "reasons";
  public static final String IDS = "ids";
  public static final String IDS_Y = "ids.y";
  public static final String INFALLIBLE = "infallible";

  // Fields of an argument, and of static data beside CLASS.
  public static final String NAME = "name";
  public static final String PARAMETER = "parameter";
  public static final String PATH = "path";
  public static final String BITS = "bits";
  public static final String READING = "reading";
  public static final String TYPE = "type";
  public static final String CLASSES = "classes";
  public static final String METHODS = "methods";

  public static final String OFFSET = "offset";
  public static final String SIZE = "size";
  public static final String LENGTH_OFFSET = "length.offset";
  public static final String LENGTH_SIZE = "length.size";
  public static final String ELEMENT = "element";
  public static final String READ = "read";
  public static final String WRITTEN = "written";

  // Fields of a guard, beside OFFSET.
  public static final String AXIS = "axis";

  // Fields of a tensor map, beside OFFSET.
  public static final String ARRAY = "array";
  public static final String BOX_ROWS = "boxRows";

  // Fields of static data alone.
  public static final String FINAL = "final";
  public static final String EXPECTED = "expected";
  public static final String EXPECTED_OFFSET = "expected.offset";

  // A field of static data of format 1.
  public static final String PRESENCE = "presence";

  // Fields of a fault or a print.
  public static final String RECIPE = "recipe";

  // The list of fingerprints, and the fields of one beside CLASS.
  public static final String CODE = "code";
  public static final String CODE_RUNTIME = "code.runtime";
  public static final String MEMBER = "member";
  public static final String CHECKSUM = "checksum";
  public static final String PARTS = "parts";
  public static final String MEANING = "meaning";
  public static final String MENTIONS = "mentions";

  // Fields of a fingerprint of format 1.
  public static final String FROM = "from";
  public static final String MENTION = "mention";

  private Keys() {}

  /** The key of a field of a list's nth item. */
  public static String of(String list, int n, String field) {
    // Not +, whose first use takes milliseconds.
    return String.join(".", list, Integer.toString(n), field);
  }

  /** The most threads along axis 0, 1 or 2. */
  public static String limit(int axis) {
    return "limit.".concat("xyz".substring(axis, axis + 1));
  }

  /** A frame of a fault's stack trace, whose innermost has depth 0. */
  public static String frame(int fault, int depth) {
    return of(FAULTS, fault, "frame.".concat(Integer.toString(depth)));
  }
}
