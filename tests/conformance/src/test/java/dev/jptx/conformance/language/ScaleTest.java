package dev.jptx.conformance.language;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jptx.conformance.DeviceKind;
import dev.jptx.conformance.Tags;
import dev.jptx.frontend.Problem;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Generated code far larger than people write: it compiles, or meets the stated limit. */
@Tag(Tags.TOOLCHAIN)
@Tag(Tags.SLOW)
class ScaleTest {
  @TempDir Path folder;

  /** From a size to the members of a class with a method {@code int f0(int x, int y)}. */
  enum Shape {
    LONG_METHOD(
        2000, n -> method(0, repeat(n, i -> "x = x * 31 + (y ^ " + i + ");") + "return x;")),
    MANY_BRANCHES(
        1000,
        n ->
            method(
                0,
                "Box box = new Box();"
                    + repeat(n, i -> "if (x > " + (i % 9) + ") box.value += y; else x++;")
                    + "return box.value;")),
    MANY_LOOPS(
        300,
        n ->
            method(
                0,
                repeat(n, i -> "for (int i = 0; i < (y & 1); i++) x = x * 3 + i;") + "return x;")),
    CALL_CHAIN(
        450,
        n ->
            repeat(n, i -> method(i, "return f" + (i + 1) + "(y, x + " + i + ") ^ x;"))
                + method(n, "return x;")),
    NESTED_BRANCHES(
        150,
        n ->
            method(
                0,
                repeat(n, i -> "if (x != " + i + ") { y += x;")
                    + "y *= 3; }".repeat(n)
                    + "return y;")),
    NESTED_LOOPS(
        40,
        n ->
            method(
                0,
                "Box box = new Box();"
                    + repeat(n, i -> "for (int i# = 0; i# < (y & 1); i#++) {".replace("#", "" + i))
                    + "box.value += x;"
                    + "}".repeat(n)
                    + "return box.value;")),
    DENSE_SWITCH(
        1500,
        n ->
            method(
                0,
                "switch (x) {"
                    + repeat(n, i -> "case " + i + ": return y * " + i * 7 + ";")
                    + "} return 0;")),
    SPARSE_SWITCH(
        1500,
        n ->
            method(
                0,
                "switch (x) {"
                    + repeat(n, i -> "case " + i * i + ": y += " + i + "; break;")
                    + "} return y;"));

    private final int size;

    @SuppressWarnings("ImmutableEnumChecker")
    private final IntFunction<String> members;

    Shape(int size, IntFunction<String> members) {
      this.size = size;
      this.members = members;
    }
  }

  private static String repeat(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(joining("\n"));
  }

  private static String method(int number, String body) {
    return "static int f" + number + "(int x, int y) {\n" + body + "\n}\n";
  }

  private static String source(String members) {
    return """
        class Large {
          static final class Box { int value; }
          @dev.jptx.Kernel static void run(int x, int y, long[] out) { out[0] = f0(x, y); }
          %s
        }
        """
        .formatted(members);
  }

  private Build build(String members) throws IOException {
    return new Build(folder, Map.of("Large", source(members)));
  }

  @ParameterizedTest
  @EnumSource
  void compiles(Shape shape) throws IOException {
    try (Build build = build(shape.members.apply(shape.size))) {
      Case.named(build.load("Large"), "run").assertAgreesOn(DeviceKind.SIMULATOR);
    }
  }

  @Test
  void repeatedHelpersShareTheirCode() throws IOException {
    String body = "return (y & 3) == 3 ? x / (y - 7) : f#(x, y + 1) * 31 + f#(x ^ y, y + 1);";
    try (Build build = build(doubling(body) + method(40, "return x;"))) {
      Case.named(build.load("Large"), "run").assertAgreesOn(DeviceKind.SIMULATOR);
    }
  }

  @Test
  void explodingInliningOfBarriersIsRefused() throws IOException {
    String last = method(40, "dev.jptx.Gpu.barrier(); return x ^ y;");
    assertTooLarge(doubling("return f#(x, y) * f#(y + 1, x);") + last, "instructions");
  }

  @Test
  void aKernelThatNoSizeWouldMendIsNotTriedAgain() throws IOException {
    String calls = doubling("return f#(x, y) * f#(y + 1, x);").replace("f1(x, y)", "count++");
    String last = method(40, "dev.jptx.Gpu.barrier(); return x ^ y;");
    try (Build build = build("static int count;" + calls + last)) {
      assertThat(build.problemsIn("Large")).containsExactly(Problem.HOST_STORE);
    }
  }

  /** Forty methods, of which each calls the next twice. */
  private static String doubling(String body) {
    return repeat(40, i -> method(i, body.replace("#", "" + (i + 1))));
  }

  @Test
  void anEndlessCallChainIsRefused() throws IOException {
    assertTooLarge(Shape.CALL_CHAIN.members.apply(3000), "nested calls");
  }

  private void assertTooLarge(String members, String limit) throws IOException {
    try (Build build = build(members)) {
      assertThat(build.errorsIn("Large"))
          .singleElement()
          .asString()
          .startsWith("[TOO_LARGE]")
          .containsPattern("\\d+ " + limit);
    }
  }
}
