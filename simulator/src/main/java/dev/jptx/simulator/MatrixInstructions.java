package dev.jptx.simulator;

import static dev.jptx.simulator.Type.B16;
import static dev.jptx.simulator.Type.B32;
import static dev.jptx.simulator.Type.BF16;
import static dev.jptx.simulator.Type.F16;
import static dev.jptx.simulator.Type.F16X2;
import static dev.jptx.simulator.Type.F32;

/** {@code mma} and {@code ldmatrix}. */
record MatrixInstructions(Statement s, Operands o, Emitter e) {
  void decode() {
    s.required(".sync");
    s.required(".aligned");
    e.meet(Flow.WAIT, "matrix " + e.pc(), new WholeWarp());
    if (s.opcode.equals("mma")) {
      multiply();
    } else {
      load();
    }
  }

  private void multiply() {
    s.required(".m16n8k16");
    s.required(".row");
    s.required(".col");
    Type accumulator = s.type(F32, F16);
    Type factor = accumulator == F32 ? s.type(F16, BF16) : s.type(F16);
    s.type(factor);
    s.type(accumulator);
    Type pair = factor == F16 ? F16X2 : B32;
    Type register = accumulator == F32 ? F32 : F16X2;
    int[] d = results(accumulator == F32 ? 4 : 2);
    e.add(
        new MatrixMultiply(
            factor,
            accumulator,
            fragment(1, 4, pair),
            fragment(2, 2, pair),
            fragment(3, d.length, register),
            d));
    o.writeAll(o.elements(s.operand(0), d.length), register, false, d.clone());
  }

  private int[] fragment(int operand, int registers, Type type) {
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
      halves[i] = new Load(e.target(place, Long.BYTES, halves.length, i, Order.WEAK));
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
