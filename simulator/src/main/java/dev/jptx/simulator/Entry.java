package dev.jptx.simulator;

import dev.jptx.simulator.decoder.BodyReader;
import dev.jptx.simulator.program.DecodedEntry;
import dev.jptx.simulator.program.GridShape;
import dev.jptx.simulator.sanitizer.StoreRoots;
import dev.jptx.simulator.syntax.ParsedModule;
import dev.jptx.simulator.syntax.Routine;
import dev.jptx.simulator.syntax.Variable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A kernel of a {@link PtxModule}. */
public final class Entry {
  private final ParsedModule module;
  private final Routine routine;
  private final List<Parameter> parameters;
  private final int parameterBytes;
  private @Nullable DecodedEntry program;
  private @Nullable StoreRoots storeRoots;

  Entry(ParsedModule module, Routine routine) {
    this.module = module;
    this.routine = routine;
    List<Parameter> layout = new ArrayList<>();
    int[] offsets = routine.parameterOffsets();
    for (Variable declared : routine.parameters()) {
      layout.add(
          new Parameter(
              declared.name(), offsets[layout.size()], (int) declared.bytes(), kind(declared)));
    }
    this.parameters = List.copyOf(layout);
    this.parameterBytes = offsets[layout.size()];
  }

  /** The name that follows {@code .entry}. */
  public String name() {
    return routine.name();
  }

  /** The parameters in order, each at its own alignment. */
  public List<Parameter> parameters() {
    return parameters;
  }

  /** The size of the parameter buffer, which has no tail padding. */
  public int parameterBytes() {
    return parameterBytes;
  }

  GridShape shape(Dim3 grid, Dim3 block, int sharedBytes) {
    Dim3 cluster = routine.cluster();
    return new GridShape(grid, block, sharedBytes, cluster == null ? Dim3.of(1) : cluster);
  }

  synchronized DecodedEntry program() {
    if (program == null) program = BodyReader.decode(module, routine);
    return program;
  }

  synchronized StoreRoots storeRoots() {
    if (storeRoots == null) storeRoots = new StoreRoots(program());
    return storeRoots;
  }

  private static Parameter.Kind kind(Variable declared) {
    if (!declared.dimensions().isEmpty() || declared.width() > 1) return Parameter.Kind.ARRAY;
    return switch (declared.type().kind) {
      case UNSIGNED -> Parameter.Kind.UNSIGNED;
      case SIGNED -> Parameter.Kind.SIGNED;
      case FLOAT -> Parameter.Kind.FLOAT;
      default -> Parameter.Kind.BITS;
    };
  }
}
