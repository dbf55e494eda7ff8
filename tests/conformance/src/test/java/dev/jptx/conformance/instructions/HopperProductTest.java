package dev.jptx.conformance.instructions;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.conformance.DeviceKind;
import dev.jptx.conformance.Ptx;
import dev.jptx.conformance.Ptxas;
import dev.jptx.conformance.Tags;
import dev.jptx.runtime.driver.Crash;
import dev.jptx.runtime.driver.Driver;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds {@code wgmma} against plain sums, on the simulator and on a Hopper GPU. The host lays the
 * operands out as CuTe does, and the kernel copies them with plain stores, so no mistake in a
 * layout can cancel another. The factors are small integers, so every order of summation gives the
 * same.
 */
class HopperProductTest {
  private static final int THREADS = 128;
  private static final int LINES = 128;
  private static final int LINE_BYTES = 128;
  private static final int STEPS = 4;
  private static final int TILE = LINES * LINE_BYTES;
  private static final int DESCRIPTORS = 2 * TILE;
  private static final int FRAGMENTS = DESCRIPTORS + 16 * STEPS;

  /** A is the lower half of its tile. */
  private static final int FIRST_ROW = 64;

  /** The major order of A is "registers" if it comes from there. */
  private record Variety(String sum, String a, String b, String majorA, String majorB, int sign) {
    String name() {
      return String.join("_", sum, a, b, majorA, majorB);
    }

    int bytes() {
      return a.equals("tf32") ? 4 : a.endsWith("16") ? 2 : 1;
    }

    int registers() {
      return sum.equals("f16") ? 32 : 64;
    }

    boolean takesRegisters() {
      return majorA.equals("registers");
    }
  }

  private static final List<Variety> VARIETIES =
      List.of(
          new Variety("f32", "f16", "f16", "K", "K", 1),
          new Variety("f32", "bf16", "bf16", "MN", "MN", 1),
          new Variety("f16", "f16", "f16", "MN", "K", -1),
          new Variety("f32", "bf16", "bf16", "registers", "MN", -1),
          new Variety("f32", "tf32", "tf32", "K", "K", 1),
          new Variety("f32", "tf32", "tf32", "registers", "K", 1),
          new Variety("f32", "e4m3", "e5m2", "registers", "K", 1),
          new Variety("s32", "s8", "u8", "K", "K", 1),
          new Variety("s32", "u8", "s8", "registers", "K", 1));

  private static final String MODULE =
      VARIETIES.stream().map(HopperProductTest::kernel).collect(joining("", HopperRig.HEADER, ""));

  private static String kernel(Variety variety) {
    return """
        .visible .entry %s(.param .u64 in, .param .u64 out) .reqntid 128 {
          .shared .align 1024 .b8 tiles[32768];
          .reg .pred %%p; .reg .b32 %%t, %%s, %%at, %%r<4>, %%a<16>, %%d<64>;
          .reg .b64 %%in, %%out, %%from, %%base, %%desc<8>;
          ld.param.u64 %%in, [in]; ld.param.u64 %%out, [out]; mov.u32 %%t, %%tid.x; mov.u32 %%s, tiles;
          shl.b32 %%at, %%t, 4;
        FILL:
          mad.wide.u32 %%from, %%at, 1, %%in; ld.global.v4.b32 {%%r0, %%r1, %%r2, %%r3}, [%%from];
          add.u32 %%a0, %%s, %%at; st.shared.v4.b32 [%%a0], {%%r0, %%r1, %%r2, %%r3};
          add.u32 %%at, %%at, 2048; setp.lt.u32 %%p, %%at, 32768; @%%p bra FILL;
          fence.proxy.async.shared::cta; bar.sync 0;
          bfe.u32 %%s, %%s, 4, 14; cvt.u64.u32 %%base, %%s; mad.wide.u32 %%from, %%t, 64, %%in;
          %s
          %s
          wgmma.fence.sync.aligned;
          %s
          wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;
          mad.wide.u32 %%out, %%t, 256, %%out;
          %s
        }
        """
        .formatted(
            variety.name(),
            each(
                2 * STEPS,
                i ->
                    "ld.global.u64 %%desc%s, [%%in+%s]; add.u64 %%desc%1$s, %%desc%1$s, %%base;"
                        .formatted(i, DESCRIPTORS + 8 * i)),
            each(
                4 * STEPS,
                i -> "ld.global.b32 %%a%s, [%%from+%s];".formatted(i, FRAGMENTS + 4 * i)),
            each(STEPS, step -> product(variety, step)),
            each(variety.registers(), i -> "st.global.b32 [%%out+%s], %%d%s;".formatted(4 * i, i)));
  }

  private static String product(Variety variety, int step) {
    String transposeA = variety.takesRegisters() ? "" : variety.majorA.equals("K") ? ", 0" : ", 1";
    return "wgmma.mma_async.sync.aligned.m64n128k%s.%s.%s.%s %s, %s, %%desc%s, %s%s%s;"
        .formatted(
            32 / variety.bytes(),
            variety.sum,
            variety.a,
            variety.b,
            vector("%d", 0, variety.registers()),
            variety.takesRegisters() ? vector("%a", 4 * step, 4) : "%desc" + step,
            STEPS + step,
            Math.min(step, 1),
            variety.sum.equals("s32") ? "" : ", " + variety.sign + ", 1",
            variety.bytes() == 2 ? transposeA + (variety.majorB.equals("K") ? ", 0" : ", 1") : "");
  }

  private static String each(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(joining("\n  "));
  }

  private static String vector(String name, int first, int count) {
    return IntStream.range(first, first + count)
        .mapToObj(i -> name + i)
        .collect(joining(", ", "{", "}"));
  }

