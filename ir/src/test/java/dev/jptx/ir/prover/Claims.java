package dev.jptx.ir.prover;

import static org.assertj.core.api.Assertions.fail;

import dev.jptx.ir.Aux;
import dev.jptx.ir.BasicBlock;
import dev.jptx.ir.Cell;
import dev.jptx.ir.IrKernel;
import dev.jptx.ir.KernelParameter;
import dev.jptx.ir.Op;
import dev.jptx.ir.Range;
import dev.jptx.ir.Site;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.ControlFlow;
import dev.jptx.ir.analysis.Dominators;
import dev.jptx.ir.analysis.Loops;
import dev.jptx.ir.launch.KernelEntry;
import dev.jptx.ir.launch.Preconditions;
import dev.jptx.ir.launch.Requirement;
import dev.jptx.ir.text.IrPrinter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What the prover says of a kernel's integers at the end of each block, to be held against runs.
 *
 * <p>Many claims compare a value with a limit, an argument that the kernel does not read. A run
 * sets the limit to the value itself. So the claim is false by just one, and its preconditions have
 * to refuse the launch.
 */
final class Claims {
  private record Claim(
      String text, Value subject, Predicate<Run> holds, List<Requirement> preconditions) {}

  private static final Map<Type, List<KernelParameter.Part>> LIMITS =
      Map.of(Type.I32, limits(Cell.S32), Type.I64, limits(Cell.S64));

  private final IrKernel kernel;
  private final Random random;
  private final int subjectsPerBlock;
  private final Map<BasicBlock, List<Claim>> claims = new HashMap<>();

  Claims(IrKernel kernel, Random random, int subjectsPerBlock) {
    this.kernel = kernel;
    this.random = random;
    this.subjectsPerBlock = subjectsPerBlock;
    Prover.atExits(new KernelEntry(kernel), this::ask);
    Prover always = Prover.forEveryLaunch(kernel);
    Alignment alignment = new Alignment(new Loops(ControlFlow.of(kernel)));
    for (BasicBlock block : always.blocks()) {
      always.enter(block);
      block.body().forEach(always::pass);
      ask(block, always);
      always.leave(block);
      integersOf(block).forEach(value -> askRemainder(block, value, alignment));
    }
  }

  private static List<KernelParameter.Part> limits(Cell cell) {
    return List.of(
        new KernelParameter("limit", new KernelParameter.Scalar(cell)).parts().get(0),
        new KernelParameter("length", new KernelParameter.Array(1, cell.type())).parts().get(1));
  }

  /** Returns how often a precondition had to refuse a launch, and did. */
  int check(int runs) {
    int[] refusals = {0};
    for (int i = 0; i < runs; i++) {
      Run run = new Run(kernel, random);
      run.watch(
          block -> {
            for (Claim claim : claims.getOrDefault(block, List.of())) {
              refusals[0] += isRefused(claim, block, run) ? 1 : 0;
            }
          });
    }
    return refusals[0];
  }

  private boolean isRefused(Claim claim, BasicBlock block, Run run) {
    long bits = run.bits(claim.subject);
    for (KernelParameter.Part limit : LIMITS.get(claim.subject.type())) {
      run.set(limit, limit.range().contains(bits) ? bits : limit.range().max());
    }
    if (claim.holds.test(run)) {
      return false;
    }
    if (run.meets(claim.preconditions)) {
      KernelEntry entry = new KernelEntry(kernel);
      entry.preconditions().require("", claim.preconditions);
      fail(
          "%s is proved in %s, but %s is %s in the launch %s of%n%s",
          claim.text, block, claim.subject, bits, run, IrPrinter.print(entry));
    }
    return true;
  }

  private void ask(BasicBlock block, Prover prover) {
    Dominators dominators = ControlFlow.of(kernel).dominators();
    List<Value> visible =
        dominators.preorder().stream()
            .filter(above -> dominators.dominates(above, block))
            .flatMap(Claims::integersOf)
            .toList();
    // The later values have more behind them.
    List<Value> subjects =
        new ArrayList<>(
            visible.subList(Math.max(0, visible.size() - 2 * subjectsPerBlock), visible.size()));
    Collections.shuffle(subjects, random);
    for (Value subject : subjects.subList(0, Math.min(subjectsPerBlock, subjects.size()))) {
      Range range = prover.range(subject);
      Predicate<Run> inRange = run -> range.contains(run.bits(subject));
      add(block, new Claim(range.toString(), subject, inRange, List.of()));
      Range natural = new Range(0, Integer.MAX_VALUE);
      Predicate<Run> isNatural = run -> natural.contains(run.bits(subject));
      add(block, natural.toString(), subject, isNatural, prover.toStayWithin(subject, natural));
      for (Value condition : conditionsOn(subject, visible)) {
        add(block, text(condition), subject, run -> run.holds(condition), prover.toHold(condition));
      }
    }
  }

  private List<Value> conditionsOn(Value subject, List<Value> visible) {
    List<Value> limits =
        LIMITS.get(subject.type()).stream()
            .map(part -> kernel.newInstruction(Op.ARGUMENT, part, List.of(), Site.UNKNOWN))
            .toList();
    List<Value> alike = visible.stream().filter(one -> one.type() == subject.type()).toList();
    Value other = alike.get(random.nextInt(alike.size()));
    Value pair = make(List.of(Op.LT, Op.LT, Op.ULT, Op.EQ).get(random.nextInt(4)), subject, other);
    return List.of(
        make(Op.LT, subject, limits.get(0)),
        make(Op.LT, limits.get(0), subject),
        make(Op.ULT, subject, limits.get(1)),
        make(Op.NOT, make(Op.EQ, subject, kernel.constant(subject.type(), 0))),
        pair,
        make(Op.NOT, pair));
  }

  private void askRemainder(BasicBlock block, Value subject, Alignment alignment) {
    int modulus = 2 << random.nextInt(3);
    Alignment.Residue residue = alignment.of(subject, modulus);
    if (residue != null) {
      KernelEntry entry = new KernelEntry(kernel);
      residue.require(entry);
      add(
          block,
          new Claim(
              residue.remainder() + " modulo " + modulus,
              subject,
              run -> (run.bits(subject) & (modulus - 1)) == residue.remainder(),
              entry.preconditions().requirements()));
    }
  }

  private void add(
      BasicBlock block, String text, Value subject, Predicate<Run> holds, Optional<Proof> proof) {
    if (proof.isPresent()) {
      Preconditions merged = new Preconditions(kernel.block());
      merged.require("", proof.get().preconditions());
      add(block, new Claim(text, subject, holds, merged.requirements()));
    }
  }

  private void add(BasicBlock block, Claim claim) {
    claims.computeIfAbsent(block, any -> new ArrayList<>()).add(claim);
  }

  private Value make(Op op, Value... operands) {
    return kernel.newInstruction(op, Aux.NONE, List.of(operands), Site.UNKNOWN);
  }

  private static String text(Value condition) {
    return condition.is(Op.NOT)
        ? "not " + text(condition.operand(0))
        : condition.op() + " " + condition.operands();
  }

  private static Stream<Value> integersOf(BasicBlock block) {
    return Stream.concat(block.parameters().stream(), block.body().stream())
        .filter(value -> value.type().isInteger());
  }
}
