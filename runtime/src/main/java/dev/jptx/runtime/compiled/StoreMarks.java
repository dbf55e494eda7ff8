package dev.jptx.runtime.compiled;

import dev.jptx.runtime.driver.PtxSignature;
import dev.jptx.runtime.metadata.Metadata.Parameter;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Instruments a kernel's PTX to record which elements of some Java arrays it stores to. Each such
 * array is followed in memory by as many zeros, and a store sets a byte of the corresponding
 * element there.
 *
 * <p>Only the launch knows whether it needs marks. Adding them here costs other launches nothing,
 * and serves kernels of every format.
 */
public final class StoreMarks {
  /** A store to an array, as {@code docs/formats.md} specifies it. */
  private static final Pattern STORE =
      Pattern.compile(
          "^ *(?:@(!?%\\w+) +)?st\\.global(?:\\.v(\\d))?\\.[a-z](\\d+) +\\[(%\\w+)(?:\\+(-?\\d+))?],.*;$",
          Pattern.MULTILINE);

  /** An array that gets marks, and the bytes of one element. */
  public record Marked(Parameter parameter, int size) {}

  private StoreMarks() {}

  static String instrument(String ptx, String entry, List<Marked> arrays) {
    PtxSignature signature = Objects.requireNonNull(PtxSignature.parseAll(ptx).get(entry));
    return STORE
        .matcher(ptx)
        .replaceAll(
            store -> {
              StringBuilder code = new StringBuilder(store.group());
              arrays.forEach(array -> code.append(mark(store, array, signature)));
              return Matcher.quoteReplacement(code.toString());
            });
  }

  /** Which array a store goes to may be known only as it runs, so its address is tested. */
  private static String mark(MatchResult store, Marked array, PtxSignature signature) {
    int lanes = store.group(2) == null ? 1 : Integer.parseInt(store.group(2));
    int last = lanes * Integer.parseInt(store.group(3)) / Byte.SIZE - 1;
    StringBuilder stores = new StringBuilder();
    for (int at = 0; at < last + array.size(); at += array.size()) {
      stores.append(" @%mark st.global.u8 [%mark_at+" + Math.min(at, last) + "], %mark_one;");
    }
    String test =
        store.group(1) == null
            ? "setp.lt.u64 %mark, %mark_offset, %mark_bytes"
            : "setp.lt.and.u64 %mark, %mark_offset, %mark_bytes, " + store.group(1);
    // All on the store's line, so that reports keep their line numbers.
    return """
        { .reg .pred %%mark; .reg .b32 %%mark_length, %%mark_one;
        .reg .b64 %%mark_at, %%mark_offset, %%mark_bytes;
        ld.param.u64 %%mark_offset, [%s];
        cvta.to.global.u64 %%mark_offset, %%mark_offset;
        ld.param.u32 %%mark_length, [%s];
        mul.wide.u32 %%mark_bytes, %%mark_length, %s;
        add.s64 %%mark_at, %s, %s;
        sub.s64 %%mark_offset, %%mark_at, %%mark_offset;
        %s;
        add.s64 %%mark_at, %%mark_at, %%mark_bytes;
        mov.b32 %%mark_one, 1;%s }"""
        .formatted(
            nameAt(signature, array.parameter().offset()),
            nameAt(signature, array.parameter().lengthOffset()),
            array.size(),
            store.group(4),
            Objects.requireNonNullElse(store.group(5), "0"),
            test,
            stores)
        .replace('\n', ' ');
  }

  private static String nameAt(PtxSignature signature, int offset) {
    String declaration =
        signature.slots().stream()
            .filter(slot -> slot.offset() == offset)
            .findFirst()
            .orElseThrow()
            .declaration();
    return declaration.substring(declaration.lastIndexOf(' ') + 1);
  }
}
