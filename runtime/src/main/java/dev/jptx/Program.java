package dev.jptx;

import dev.jptx.driver.Crash;
import dev.jptx.driver.Driver;
import dev.jptx.simulator.SimulationException;
import dev.jptx.simulator.SimulationException.Side;
import dev.jptx.spi.KernelStub;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * An entry, and what it takes to word its crashes in the user's terms.
 *
 * @param parameters the names of its {@link Arguments}
 * @param stub null for PTX from elsewhere
 */
record Program(
    Driver.Entry entry, String name, List<String> parameters, @Nullable KernelStub stub) {

  KernelException explain(Crash crash, Arguments arguments) {
    if (!(crash.getCause() instanceof SimulationException report)) {
      return new KernelException(
          name, null, null, new StackTraceElement[0], String.valueOf(crash.getMessage()), null);
    }
    Side side = report.side();
    StringBuilder problem = new StringBuilder(report.problem());
    if (report.memory().isPresent()) {
      problem.append(", on ").append(describe(report.memory().get(), arguments));
    }
    if (stub == null || side.sourceLine() == 0) {
      problem.append(" (PTX line %s: %s)".formatted(side.line(), side.instruction()));
    }
    KernelException.Party other = null;
    if (report.other().isPresent()) {
      Side second = report.other().get();
      other = party(second);
      problem.append(
          second.action() == SimulationException.Action.NONE
                  || side.action() == SimulationException.Action.NONE
              ? "; the other side is " + other
              : "; this thread %s it, and %s %s it".formatted(verb(side), other, verb(second)));
    }
    return new KernelException(name, party(side), other, problem.toString());
  }

  private static String verb(Side side) {
    return side.action() == SimulationException.Action.READ ? "reads" : "writes";
  }

  private KernelException.Party party(Side side) {
    List<StackTraceElement> lines = List.of();
    if (side.sourceLine() != 0) {
      lines =
          List.of(
              stub == null
                  ? Metadata.frame("ptx", name, side.sourceFile(), side.sourceLine())
                  : LineTables.frame(stub, side.sourceFile(), side.sourceLine()));
    }
    return new KernelException.Party(position(side.block()), position(side.thread()), lines);
  }

  private static Dim3 position(dev.jptx.simulator.Dim3 position) {
    return new Dim3(position.x(), position.y(), position.z());
  }

  /** A global address is named by every argument that holds it: {@code x[3] = y[1]}. */
  private String describe(SimulationException.Memory memory, Arguments arguments) {
    StringJoiner elements = new StringJoiner(" = ").setEmptyValue(memory.toString());
    if (memory instanceof SimulationException.Global global) {
      for (int i = 0; i < arguments.references.length; i++) {
        if (arguments.references[i] instanceof DeviceArray<?> array) {
          long offset = global.address() - array.region.address();
          if (offset >= 0 && offset < array.region.bytes()) {
            elements.add(
                parameters.get(i) + "[" + offset / array.region.memory.element.size() + "]");
          }
        }
      }
    }
    return elements.toString();
  }
}
