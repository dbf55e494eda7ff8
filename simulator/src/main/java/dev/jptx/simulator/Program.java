package dev.jptx.simulator;

import java.util.List;

/**
 * An entry, decoded. It does not depend on a simulator or a launch.
 *
 * @param ranks each instruction's place in the {@link RunOrder}
 * @param rows the number of register rows
 * @param accesses the number of {@link Access} steps
 * @param cooperative whether the threads of a block or a warp work together
 * @param finelyOrdered whether anything but a barrier of the whole block orders their accesses
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Program(
    Instruction[] code,
    int[] ranks,
    int rows,
    List<Preset> presets,
    Layout layout,
    List<Collective> collectives,
    int accesses,
    boolean cooperative,
    boolean finelyOrdered) {
  Collective collectiveAt(int pc) {
    return collectives.get(code[pc].argument());
  }
}
