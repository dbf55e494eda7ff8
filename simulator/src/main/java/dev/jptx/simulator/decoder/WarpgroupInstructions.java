package dev.jptx.simulator.decoder;

import static dev.jptx.simulator.numeric.PtxType.B16;
import static dev.jptx.simulator.numeric.PtxType.B32;
import static dev.jptx.simulator.numeric.PtxType.B64;
import static dev.jptx.simulator.numeric.PtxType.F16;
import static dev.jptx.simulator.numeric.PtxType.F16X2;
import static dev.jptx.simulator.numeric.PtxType.PRED;
import static dev.jptx.simulator.numeric.PtxType.S32;
import static dev.jptx.simulator.numeric.PtxType.U32;

import dev.jptx.simulator.async.ProductGroups;
import dev.jptx.simulator.async.ProductShape;
import dev.jptx.simulator.async.ProductShape.Element;
import dev.jptx.simulator.async.ProductShape.Factor;
import dev.jptx.simulator.async.ProductStart;
import dev.jptx.simulator.async.RegisterPool;
import dev.jptx.simulator.async.WholeWarpgroup;
import dev.jptx.simulator.memory.MemoryOrder;
import dev.jptx.simulator.numeric.PtxType;
import dev.jptx.simulator.program.Flow;
import dev.jptx.simulator.steps.Access;
import dev.jptx.simulator.steps.MatrixStore;
import dev.jptx.simulator.steps.RegisterFile;
import dev.jptx.simulator.steps.Store;
import dev.jptx.simulator.steps.WholeWarp;
import dev.jptx.simulator.syntax.Literal;
import dev.jptx.simulator.syntax.Space;
import dev.jptx.simulator.syntax.Statement;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** {@code wgmma}, and {@code setmaxnreg} and {@code stmatrix}, which serve it. */
record WarpgroupInstructions(Statement s, Operands o, Emitter e) {
  private static final Pattern SHAPE = Pattern.compile("\\.m64n(\\d{1,3})k(\\d{1,3})");
  private static final Pattern SUM = Pattern.compile("\\.(f16|f32|s32)");
  private static final Pattern FACTOR = Pattern.compile("\\.(f16|bf16|tf32|e4m3|e5m2|s8|u8)");
  private static final int MOST_COLUMNS = 256;

  void decode() {
    s.required(".sync");
    s.required(".aligned");
    boolean warp = s.opcode.equals("stmatrix");
    e.collective(Flow.WAIT, "matrix " + e.pc(), warp ? new WholeWarp() : new WholeWarpgroup());
    if (warp) {
      storeMatrices();
    } else if (s.opcode.equals("setmaxnreg")) {
      resize();
    } else {
      switch (s.required(".mma_async", ".fence", ".commit_group", ".wait_group")) {
        case ".mma_async" -> multiply();
        case ".fence" -> e.add(new ProductGroups(ProductGroups.Action.FENCE, 0));
        case ".commit_group" -> e.add(new ProductGroups(ProductGroups.Action.COMMIT, 0));
        default ->
            e.add(new ProductGroups(ProductGroups.Action.WAIT, s.immediate(0, Integer.MAX_VALUE)));
      }
    }
  }

  private void resize() {
    s.required(".inc", ".dec");
    s.type(U32);
    int registers = s.immediate(0, 256);
    if (registers < 24 || registers % 8 != 0)
      throw s.error("setmaxnreg takes a multiple of 8 from 24 to 256");
    e.await(() -> new RegisterPool.Resize(registers), () -> {});
  }

  private void multiply() {
    if (s.has(".sp")) throw s.error("sparse products are not supported");
    MatchResult size = s.required(SHAPE, "a shape such as .m64n8k16");
    PtxType sum = Objects.requireNonNull(PtxType.named(s.required(SUM, "a type of sums").group()));
    Element a = element();
    Element b = element();
    int n = Integer.parseInt(size.group(1));
    if (n == 0
        || n % 8 != 0
        || n > MOST_COLUMNS
        || Integer.parseInt(size.group(2)) * a.bytes != ProductShape.K_BYTES)
      throw s.error("wgmma has no such shape for these types");
    if (!a.goesWith(b, sum)) throw s.error("wgmma has no such combination of types");

    boolean fromRegisters = o.width(s.operand(1)) > 1;
    boolean transposable = a.bytes == 2;
    int next = 4;
    int signA = sum == S32 ? 1 : sign(next++);
    int signB = sum == S32 ? 1 : sign(next++);
    boolean transposedA = transposable && !fromRegisters && s.immediate(next++, 1) == 1;
    boolean transposedB = transposable && s.immediate(next, 1) == 1;
    ProductShape shape =
        new ProductShape(
            n,
            sum,
            sum == S32 && s.has(".satfinite"),
            new Factor(a, signA, transposedA),
            new Factor(b, signB, transposedB));
    Operands.Place shared = new Operands.Place(Space.SHARED, RegisterFile.UNSET, 0, null);
    e.add(
        new ProductStart(
            shape,
            e.target(shared, 16, 1, 0, MemoryOrder.WEAK),
            o.registers(s.operand(0), shape.registers(), sum == F16 ? F16X2 : sum),
            fromRegisters ? o.registers(s.operand(1), 4, B32) : new int[] {o.in(1, B64)},
            o.in(2, B64),
            o.in(3, PRED)));
  }

  private Element element() {
    String name = s.required(FACTOR, "two types of factors").group(1);
    return Element.valueOf(name.toUpperCase(Locale.ROOT));
  }

  private int sign(int operand) {
    if (s.operand(operand) instanceof Literal literal && Math.abs(literal.bits()) == 1)
      return (int) literal.bits();
    throw s.error("operand " + (operand + 1) + " must be 1 or -1");
  }

  private void storeMatrices() {
    s.required(".m8n8");
    int count = s.required(".x1", ".x2", ".x4").charAt(2) - '0';
    Space space = s.space();
    if (space != Space.SHARED && space != Space.GENERIC)
      throw s.error("stmatrix writes shared memory");
    s.type(B16);
    Operands.Place place = o.place(0, space);
    Store[] halves = new Store[2];
    for (int i = 0; i < halves.length; i++) {
      Access.Target half = e.target(place, Long.BYTES, halves.length, i, MemoryOrder.WEAK);
      halves[i] = new Store(half, e.row("half row " + i), false);
    }
    int[] matrices = o.readAll(o.elements(s.operand(1), count), B32, false);
    e.add(new MatrixStore(halves, s.has(".trans"), matrices));
  }
}
