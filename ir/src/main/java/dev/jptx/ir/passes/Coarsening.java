package dev.jptx.ir.passes;

import dev.jptx.ir.Aux;
import dev.jptx.ir.Block;
import dev.jptx.ir.Builder;
import dev.jptx.ir.Copier;
import dev.jptx.ir.Exit;
import dev.jptx.ir.Kernel;
import dev.jptx.ir.Op;
import dev.jptx.ir.Parameter;
import dev.jptx.ir.Site;
import dev.jptx.ir.Special;
import dev.jptx.ir.Type;
import dev.jptx.ir.Value;
import dev.jptx.ir.analysis.Aliasing;
import dev.jptx.ir.analysis.Polynomial;
import dev.jptx.ir.launch.Formula;
import dev.jptx.ir.launch.Formulas;
import dev.jptx.ir.launch.Preconditions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Gives each thread of a streaming kernel the work of several neighbours, so that their accesses
 * can merge. Such a kernel is some tests that return, then straight code; its threads share
 * nothing, so their instructions may interleave. A group that the tests split runs its members in
 * turn.
 */
public final class Coarsening {
  /** A hidden parameter: the launch's threads along x, over the number that each now stands for. */
  public static final Parameter GROUPS = new Parameter("jptx/groups", new Parameter.Unsigned(31));

  private static final int VECTOR_BYTES = 16;

  /** More arithmetic than this for each byte moved, and memory is not what a thread waits for. */
  private static final int MOST_COST_PER_BYTE = 8;

  private final Kernel original;
  private final Aliasing aliasing;
  private final List<Block> chain = new ArrayList<>();
  private final Set<Value> varying = new HashSet<>();
  private final Kernel coarse;
  private final Builder out;

  private Coarsening(Variant variant) {
    this.original = variant.kernel();
    this.aliasing = variant.aliasing();
    this.coarse = original.emptyTwin();
    this.out = new Builder(coarse);
  }

  static void run(Variant variant) {
    Coarsening pass = new Coarsening(variant);
    int ids = variant.aliasing().disjoint() && pass.findChain() ? pass.idsPerThread() : 1;
    if (ids > 1) {
      pass.build(ids);
      variant.coarsenTo(pass.coarse, ids);
      Preconditions preconditions = variant.preconditions();
      Formulas formulas = preconditions.formulas();
      Formula all = formulas.threads(Special.Axis.X);
      Assumptions.requireIntIds(variant, Special.Axis.X);
      preconditions.requireMultiple("the threads along x are a multiple of " + ids, all, ids);
      for (Special.Axis axis : List.of(Special.Axis.Y, Special.Axis.Z)) {
        all = formulas.apply(Formula.Operator.MUL, all, formulas.threads(axis));
      }
      Formula filling =
          formulas.apply(Formula.Operator.MUL, formulas.of(Formula.Resource.RESIDENT_THREADS), ids);
      preconditions.requireAtMost(
          "1/" + ids + " of the threads still fill the device", filling, all);
      Block work = pass.chain.get(pass.chain.size() - 1);
      variant.remark(
          work.body().get(work.body().size() - 1).site(), "each thread does the work of " + ids);
    }
  }

  private boolean findChain() {
    Block block = original.entry();
    for (;
        block.exit() instanceof Exit.Branch branch;
        block = branch.target(branch.ifFalse().onlyReturns())) {
      if (branch.ifTrue().onlyReturns() == branch.ifFalse().onlyReturns()
          || !block.body().stream().allMatch(value -> value.op().isPure())) {
        return false;
      }
      chain.add(block);
    }
    chain.add(block);
    return block.exit().successors().stream().allMatch(Block::onlyReturns);
  }

  /** As many as fill a vector with the widest elements that neighbours access side by side. */
  private int idsPerThread() {
    int widest = 0;
    int bytes = 0;
    int cost = 0;
    for (Value value : chain.stream().flatMap(block -> block.body().stream()).toList()) {
      if (!canShare(value)) {
        return 1;
      }
      if (isId(value) || value.operands().stream().anyMatch(varying::contains)) {
        varying.add(value);
        cost += value.op().cost();
      }
      if (value.is(Op.ELEMENT) && varying.contains(value)) {
        int size = ((Aux.Bytes) value.aux()).count();
        Stride stride = strideOf(value.operand(1));
        if (stride == Stride.SPREAD || (stride == Stride.ONE && Integer.bitCount(size) > 1)) {
          return 1;
        }
        widest = Math.max(widest, stride == Stride.ONE ? size : 0);
        bytes += size;
      }
    }
    return widest == 0
            || !writesOwnElementsOnly()
            || cost > MOST_COST_PER_BYTE * Math.max(bytes, Integer.BYTES)
        ? 1
        : Math.max(1, VECTOR_BYTES / widest);
  }

