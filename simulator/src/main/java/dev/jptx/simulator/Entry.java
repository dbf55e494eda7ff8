package dev.jptx.simulator;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A kernel of a {@link PtxModule}. */
public final class Entry {
  private static final int MAX_PARAMETER_BYTES = 32764;

  private final PtxModule module;
  private final Routine routine;
  private final List<Parameter> parameters;
  private final int parameterBytes;
  private @Nullable Program program;
  private @Nullable StoreRoots storeRoots;

  Entry(PtxModule module, Routine routine) {
    this.module = module;
    this.routine = routine;
    List<Parameter> layout = new ArrayList<>();
    long end = 0;
    for (Variable declared : routine.parameters()) {
      long offset = declared.alignedFrom(end);
      end = offset + declared.bytes();
      if (declared.space() != Space.PARAM || declared.bytes() == 0 || end > MAX_PARAMETER_BYTES) {
        throw new PtxException(
            declared.token().line(),
            "an entry's parameters must be .param, not empty, and at most "
                + MAX_PARAMETER_BYTES
                + " bytes in all");
      }
      layout.add(
          new Parameter(declared.name(), (int) offset, (int) declared.bytes(), kind(declared)));
    }
    this.parameters = List.copyOf(layout);
    this.parameterBytes = (int) end;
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

  PtxModule module() {
    return module;
  }

  Routine routine() {
    return routine;
  }

  synchronized Program program() {
    if (program == null) program = BodyReader.decode(this);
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
