package dev.jptx.simulator.decoder;

import static dev.jptx.simulator.numeric.PtxType.B16;
import static dev.jptx.simulator.numeric.PtxType.B32;
import static dev.jptx.simulator.numeric.PtxType.BF16;
import static dev.jptx.simulator.numeric.PtxType.E4M3;
import static dev.jptx.simulator.numeric.PtxType.E5M2;
import static dev.jptx.simulator.numeric.PtxType.F16;
import static dev.jptx.simulator.numeric.PtxType.F16X2;
import static dev.jptx.simulator.numeric.PtxType.F32;
import static dev.jptx.simulator.numeric.PtxType.S32;
import static dev.jptx.simulator.numeric.PtxType.S8;
import static dev.jptx.simulator.numeric.PtxType.U8;

import dev.jptx.simulator.memory.MemoryOrder;
import dev.jptx.simulator.numeric.PtxType;
import dev.jptx.simulator.program.Flow;
import dev.jptx.simulator.steps.Load;
import dev.jptx.simulator.steps.MatrixLoad;
import dev.jptx.simulator.steps.MatrixMultiply;
import dev.jptx.simulator.steps.MatrixMultiply.Fragment;
import dev.jptx.simulator.steps.WholeWarp;
import dev.jptx.simulator.syntax.Space;
import dev.jptx.simulator.syntax.Statement;
import java.util.EnumSet;
import java.util.Set;

/** {@code mma} and {@code ldmatrix}. */
record MatrixInstructions(Statement s, Operands o, Emitter e) {
  void decode() {
    s.required(".sync");
    s.required(".aligned");
    e.collective(Flow.WAIT, "matrix " + e.pc(), new WholeWarp());
    if (s.opcode.equals("mma")) {
      multiply();
    } else {
      load();
    }
  }

  private void multiply() {
    boolean ofBytes = s.required(".m16n8k16", ".m16n8k32").equals(".m16n8k32");
    s.required(".row");
    s.required(".col");
    PtxType accumulator = s.type(F32, ofBytes ? S32 : F16);
    Set<PtxType> factors =
        switch (accumulator) {
          case S32 -> EnumSet.of(S8, U8);
          case F16 -> EnumSet.of(F16);
          default -> ofBytes ? EnumSet.of(E4M3, E5M2) : EnumSet.of(F16, BF16);
        };
    PtxType ofA = s.type(factors);
    PtxType ofB = ofBytes ? s.type(factors) : s.type(ofA);
    s.type(accumulator);
    PtxType packed = ofA == F16 ? F16X2 : B32;
    PtxType register = accumulator == F16 ? F16X2 : accumulator;
    int[] d = results(accumulator == F16 ? 2 : 4);
    e.add(
        new MatrixMultiply(
            new Fragment(ofA, fragment(1, 4, packed)),
            new Fragment(ofB, fragment(2, 2, packed)),
            new Fragment(accumulator, fragment(3, d.length, register)),
            d,
            accumulator == S32 && s.has(".satfinite")));
    o.writeAll(o.elements(s.operand(0), d.length), register, false, d.clone());
  }

  private int[] fragment(int operand, int registers, PtxType type) {
    return o.readAll(o.elements(s.operand(operand), registers), type, false);
  }

  private void load() {
    s.required(".m8n8");
    int[] matrices = results(s.required(".x1", ".x2", ".x4").charAt(2) - '0');
    Space space = s.space();
    if (space != Space.SHARED && space != Space.GENERIC)
      throw s.error("ldmatrix reads shared memory");
    s.type(B16);
    Operands.Place place = o.place(1, space);
    Load[] halves = new Load[2];
    for (int i = 0; i < halves.length; i++) {
      halves[i] = new Load(e.target(place, Long.BYTES, halves.length, i, MemoryOrder.WEAK));
      halves[i].destination = e.row("half row " + i);
    }
    e.add(new MatrixLoad(halves, s.has(".trans"), matrices));
    o.writeAll(o.elements(s.operand(0), matrices.length), B32, false, matrices.clone());
  }

  private int[] results(int count) {
    int[] rows = new int[count];
    for (int i = 0; i < count; i++) rows[i] = e.row("fragment " + i);
    return rows;
  }
}
