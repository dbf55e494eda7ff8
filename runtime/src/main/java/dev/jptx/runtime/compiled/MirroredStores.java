package dev.jptx.runtime.compiled;

import dev.jptx.runtime.device.Region;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Instruments a kernel's PTX to show which elements it stores to. A mirrored allocation has two
 * halves, and each store to the first is repeated in the second. Each entry gets two more
 * parameters for each such allocation: its address, and the bytes of a half.
 *
 * <p>Only the launch knows whether it needs this. Adding it here costs other launches nothing, and
 * serves kernels of every format.
 */
public final class MirroredStores {
  /** The bytes of a half are a multiple of this, so that the widest store stays aligned. */
  public static final int ALIGNMENT = 16;

  private static final Pattern PARAMETERS =
      Pattern.compile("^\\.visible \\.entry [^(]*\\([^)]*", Pattern.MULTILINE);

  /** A store to an array, as {@code docs/formats.md} specifies it. */
  private static final Pattern STORE =
      Pattern.compile(
          "^ *(?:@(?<guard>!?%\\w+) +)?(?<opcode>st\\.global(?:\\.v\\d)?\\.[a-z]\\d+)"
              + " +\\[(?<base>%\\w+)(?:\\+(?<offset>-?\\d+))?],(?<value>.*);$",
          Pattern.MULTILINE);

  private MirroredStores() {}

  /** For so many allocations. No line is added, so reports keep their line numbers. */
  static String instrument(String ptx, int allocations) {
    StringBuilder parameters = new StringBuilder("$0");
    for (int n = 0; n < allocations; n++) {
      parameters.append(", .param .u64 mirrored%s, .param .u64 mirrored%1$s_half".formatted(n));
    }
    Matcher store = STORE.matcher(PARAMETERS.matcher(ptx).replaceAll(parameters.toString()));
    StringBuilder result = new StringBuilder();
    while (store.find()) {
      store.appendReplacement(result, "$0");
      for (int n = 0; n < allocations; n++) {
        result.append(repeat(store, n));
      }
    }
    return store.appendTail(result).toString();
  }

  /** Which array a store goes to may be known only as it runs, so its address is tested. */
  private static String repeat(Matcher store, int allocation) {
    String guard = store.group("guard");
    return """
        { .reg .pred %%mirror; .reg .b64 %%mirror_at, %%mirror_offset, %%mirror_half;
        ld.param.u64 %%mirror_offset, [mirrored%s];
        ld.param.u64 %%mirror_half, [mirrored%1$s_half];
        cvta.to.global.u64 %%mirror_offset, %%mirror_offset;
        add.s64 %%mirror_at, %s, %s;
        sub.s64 %%mirror_offset, %%mirror_at, %%mirror_offset;
        setp.lt%s.u64 %%mirror, %%mirror_offset, %%mirror_half%s;
        add.s64 %%mirror_at, %%mirror_at, %%mirror_half;
        @%%mirror %s [%%mirror_at],%s; }"""
        .formatted(
            allocation,
            store.group("base"),
            Objects.requireNonNullElse(store.group("offset"), "0"),
            guard == null ? "" : ".and",
            guard == null ? "" : ", " + guard,
            store.group("opcode"),
            store.group("value"))
        .replace('\n', ' ');
  }

  /** The queue's parameter buffer, with the added parameters after the kernel's {@code bytes}. */
  static ParameterBuffer pack(DriverQueue queue, int bytes, List<Region> allocations) {
    int start = (bytes + Long.BYTES - 1) & -Long.BYTES;
    ParameterBuffer buffer = queue.parameters(start + 2 * Long.BYTES * allocations.size());
    for (int n = 0; n < allocations.size(); n++) {
      int at = start + 2 * Long.BYTES * n;
      buffer.put(at, Long.BYTES, allocations.get(n).address());
      buffer.put(at + Long.BYTES, Long.BYTES, allocations.get(n).bytes() / 2);
    }
    return buffer;
  }
}
