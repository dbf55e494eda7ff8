package dev.jptx.conformance.instructions;

import static dev.jptx.conformance.instructions.Form.OPERANDS;
import static dev.jptx.conformance.instructions.Form.RESULTS;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * Writes the kernels of {@code forms.txt}. Besides its operands and results, a form has:
 *
 * <ul>
 *   <li>{@code p}, {@code s}, {@code t} and {@code u}: spare registers of 1, 16, 32 and 64 bits;
 *   <li>{@code %global}, {@code %shared} and {@code %local}: the addresses of 16 bytes of its own;
 *   <li>{@code cells}: the shared bytes of the whole block;
 *   <li>{@code %input}: the address of its operands, 8 bytes each;
 *   <li>{@code bytes}: a parameter of 16 bytes;
 *   <li>{@code fixed}: 8 bytes of constant memory;
 *   <li>{@code %half}: the mask of its half of the warp.
 * </ul>
 */
public final class PtxProbes {
  private PtxProbes() {}

  /** A module with an entry for each form of that target. */
  static String module(int target) {
    return header(target) + forms(target).stream().map(PtxProbes::entry).collect(joining());
  }

  /** A module for each form, whose entry is named {@code probe}. */
  public static List<String> eachAlone() {
    return Table.PTX.stream()
        .map(form -> header(form.target()) + entry(form).replace(form.entry(), "probe"))
        .toList();
  }

  static String header(int target) {
    return ".version %s\n.target sm_%s\n.address_size 64\n.const .b64 fixed = 0x8877665544332211;\n"
        .formatted(target < 80 ? "6.3" : target < 89 ? "7.0" : "8.4", target);
  }

  static List<Integer> targets() {
    return Table.PTX.stream().map(Form::target).distinct().toList();
  }

  static List<Form> forms(int target) {
    return Table.PTX.stream().filter(form -> form.target() == target).toList();
  }

  private static String entry(Form form) {
    return """
        .visible .entry %s(
            .param .align 16 .b8 bytes[16], .param .u64 input, .param .u64 output, .param .u64 spare) {
          .reg .pred p;
          .reg .b16 s;
          .reg .b32 t, %%row, %%shared, %%half;
          .reg .b64 u, %%input, %%output, %%global, %%local;
          .shared .align 32 .b8 cells[%s];
          .local .align 16 .b8 cell[16];
          mov.u32 %%row, %%ctaid.x;
          mov.u32 t, %%tid.x;
          mad.lo.s32 %%row, %%row, %s, t;
          mov.u32 %%shared, cells;
          mad.lo.s32 %%shared, t, 16, %%shared;
          mov.u64 %%local, cell;
          and.b32 t, t, 16;
          shl.b32 %%half, 0xffff, t;
        %s}
        """
        .formatted(
            form.entry(),
            16 * Probe.BLOCK,
            Probe.BLOCK,
            (address("%input", "input", 8 * form.stride())
                    + address("%output", "output", 8 * form.results().size())
                    + address("%global", "spare", 16)
                    + declare(form)
                    + each(form.operands(), PtxProbes::load)
                    + form.code()
                    + each(form.results(), PtxProbes::store))
                .replaceAll("(?<=[;:]) ?", "\n")
                .indent(2));
  }

  private static String address(String register, String parameter, int stride) {
    return "ld.param.u64 u, [%s]; cvta.to.global.u64 u, u; mad.wide.u32 %s, %%row, %s, u;"
        .formatted(parameter, register, stride);
  }

  static String declare(Form form) {
    return declare(OPERANDS, form.operands()) + declare(RESULTS, form.results());
  }

  private static String declare(String names, List<Kind> kinds) {
    return each(
        kinds,
        (kind, i) ->
            ".reg .%s %s;"
                .formatted(kind == Kind.PRED ? "pred" : "b" + kind.width, names.charAt(i)));
  }

  private static String load(Kind kind, int i) {
    return kind == Kind.PRED
        ? "ld.global.b32 t, [%%input+%s]; setp.ne.s32 %s, t, 0;"
            .formatted(8 * i, OPERANDS.charAt(i))
        : "ld.global.b%s %s, [%%input+%s];".formatted(kind.width, OPERANDS.charAt(i), 8 * i);
  }

  private static String store(Kind kind, int i) {
    return kind == Kind.PRED
        ? "selp.b32 t, 1, 0, %s; st.global.b32 [%%output+%s], t;"
            .formatted(RESULTS.charAt(i), 8 * i)
        : "st.global.b%s [%%output+%s], %s;".formatted(kind.width, 8 * i, RESULTS.charAt(i));
  }

  static String each(List<Kind> kinds, BiFunction<Kind, Integer, String> code) {
    return IntStream.range(0, kinds.size())
        .mapToObj(i -> code.apply(kinds.get(i), i))
        .collect(joining());
  }
}
