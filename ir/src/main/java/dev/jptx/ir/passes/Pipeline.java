package dev.jptx.ir.passes;

import dev.jptx.ir.Folding;
import dev.jptx.ir.InvalidIrException;
import dev.jptx.ir.Kernel;
import dev.jptx.ir.Trace;
import dev.jptx.ir.analysis.Verifier;
import dev.jptx.ir.text.IrPrinter;
import java.util.List;
import java.util.function.Consumer;

/** The passes, in order. The IR is verified after each. */
public final class Pipeline {
  record Pass(String name, Consumer<Kernel> body) {}

  private static final Pass TIDY = new Pass("tidy", TidyControlFlow::run);
  private static final Pass FOLD = new Pass("fold", k -> Rewriter.everywhere(k, Folding::fold));
  private static final Pass NUMBER = new Pass("number", ValueNumbering::run);
  private static final Pass SWEEP = new Pass("sweep", DeadCode::run);
  private static final Pass PROVE = new Pass("prove", ProveConditions::run);

  static final List<Pass> PASSES =
      List.of(
          SWEEP,
          new Pass("select", IfConversion::run), // turns Java's booleans back into conditions
          TIDY,
          NUMBER,
          FOLD, // after number: identities need equal operands to be one value
          TIDY,
          NUMBER,
          PROVE,
          TIDY,
          new Pass("narrow", Narrowing::run), // after prove, which reads signed arithmetic best
          new Pass("divide", Divisions::run),
          new Pass("address", Addresses::run),
          new Pass("hoist", LoopInvariants::run),
          NUMBER, // after hoist: code from different arms may now stand together
          SWEEP,
          TIDY,
          new Pass("contain", FaultContainment::run)); // last: it needs to know if any check stays

  private Pipeline() {}

  /**
   * Brings the frontend's IR to a form that analyses can read, and that still mirrors the source.
   */
  public static void prepare(Kernel kernel, Trace trace) {
    run(kernel, new Pass("frontend", unchanged -> {}), trace);
    run(kernel, TIDY, trace);
  }

  public static void optimize(Kernel kernel, Trace trace) {
    for (Pass pass : PASSES) {
      run(kernel, pass, trace);
    }
  }

  /** Traces before it verifies, so that broken IR can be read. */
  static void run(Kernel kernel, Pass pass, Trace trace) {
    try {
      pass.body.accept(kernel);
      trace.after(pass.name, () -> IrPrinter.print(kernel));
      Verifier.check(kernel);
    } catch (RuntimeException e) {
      throw new InvalidIrException("in the stage '" + pass.name + "'", e);
    }
  }
}