  @Test
  @Tag(Tags.TOOLCHAIN)
  void isLegal() {
    Ptxas.assertAssembles(new Ptx("the products", MODULE));
  }

  @ParameterizedTest
  @MethodSource("dev.jptx.conformance.instructions.HopperRig#devices")
  void everyLayoutAndTypeGivesThePlainProduct(DeviceKind kind) throws Crash {
    try (HopperRig rig = new HopperRig(kind)) {
      Driver.Code code = rig.driver.load(MODULE);
      List<Integer> swizzles = List.of(0, 32, 64, 128);
      for (Variety variety : VARIETIES) {
        for (int i = 0; i < swizzles.size(); i++) {
          check(
              rig, code.entry(variety.name()), variety, swizzles.get(i), swizzles.get((i + 1) % 4));
        }
      }
    }
  }

  private static void check(
      HopperRig rig, Driver.Entry entry, Variety variety, int swizzleA, int swizzleB) throws Crash {
    Random random = new Random(swizzleA);
    int depth = LINE_BYTES / variety.bytes();
    int[][] a = factor(random, variety.a, depth);
    int[][] b = factor(random, variety.b, depth);
    ByteBuffer in = HopperRig.buffer(FRAGMENTS + THREADS * 16 * STEPS);
    if (variety.takesRegisters()) {
      putFragments(in, variety, a);
    } else {
      putTile(in, 0, CuteLayout.named(variety.majorA + " " + swizzleA), variety.a, a);
    }
    putTile(in, 1, CuteLayout.named(variety.majorB + " " + swizzleB), variety.b, b);
    long out = rig.upload(HopperRig.buffer(THREADS * 256));
    rig.launch(
        entry, 1, 1, THREADS, 0, HopperRig.buffer(16).putLong(0, rig.upload(in)).putLong(8, out));

    ByteBuffer found = rig.download(out);
    CuteLayout accumulators = CuteLayout.named("D");
    float[] sums = new float[64 * LINES];
    float[] expected = new float[sums.length];
    for (int thread = 0; thread < THREADS; thread++) {
      for (int element = 0; element < LINES / 2; element++) {
        int at = accumulators.at(thread, element);
        sums[at] =
            switch (variety.sum) {
              case "f32" -> found.getFloat(256 * thread + 4 * element) + 0f;
              case "s32" -> (float) found.getInt(256 * thread + 4 * element);
              default -> widen(found.getShort(256 * thread + 2 * element));
            };
        int sum = 0;
        for (int k = 0; k < depth; k++) {
          sum += variety.sign * a[FIRST_ROW + at % 64][k] * b[at / 64][k];
        }
        expected[at] = (float) sum;
      }
    }
    assertThat(sums)
        .as("%s with swizzles %s and %s", variety, swizzleA, swizzleB)
        .isEqualTo(expected);
  }

  private static int[][] factor(Random random, String type, int depth) {
    int least = type.equals("u8") ? 0 : type.equals("s8") ? -128 : -4;
    int bound = type.equals("u8") ? 256 : -least;
    return IntStream.range(0, LINES)
        .mapToObj(line -> random.ints(depth, least, bound).toArray())
        .toArray(int[][]::new);
  }

  /** Writes the {@code index}th tile and its descriptors. CuTe's offsets are those of halves. */
  private static void putTile(
      ByteBuffer in, int index, CuteLayout layout, String type, int[][] values) {
    int bytes = LINE_BYTES / values[0].length;
    for (int line = 0; line < LINES; line++) {
      for (int k = 0; k < values[line].length; k++) {
        put(
            in,
            index * TILE + layout.at(line, k * bytes / 2) + k * bytes % 2,
            type,
            values[line][k]);
      }
    }
    for (int step = 0; step < STEPS; step++) {
      int start = index * TILE + layout.at(index == 0 ? FIRST_ROW : 0, 16 * step);
      in.putLong(DESCRIPTORS + 8 * (index * STEPS + step), layout.descriptor() + start / 16);
    }
  }

  private static void putFragments(ByteBuffer in, Variety variety, int[][] a) {
    int bytes = variety.bytes();
    CuteLayout layout = CuteLayout.named("A " + bytes);
    for (int thread = 0; thread < THREADS; thread++) {
      for (int offset = 0; offset < 16 * STEPS; offset += bytes) {
        int at = layout.at(thread, offset % 16 / bytes);
        int value = a[FIRST_ROW + at % 64][offset / 16 * 32 / bytes + at / 64];
        put(in, FRAGMENTS + 16 * STEPS * thread + offset, variety.a, value);
      }
    }
  }

  private static void put(ByteBuffer in, int offset, String type, int value) {
    int bits = Float.floatToRawIntBits((float) value);
    switch (type) {
      case "tf32" -> in.putInt(offset, value == 0 ? 0 : bits | 0x1fff); // These bits are dropped.
      case "bf16" -> in.putShort(offset, (short) (bits >> 16));
      case "f16" -> in.putShort(offset, (short) narrow(value, 5, 10));
      case "e4m3" -> in.put(offset, (byte) narrow(value, 4, 3));
      case "e5m2" -> in.put(offset, (byte) narrow(value, 5, 2));
      default -> in.put(offset, (byte) value);
    }
  }

  /** A small integer in a format with so many bits of exponent and of fraction. */
  private static int narrow(int value, int exponent, int fraction) {
    float scaled = Math.scalb((float) Math.abs(value), (1 << (exponent - 1)) - 128);
    return (value < 0 ? 1 << (exponent + fraction) : 0)
        | Float.floatToRawIntBits(scaled) >> (23 - fraction);
  }

  /** The value of a finite half, with only one zero. */
  private static float widen(short half) {
    return Math.copySign(Float.intBitsToFloat((half & 0x7fff) << 13) * 0x1p112f, half) + 0f;
  }
}
