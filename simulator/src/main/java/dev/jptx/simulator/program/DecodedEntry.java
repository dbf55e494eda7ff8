package dev.jptx.simulator.program;

import dev.jptx.simulator.memory.VariableLayout;
import dev.jptx.simulator.steps.Access;
import dev.jptx.simulator.steps.Collective;
import dev.jptx.simulator.syntax.ParsedModule;
import dev.jptx.simulator.syntax.Routine;
import java.util.List;

/**
 * An entry, decoded. It does not depend on a simulator or a launch.
 *
 * @param ranks each instruction's place in the {@link RunOrder}
 * @param rows the number of register rows
 * @param accesses the number of {@link Access} steps
 * @param cooperative whether the threads of a block or a warp work together
 * @param finelyOrdered whether anything but a barrier of the whole block orders their accesses
 * @param hasBlockScope whether it fences, acquires or releases global memory for a block alone
 * @param asynchronous whether it has clusters, or steps that need their block's asynchronous state
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record DecodedEntry(
    ParsedModule module,
    Routine entry,
    DecodedInstruction[] code,
    int[] ranks,
    int rows,
    List<Preset> presets,
    VariableLayout layout,
    List<Collective> collectives,
    int accesses,
    boolean cooperative,
    boolean finelyOrdered,
    boolean hasBlockScope,
    boolean asynchronous) {
  public Collective collectiveAt(int pc) {
    return collectives.get(code[pc].argument());
  }
}
