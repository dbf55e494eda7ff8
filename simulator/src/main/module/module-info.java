/** Parses and runs PTX on the CPU. */
module dev.jptx.simulator {
  exports dev.jptx.simulator;
}