  /** Otherwise neighbours may race, which the simulator should see as it is written. */
  private boolean writesOwnElementsOnly() {
    List<Value> accesses =
        chain.get(chain.size() - 1).body().stream().filter(value -> !value.op().isPure()).toList();
    for (Value store : accesses) {
      Value address = store.operand(0);
      if (store.is(Op.STORE)
          && !(address.is(Op.ELEMENT)
              && strideOf(address.operand(1)) == Stride.ONE
              && accesses.stream()
                  .allMatch(
                      other -> other.operand(0) == address || !aliasing.mayTouch(other, store)))) {
        return false;
      }
    }
    return true;
  }

  private static boolean canShare(Value value) {
    if (value.aux() instanceof Special special) {
      return special.axis() != Special.Axis.X || isId(value);
    }
    return value.is(Op.LOAD)
        || value.is(Op.STORE)
        || (value.op().isPure() && !value.is(Op.PURE_PTX) && !value.type().equals(Type.SHARED));
  }

  private static boolean isId(Value value) {
    return value.aux() instanceof Special special
        && special.axis() == Special.Axis.X
        && (special.kind() == Special.Kind.GLOBAL_ID
            || special.kind() == Special.Kind.GLOBAL_ID_LONG);
  }

  private enum Stride {
    ONE,
    /** Neighbours are a fixed distance apart, and would be further apart. */
    SPREAD,
    /** From data, which is no worse for it. */
    GATHERED
  }

  private Stride strideOf(Value index) {
    List<List<Value>> terms =
        Polynomial.of(index).terms().keySet().stream()
            .filter(product -> product.stream().anyMatch(varying::contains))
            .toList();
    if (terms.size() == 1 && terms.get(0).size() == 1 && isId(terms.get(0).get(0))) {
      return Polynomial.of(index).coefficient(terms.get(0).get(0)) == 1
          ? Stride.ONE
          : Stride.SPREAD;
    }
    return dependsOnId(index) ? Stride.SPREAD : Stride.GATHERED;
  }

  private boolean dependsOnId(Value value) {
    return isId(value)
        || (varying.contains(value)
            && !value.is(Op.LOAD)
            && value.operands().stream().anyMatch(this::dependsOnId));
  }

  private void build(int ids) {
    coarse.parameters().add(GROUPS);
    Value group = out.special(Special.Kind.GLOBAL_ID, Special.Axis.X);
    // The bound tells the prover that no member's id wraps.
    Value groups =
        out.emit(Op.MIN, out.emit(Op.ARGUMENT, GROUPS.parts().get(0)), Integer.MAX_VALUE / ids);
    goOnIf(out.emit(Op.LT, group, groups), coarse.newBlock(), Site.UNKNOWN);
    Value first = out.emit(Op.MUL, group, ids);

    Block inTurn = coarse.newBlock();
    List<Copier> members = new ArrayList<>();
    for (int member = 0; member < ids; member++) {
      members.add(copierFor(out.emit(Op.ADD, first, member)));
    }
    for (Block block : chain) {
      block.body().forEach(value -> members.forEach(member -> member.copy(List.of(value))));
      if (block.exit() instanceof Exit.Branch branch) {
        // The two ends first: what they pass, those between mostly do.
        for (int i = 0; i < ids; i++) {
          Value condition = members.get((i + ids - 1) % ids).get(branch.condition());
          goOnIf(
              branch.ifFalse().onlyReturns() ? condition : out.not(condition),
              inTurn,
              branch.site());
        }
      }
    }
    out.enter(inTurn);
    runInTurn(first, ids);
  }

  private Copier copierFor(Value id) {
    return new Copier(
        out, value -> !isId(value) ? null : value.type() == Type.I64 ? out.emit(Op.SEXT, id) : id);
  }

  /** One branch for each part of a conjunction, so that the prover can drop parts. */
  private void goOnIf(Value condition, Block otherwise, Site site) {
    if (condition.is(Op.AND)) {
      condition.operands().forEach(part -> goOnIf(part, otherwise, site));
      return;
    }
    Block onward = coarse.newBlock();
    Block leaving = coarse.newBlock();
    leaving.exitBy(new Exit.Jump(otherwise, List.of()));
    out.block().exitBy(new Exit.Branch(condition, onward, leaving, site));
    out.enter(onward);
  }

  private void runInTurn(Value first, int ids) {
    Block header = coarse.newBlock();
    Block next = coarse.newBlock();
    Value id = coarse.addParameter(header, Type.I32);
    Value end = out.emit(Op.ADD, first, ids);
    out.jump(header, List.of(first));
    out.enter(header);
    Copier member = copierFor(id);
    for (Block block : chain) {
      member.copy(block.body());
      if (block.exit() instanceof Exit.Branch branch) {
        Value condition = member.get(branch.condition());
        goOnIf(
            branch.ifFalse().onlyReturns() ? condition : out.not(condition), next, branch.site());
      }
    }
    out.jump(next, List.of());
    out.enter(next);
    Value following = out.emit(Op.ADD, id, 1);
    goOnIf(out.emit(Op.LT, following, end), coarse.newBlock(), Site.UNKNOWN);
    out.jump(header, List.of(following));
  }
}
