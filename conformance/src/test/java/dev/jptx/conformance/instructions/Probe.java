package dev.jptx.conformance.instructions;

import static java.util.stream.Collectors.joining;

import dev.jptx.Device;
import dev.jptx.Grid;
import dev.jptx.LongArray;
import dev.jptx.PtxModule;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.zip.CRC32;

/**
 * A kernel that applies a form to rows of operands, a thread for each row. Besides its operands and
 * results, a form has:
 *
 * <ul>
 *   <li>{@code p}, {@code s}, {@code t} and {@code u}: spare registers of 1, 16, 32 and 64 bits;
 *   <li>{@code %global}, {@code %shared} and {@code %local}: the addresses of 16 bytes of its own;
 *   <li>{@code cells}: the shared bytes of the whole block;
 *   <li>{@code %input}: the address of its operands, 8 bytes each;
 *   <li>{@code bytes}: a parameter of 16 bytes;
 *   <li>{@code %half}: the mask of its half of the warp.
 * </ul>
 */
final class Probe {
  private static final int BLOCK = 128;
  private static final int WARP = 32;
  private static final String OPERANDS = "abcdefghij";
  private static final String RESULTS = "xyzw";
  private static final byte[] BYTES = {
    1, 2, 3, 4, -5, -6, -7, -8, -9, -10, 11, -12, 13, 14, 15, -16
  };

  /** A vote says little unless some warps are all of one mind, or nearly. */
  private static final double[] SHARES_OF_TRUE = {0, 0.03, 0.5, 0.5, 0.97, 1};

  final Form form;
  final int rows;
  private final int pairs;
  private final long[] operands;

  /** The operands depend on nothing but their kinds. */
  Probe(Form form) {
    this.form = form;
    pairs =
        form.operands().stream()
            .limit(2)
            .mapToInt(kind -> kind.edges().length)
            .reduce(1, Math::multiplyExact);
    int drawn = form.tolerance().isPresent() ? 32768 : form.ptx().contains("[") ? 512 : 4096;
    rows = (pairs + drawn) / BLOCK * BLOCK;
    operands = new long[rows * stride(form)];
    Random random = new Random(0);
    int period = 1;
    for (int i = 0; i < form.operands().size(); i++) {
      Kind kind = form.operands().get(i);
      for (int row = 0; row < rows; row += WARP) {
        double share = SHARES_OF_TRUE[random.nextInt(SHARES_OF_TRUE.length)];
        for (int lane = row; lane < row + WARP; lane++) {
          operands[lane * stride(form) + i] =
              kind != Kind.PRED ? kind.draw(random) : random.nextDouble() < share ? 1 : 0;
        }
      }
      period = i < 2 ? putEdges(i, period) : period;
    }
  }

  /** The first rows pair each edge of the first operand with each of the second. */
  private int putEdges(int operand, int period) {
    long[] edges = form.operands().get(operand).edges();
    for (int row = 0; row < pairs; row++) {
      operands[row * stride(form) + operand] = edges[row / period % edges.length];
    }
    return period * edges.length;
  }

  long operand(int row, int index) {
    return operands[row * stride(form) + index];
  }

  /** Each row's results in turn. They are 0 for a thread that has exited. */
  long[] run(Device device, PtxModule module) {
    try (LongArray input = device.longs(operands);
        LongArray output = device.longs(new long[rows * form.results().size()]);
        LongArray cells = device.longs(2L * rows)) {
      module
          .kernel(entryOf(form))
          .launch(
              Grid.blocks(rows / BLOCK).blockSize(BLOCK).sharedBytes(48),
              BYTES,
              input,
              output,
              cells);
      return output.toArray();
    }
  }

  /** Stands for all of {@link #run}'s results, whichever NaNs they hold. */
  String digest(long[] results) {
    ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * results.length);
    for (int i = 0; i < results.length; i++) {
      bytes.putLong(form.results().get(i % form.results().size()).canonical(results[i]));
    }
    CRC32 checksum = new CRC32();
    checksum.update(bytes.flip());
    return "%08x".formatted(checksum.getValue());
  }

  /** Words in a row, which is aligned for any vector. */
  private static int stride(Form form) {
    return Math.max(2, (form.operands().size() + 1) & -2);
  }

  private static String entryOf(Form form) {
    return "form" + Form.ALL.indexOf(form);
  }

  /** A module with an entry for each form of that target. */
  static String module(int target) {
    return header(target) + Form.of(target).stream().map(Probe::entry).collect(joining());
  }

  static String header(int target) {
    return ".version %s\n.target sm_%s\n.address_size 64\n"
        .formatted(target < 80 ? "6.3" : "7.0", target);
  }

  static List<Integer> targets() {
    return Form.ALL.stream().map(Form::target).distinct().toList();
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
            entryOf(form),
            16 * BLOCK,
            BLOCK,
            (address("%input", "input", 8 * stride(form))
                    + address("%output", "output", 8 * form.results().size())
                    + address("%global", "spare", 16)
                    + declare(OPERANDS, form.operands())
                    + declare(RESULTS, form.results())
                    + each(form.operands(), Probe::load)
                    + form.ptx()
                    + each(form.results(), Probe::store))
                .replaceAll("(?<=[;:]) ?", "\n")
                .indent(2));
  }

  private static String address(String register, String parameter, int stride) {
    return "ld.param.u64 u, [%s]; cvta.to.global.u64 u, u; mad.wide.u32 %s, %%row, %s, u;"
        .formatted(parameter, register, stride);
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

  private static String each(List<Kind> kinds, BiFunction<Kind, Integer, String> code) {
    return IntStream.range(0, kinds.size())
        .mapToObj(i -> code.apply(kinds.get(i), i))
        .collect(joining());
  }
}
