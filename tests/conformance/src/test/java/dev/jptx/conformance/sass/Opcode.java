package dev.jptx.conformance.sass;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The opcodes that the interpreter knows: the names of each, then the modifiers that it knows. */
enum Opcode {
  /** These bring a warp's threads together, which means nothing to one thread. */
  NOP("NOP BSSY BSYNC BREAK BMOV WARPSYNC YIELD", "32 CLEAR RECONVERGENT RELIABLE ALL"),
  EXIT("EXIT", ""),
  BRA("BRA", "U"),
  CALL("CALL", "REL NOINC"),
  RET("RET", "REL NODEC"),
  S2R("S2R S2UR", ""),
  LDC("LDC ULDC LDCU", "U8 S8 U16 S16 64 128"),
  LDG("LDG", "E SYS CONSTANT U8 S8 U16 S16 64 128"),
  STG("STG", "E SYS U8 S8 U16 S16 64 128"),
  ATOMG("ATOMG", "E CAS STRONG GPU"),

  MOV("MOV UMOV R2UR", "64"),
  CS2R("CS2R", "32"),
  HFMA2("HFMA2", "MMA"),
  SEL("SEL USEL FSEL", "64"),
  IADD("IADD IADD3 UIADD3 VIADD UVIADD", "X 64"),
  IMAD("IMAD UIMAD", "MOV IADD SHL U32 WIDE HI X"),
  LEA("LEA ULEA", "HI X SX32"),
  SHF("SHF USHF", "L R W U32 S32 U64 S64 HI"),
  LOP3("LOP3 ULOP3", "LUT"),
  PLOP3("PLOP3 UPLOP3", "LUT"),
  ISETP("ISETP UISETP", "LT LE GT GE EQ NE U32 U64 S64 AND OR XOR EX"),
  IMNMX("IMNMX UIMNMX VIMNMX UVIMNMX VIMNMX3", "U32 S32 U64 S64 RELU"),
  VIADDMNMX("VIADDMNMX", "U32 S32 RELU"),
  IABS("IABS UIABS", ""),
  VABSDIFF("VABSDIFF", "U32"),
  IDP("IDP", "4A S8 U8"),
  PRMT("PRMT UPRMT", ""),
  FLO("FLO UFLO", "U32 SH"),
  POPC("POPC UPOPC", ""),
  BREV("BREV UBREV", ""),
  SGXT("SGXT USGXT", "U32 W"),
  P2R("P2R UP2UR", ""),
  R2P("R2P", ""),

  // A division starts from a reciprocal in floating point.
  I2F("I2F UI2F", "RP U32 U64"),
  MUFU("MUFU", "RCP"),
  F2I("F2I UF2I", "FTZ U32 U64 TRUNC NTZ");

  private static final Map<String, Opcode> BY_NAME = new HashMap<>();

  static {
    for (Opcode opcode : values()) {
      Set.of(opcode.names.split(" ")).forEach(name -> BY_NAME.put(name, opcode));
    }
  }

  private final String names;

  @SuppressWarnings("ImmutableEnumChecker") // It is unmodifiable.
  private final Set<String> modifiers;

  Opcode(String names, String modifiers) {
    this.names = names;
    this.modifiers = Set.of(modifiers.split(" "));
  }

  static Opcode of(Instruction instruction) {
    Opcode opcode = BY_NAME.get(instruction.opcode());
    if (opcode == null || !opcode.modifiers.containsAll(instruction.modifiers())) {
      throw new UnknownInstruction(instruction.mnemonic());
    }
    return opcode;
  }
}
