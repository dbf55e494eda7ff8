package dev.jptx.simulator.syntax;

import dev.jptx.simulator.Dim3;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An {@code .entry} or a {@code .func}. Its body is not read until it is to be run.
 *
 * @param maximumRegisters of {@code .maxnreg}, or 0
 * @param cluster the blocks of a cluster; null if the text does not give them
 * @param body at the opening brace; null if the routine is only declared
 */
public record Routine(
    String name,
    List<Variable> results,
    List<Variable> parameters,
    @Nullable Dim3 requiredBlock,
    @Nullable Dim3 maximumBlock,
    int maximumRegisters,
    @Nullable Dim3 cluster,
    @Nullable Cursor body) {

  private static final int MAX_PARAMETER_BYTES = 32764;

  /** Where each parameter of an entry lies in the parameter buffer, and then the buffer's size. */
  public int[] parameterOffsets() {
    int[] offsets = new int[parameters.size() + 1];
    long end = 0;
    for (int i = 0; i < parameters.size(); i++) {
      Variable declared = parameters.get(i);
      long offset = declared.alignedFrom(end);
      end = offset + declared.bytes();
      if (declared.space() != Space.PARAM || declared.bytes() == 0 || end > MAX_PARAMETER_BYTES) {
        throw new BadPtx(
            declared.token().line(),
            "an entry's parameters must be .param, not empty, and at most "
                + MAX_PARAMETER_BYTES
                + " bytes in all");
      }
      offsets[i] = (int) offset;
    }
    offsets[parameters.size()] = (int) end;
    return offsets;
  }

  /** Reads what follows {@code .entry} or {@code .func}. */
  static Routine parse(Cursor in) {
    if (in.accept(".attribute")) in.skipItem();
    List<Variable> results = parameters(in);
    String name = in.name();
    List<Variable> parameters = parameters(in);
    Dim3 required = null;
    Dim3 maximum = null;
    int registers = 0;
    Dim3 cluster = null;
    while (in.peek().isModifier() && !startsDeclaration(in.peek().text())) {
      switch (in.next()) {
        case ".reqntid" -> required = extent(in);
        case ".maxntid" -> maximum = extent(in);
        case ".maxnreg" -> registers = in.count();
        case ".reqnctapercluster" -> cluster = extent(in);
        case ".pragma" -> in.skipPast(";");
        default -> {
          // The other directives tune the assembler's work.
          while (in.peek().isNumber() || in.at(",")) in.next();
        }
      }
    }
    if (required != null && maximum != null)
      throw in.error(".reqntid and .maxntid exclude each other");
    Cursor body = in.at("{") ? in.copy() : null;
    if (body != null) {
      in.skipItem();
    } else if (!in.accept(";") && !startsDeclaration(in.peek().text())) {
      throw in.expected("the body of " + name);
    }
    return new Routine(name, results, parameters, required, maximum, registers, cluster, body);
  }

  private static boolean startsDeclaration(String word) {
    return switch (word) {
      case ".entry", ".func", ".visible", ".extern", ".weak" -> true;
      default -> Space.named(word) != null;
    };
  }

  private static List<Variable> parameters(Cursor in) {
    List<Variable> parameters = new ArrayList<>();
    if (in.accept("(") && !in.accept(")")) {
      do {
        parameters.addAll(Variable.parse(in, false, false));
      } while (in.accept(","));
      in.expect(")");
    }
    return parameters;
  }

  private static Dim3 extent(Cursor in) {
    return new Dim3(in.count(), in.accept(",") ? in.count() : 1, in.accept(",") ? in.count() : 1);
  }
}
