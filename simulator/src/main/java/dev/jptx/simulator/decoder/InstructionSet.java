package dev.jptx.simulator.decoder;

import dev.jptx.simulator.numeric.PtxType;
import dev.jptx.simulator.syntax.Statement;

/** Sends each instruction that does not jump to the table that gives its meaning. */
final class InstructionSet {
  private InstructionSet() {}

  static void decode(Statement s, Operands o, Emitter e) {
    switch (s.opcode) {
      case "mov",
          "ld",
          "ldu",
          "st",
          "atom",
          "red",
          "cvta",
          "isspacep",
          "mapa",
          "getctarank",
          "prefetch",
          "prefetchu",
          "createpolicy" ->
          new DataInstructions(s, o, e).decode();
      case "cp" -> new AsyncCopyInstructions(s, o, e).decode();
      case "mma", "ldmatrix" -> new MatrixInstructions(s, o, e).decode();
      case "mbarrier" -> new MbarrierInstructions(s, o, e).decode();
      case "wgmma", "setmaxnreg", "stmatrix" -> new WarpgroupInstructions(s, o, e).decode();
      case "cvt" -> new ConversionInstructions(s, o, e).decode();
      case "set", "setp", "selp", "slct", "testp" -> new ComparisonInstructions(s, o, e).decode();
      case "and",
          "or",
          "xor",
          "not",
          "cnot",
          "lop3",
          "shl",
          "shr",
          "shf",
          "popc",
          "clz",
          "brev",
          "bfind",
          "bfe",
          "bfi",
          "bmsk",
          "szext",
          "fns",
          "prmt" ->
          new BitInstructions(s, o, e).decode();
      case "bar",
          "barrier",
          "shfl",
          "vote",
          "match",
          "redux",
          "elect",
          "griddepcontrol",
          "activemask",
          "membar",
          "fence",
          "nanosleep" ->
          new SyncInstructions(s, o, e).decode();
      case "addc", "subc", "madc", "rem", "mul24", "mad24", "sad", "dp4a", "dp2a" ->
          new IntegerInstructions(s, o, e).decode();
      case "fma", "rcp", "sqrt", "rsqrt", "sin", "cos", "lg2", "ex2", "tanh", "copysign" ->
          new FloatInstructions(s, o, e).decode();
      case "add", "sub", "mul", "mad", "div", "abs", "neg", "min", "max" -> {
        PtxType type = s.peekType();
        if (type != null && type.isFloat()) {
          new FloatInstructions(s, o, e).decode();
        } else {
          new IntegerInstructions(s, o, e).decode();
        }
      }
      default -> throw s.error("unknown or unsupported instruction " + s.opcode);
    }
  }
}
