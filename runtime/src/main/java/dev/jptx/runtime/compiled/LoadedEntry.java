package dev.jptx.runtime.compiled;

import static dev.jptx.runtime.device.ApiAccess.api;

import dev.jptx.DeviceArray;
import dev.jptx.Dim3;
import dev.jptx.KernelException;
import dev.jptx.runtime.device.Arguments;
import dev.jptx.runtime.device.LaunchedCode;
import dev.jptx.runtime.driver.Crash;
import dev.jptx.runtime.driver.Driver;
import dev.jptx.runtime.metadata.IdCoverage;
import dev.jptx.runtime.report.Frames;
import dev.jptx.simulator.SimulationException;
import dev.jptx.simulator.SimulationException.Side;
import dev.jptx.spi.KernelStub;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * An entry, and what is needed to describe its crashes in the user's terms.
 *
 * @param parameters the names of its {@link Arguments}
 * @param stub null for PTX from elsewhere
 */
public record LoadedEntry(
    Driver.Entry entry,
    String name,
    List<String> parameters,
    @Nullable KernelStub stub,
    IdCoverage coverage)
    implements LaunchedCode {
  @Override
  public KernelException blame(Crash crash) {
    return explain(crash, new Dim3(1, 1, 1), new Arguments(0));
  }

  KernelException explain(Crash crash, Dim3 launched, Arguments arguments) {
    if (!(crash.getCause() instanceof SimulationException report)) {
      return api().failure(name, String.valueOf(crash.getMessage()), null);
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
      other = party(second, launched);
      problem.append("; the other thread is in ").append(other);
    }
    return api().failure(name, party(side, launched), other, problem.toString(), null);
  }

  private KernelException.Party party(Side side, Dim3 launched) {
    List<StackTraceElement> lines = List.of();
    if (side.sourceLine() != 0) {
      lines =
          List.of(
              stub == null
                  ? Frames.of("ptx", name, side.sourceFile(), side.sourceLine())
                  : Frames.atLine(stub, side.sourceFile(), side.sourceLine()));
    }
    dev.jptx.simulator.Dim3 block = side.block();
    dev.jptx.simulator.Dim3 thread = side.thread();
    long x = coverage.firstId(0, block.x(), thread.x(), launched.x());
    long y = coverage.firstId(1, block.y(), thread.y(), launched.y());
    long z = coverage.firstId(2, block.z(), thread.z(), launched.z());
    return new KernelException.Party(
        new Dim3((int) (x / launched.x()), (int) (y / launched.y()), (int) (z / launched.z())),
        new Dim3((int) (x % launched.x()), (int) (y % launched.y()), (int) (z % launched.z())),
        lines);
  }

  /** A global address is named by every argument that holds it: {@code x[3] = y[1]}. */
  private String describe(SimulationException.Memory memory, Arguments arguments) {
    StringJoiner elements = new StringJoiner(" = ").setEmptyValue(memory.toString());
    if (memory instanceof SimulationException.Global global) {
      for (int i = 0; i < arguments.references.length; i++) {
        if (arguments.references[i] instanceof DeviceArray) {
          long offset = global.address() - arguments.region(i).address();
          if (offset >= 0 && offset < arguments.region(i).bytes()) {
            elements.add(
                parameters.get(i) + "[" + offset / arguments.region(i).element.size() + "]");
          }
        }
      }
    }
    return elements.toString();
  }
}
