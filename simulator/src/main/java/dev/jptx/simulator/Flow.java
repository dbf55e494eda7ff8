package dev.jptx.simulator;

/** What the lanes that ran an instruction do next. */
enum Flow {
  NEXT,
  JUMP,
  EXIT,
  TRAP,
  /** Join a collective and go on. */
  ARRIVE,
  /** Join a collective and stay until it is complete. */
  WAIT
}
